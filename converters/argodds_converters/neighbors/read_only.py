"""The source of a map whose format is not written, and the two functions that every such format has."""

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


def write(argument_map: Map, analysis: Analysis | None) -> Written:
    source = argument_map.source
    what = f"{source.file_name}: the format '{source.format}'" if isinstance(source, ReadOnlySource) else "this format"
    fix = "Write the map as Argdown or as AIF: `argodds annotate MAP -o map.argdown`, or `-o map.json`."
    raise WriteError(f"{what} can be read, but not written", fix=fix)


def strip(file: InputFile) -> str:
    """No results are ever written into such a file."""
    return file.text
