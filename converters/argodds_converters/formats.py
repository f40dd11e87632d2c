"""The table of formats. Other packages add to it with a `Format` under the entry point `argodds.formats`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from argodds_converters import argdown
from argodds_converters.documents import InputFile, Written
from argodds_schemas.maps import Map
from argodds_schemas.problems import ReadError
from argodds_schemas.results import Analysis


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    read: Callable[[InputFile], Map]
    write: Callable[[Map, Analysis | None], Written]
    strip: Callable[[InputFile], str]


ARGDOWN = Format("argdown", argdown.EXTENSIONS, argdown.read, argdown.write, argdown.strip)
_PLAIN_TEXT = ("", ".txt", ".md")


def formats() -> Iterator[Format]:
    """Every format. Other packages are only searched once the built-in formats have been passed over."""
    yield ARGDOWN
    from importlib.metadata import entry_points

    for entry in entry_points(group="argodds.formats"):
        yield entry.load()


def choose_format(path: Path | None, name: str | None = None) -> Format:
    """The format of that name, or else the one that the path's extension stands for."""
    extension = path.suffix.lower() if path else ""
    if name is None and extension in _PLAIN_TEXT:
        return ARGDOWN
    for candidate in formats():
        if candidate.name == name.lower() if name else extension in candidate.extensions:
            return candidate
    known = "; ".join(f"{each.name} ({', '.join(each.extensions)})" for each in formats())
    problem = f"there is no format '{name}'" if name else f"{path}: no format has the extension '{extension}'"
    raise ReadError(problem, fix=f"Choose one with --format. The formats are: {known}.")
