"""The functions that `import argodds` offers. The command line is a thin layer on them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from argodds import analysis as _analysis
from argodds_converters.documents import InputFile, Written
from argodds_converters.files import decode, read_bytes, write_text
from argodds_converters.formats import choose_format
from argodds_schemas.maps import Changes, Map
from argodds_schemas.problems import Note
from argodds_schemas.results import Analysis

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

PathLike = str | os.PathLike[str]

DEFAULT_MEMORY = 4.0  # gigabytes


class Suppose(TypedDict, total=False):
    """The keyword arguments of every function that infers. They hold for one call, and the map is not changed."""

    thesis: str | None
    """The statement to measure results against."""
    observe: Mapping[str, str | bool]
    """Findings, which replace the map's own for those statements."""
    retract: Iterable[str]
    """Statements whose findings are left out."""
    set: Mapping[str, str | float]
    """Other values for numbers, by their ids."""
    without: Iterable[str]
    """Links to switch off, by their ids."""
    memory: float
    """The budget for exact inference, in gigabytes."""


def read(path: PathLike, *, format: str | None = None, include_root: PathLike | None = None) -> Map:
    """Read a map from a file. It may include files under its own folder, or else under `include_root`."""
    return loads(read_bytes(Path(path)), path=path, format=format, include_root=include_root)


def loads(
    text: str | bytes, *, path: PathLike | None = None, format: str | None = None, include_root: PathLike | None = None
) -> Map:
    """Read a map from text. A `path` names it in messages, and says where its includes are."""
    file = _input_file(text, path, include_root)
    return choose_format(file.path, format).read(file)


def beliefs(argument_map: Map, **suppose: Unpack[Suppose]) -> dict[str, float]:
    """The belief in each statement, and nothing else."""
    return _analysis.beliefs(argument_map, *_changes(argument_map, suppose))


def analyze(argument_map: Map, *, threshold: float = 0.5, numbers: bool = True, **suppose: Unpack[Suppose]) -> Analysis:
    """Every result. `numbers=False` leaves out derivatives and flipping points, which annotating does not need."""
    if not 0 < threshold < 1:
        raise ValueError("the threshold must lie between 0 and 1")
    return _analysis.analyze(argument_map, *_changes(argument_map, suppose), threshold, numbers)


def write(
    argument_map: Map, path: PathLike, *, analysis: Analysis | None = None, format: str | None = None
) -> tuple[Note, ...]:
    """Write a map, with its results if they are given. Returns notes on whatever the file could not take."""
    written = render(argument_map, analysis=analysis, format=format, path=path)
    write_text(Path(path), written.text)
    return written.notes


def render(
    argument_map: Map, *, analysis: Analysis | None = None, format: str | None = None, path: PathLike | None = None
) -> Written:
    """What `write` would write, and its notes. With neither a format nor a path, the format is the map's own."""
    if format is None and path is None and argument_map.source:
        format = argument_map.source.format
    return choose_format(None if path is None else Path(path), format).write(argument_map, analysis)


def strip(
    text: str | bytes, *, path: PathLike | None = None, format: str | None = None, include_root: PathLike | None = None
) -> str:
    """A file's text without the results that annotating added."""
    file = _input_file(text, path, include_root)
    return choose_format(file.path, format).strip(file)


def to_pgmpy(argument_map: Map, **suppose: Unpack[Suppose]) -> "DiscreteBayesianNetwork":
    """The map as a pgmpy network with a node for each statement. Its findings are in `network.graph["findings"]`."""
    from argodds.interop import pgmpy_networks

    return pgmpy_networks.to_pgmpy(argument_map, *_changes(argument_map, suppose))


def verify(argument_map: Map, **suppose: Unpack[Suppose]) -> float:
    """The largest difference between our beliefs and those that pgmpy computes."""
    from argodds.interop import pgmpy_networks

    ours = beliefs(argument_map, **suppose)
    theirs = pgmpy_networks.beliefs(to_pgmpy(argument_map, **suppose), list(ours))
    return max(abs(ours[key] - theirs[key]) for key in ours)


def _input_file(text: str | bytes, path: PathLike | None, include_root: PathLike | None) -> InputFile:
    text = text if isinstance(text, str) else decode(text, str(path or "<input>"))
    root = None if include_root is None else Path(include_root)
    return InputFile(text, "<input>", None, root) if path is None else InputFile(text, str(path), Path(path), root)


def _changes(argument_map: Map, suppose: Suppose) -> tuple[Changes, float]:
    if not isinstance(argument_map, Map):
        raise TypeError(f"expected a Map, as argodds.read() returns, but got {type(argument_map).__name__}")
    options: dict[str, Any] = dict(suppose)
    memory = options.pop("memory", DEFAULT_MEMORY)
    for name in options.keys() & {"retract", "without"}:
        options[name] = (options[name],) if isinstance(options[name], str) else tuple(options[name])
    return Changes(**options), memory
