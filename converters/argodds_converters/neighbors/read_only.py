"""The source of a map whose format is not written, and the two functions that every such format has."""

import os
from pathlib import Path
from typing import NamedTuple

from argodds_converters.documents import InputFile, Written
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, WriteError
from argodds_schemas.results import Analysis


class ReadOnlySource(NamedTuple):
    format: str
    file_name: str
    title: str = ""
    left_behind: tuple[Note, ...] = ()  # by a conversion

    def is_at(self, path: Path | None) -> bool:
        return path is not None and os.path.realpath(path) == os.path.realpath(self.file_name)


def refusal(format: str) -> WriteError:
    fix = "Write the map to another file, as Argdown or as AIF: `-o map.argdown`, or `-o map.json`."
    return WriteError(f"the format '{format}' can be read, but not written", fix=fix)


def write(argument_map: Map, analysis: Analysis | None) -> Written:
    raise refusal((argument_map.source and argument_map.source.format) or "")


def strip(file: InputFile) -> str:
    """No results are ever written into such a file."""
    return file.text
