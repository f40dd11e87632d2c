"""What a format is given to read, and what it gives back when it writes."""

from pathlib import Path
from typing import NamedTuple

from argodds_schemas.problems import Note


class InputFile(NamedTuple):
    text: str  # in a network file, each byte that is not UTF-8 is kept as a surrogate escape
    name: str  # for messages
    path: Path | None = None
    include_root: Path | None = None  # the folder under which it may include files, if not its own

    @property
    def content(self) -> bytes:
        return self.text.encode(errors="surrogateescape")


class Written(NamedTuple):
    text: str
    notes: tuple[Note, ...] = ()
