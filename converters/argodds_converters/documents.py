"""What a format is given to read, and what it gives back when it writes."""

from pathlib import Path
from typing import NamedTuple

from argodds_schemas.problems import Note


class InputFile(NamedTuple):
    text: str
    name: str  # for messages
    path: Path | None = None
    include_root: Path | None = None  # the folder under which it may include files, if not its own


class Written(NamedTuple):
    text: str
    notes: tuple[Note, ...] = ()
