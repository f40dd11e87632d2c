"""The text that the lexer sees, and the way back from any offset in it to a place in a real file."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from argodds_converters.argdown.finder import Finder
from argodds_converters.documents import InputFile
from argodds_converters.files import read_text
from argodds_schemas.maps import MAX_FILE_BYTES
from argodds_schemas.problems import LimitError, Note, Place, ReadError

EXTENSIONS = (".argdown", ".ad", ".adown", ".argdn")
MAX_INCLUDE_DEPTH = 100
COMMENTS = {"//": "\n", "/*": "*/", "<!--": "-->"}

_LINE_BREAK = re.compile(r"\r\n|\n|\r")
_ODD_LINE_BREAK = re.compile(r"\r(?!\n)|[\u2028\u2029]")
_INCLUDE = re.compile(r"@include\(([^()\n]+)\)")
_INCLUDE_OR_SHIELD = re.compile(r"@include\(|\\.|<!--|/\*|(?<!:)//")


class _File:
    """One file's lines, without the byte order mark and the line endings."""

    def __init__(self, name: str, raw: str):
        self.name = name
        first = int(raw.startswith("\ufeff"))
        self.lines = _LINE_BREAK.split(raw[first:])
        self.text = "\n".join(self.lines)
        self.starts = [0, *(match.end() for match in _LINE_BREAK.finditer(self.text))]
        self.raw_starts = [first, *(match.end() for match in _LINE_BREAK.finditer(raw))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self.starts, offset) - 1
        return Place(self.name, line + 1, offset - self.starts[line] + 1, self.lines[line])

    def raw_offset(self, offset: int) -> int:
        line = bisect_right(self.starts, offset) - 1
        return self.raw_starts[line] + offset - self.starts[line]


class _Piece(NamedTuple):
    file: _File
    start: int
    end: int


class Text:
    """A map's text with every line ending as LF, and every @include pasted in."""

    def __init__(self, file: InputFile):
        self.file = file
        self.notes: list[Note] = []
        self._main = _File(file.name, file.text)
        self._pieces: list[_Piece] = []
        self._starts: list[int] = []
        self._length = 0
        self.files = {Path(os.path.realpath(file.path))} if file.path else set()  # by real path, its own too
        self._folder = file.path.parent if file.path else Path()
        self.has_carriage_returns = False
        self._add(self._main, file.text, self._folder, depth=0)
        self.text = "".join(piece.file.text[piece.start : piece.end] for piece in self._pieces)

    @property
    def line_ending(self) -> str:
        match = _LINE_BREAK.search(self.file.text)
        return match[0] if match else "\n"

    def place(self, offset: int) -> Place:
        file, inner = self._locate(offset)
        return file.place(inner)

    def misread(self, message: str, offset: int) -> None:
        """Note a place where stock Argdown reads something else than we do."""
        self.notes.append(Note("misread", message, self.place(offset)))

    def raw_span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a stretch of text stands in the map's own file. None if any of it comes from another."""
        (file, first), (last_file, last) = self._locate(start), self._locate(max(start, end - 1))
        if file is not self._main or last_file is not file or last - first != max(start, end - 1) - start:
            return None
        return file.raw_offset(first), file.raw_offset(first + end - start)

    def _locate(self, offset: int) -> tuple[_File, int]:
        index = bisect_right(self._starts, offset) - 1
        piece = self._pieces[index]
        return piece.file, piece.start + offset - self._starts[index]

    def _keep(self, file: _File, start: int, end: int) -> None:
        self._pieces.append(_Piece(file, start, end))
        self._starts.append(self._length)
        self._length += end - start
        if self._length > MAX_FILE_BYTES:
            raise LimitError(f"{self.file.name}: the map's text passes the limit of {MAX_FILE_BYTES // 2**20} MB")

    def _add(self, file: _File, raw: str, folder: Path, depth: int) -> None:
        self.has_carriage_returns |= "\r" in raw
        if raw.startswith("\ufeff"):
            message = "the byte order mark is skipped here, but stock Argdown misreads it. Save as UTF-8 without BOM."
            self.notes.append(Note("misread", message, file.place(0)))
        if match := _ODD_LINE_BREAK.search(raw):
            message = "stock Argdown misreads this line break, which is neither LF nor CRLF. Replace it with one."
            self.notes.append(Note("misread", message, file.place(len(raw[: match.start()].replace("\r\n", "\n")))))
        kept = 0
        for match in self._includes(file) if "@include(" in file.text else ():
            self._keep(file, kept, match.start())
            kept = match.end()
            self._include(folder / match[1], file.place(match.start()), depth + 1)
        self._keep(file, kept, len(file.text))

    def _includes(self, file: _File) -> Iterator[re.Match[str]]:
        """Each @include that is neither commented out nor escaped."""
        text, find, end = file.text, Finder(file.text).next, 0
        while mark := _INCLUDE_OR_SHIELD.search(text, end):
            start, end = mark.span()
            if include := _INCLUDE.match(text, start):
                yield include
                end = include.end()
            elif mark[0] == "//" or (mark[0] in COMMENTS and find(COMMENTS[mark[0]], end) < len(text)):
                end = find(COMMENTS[mark[0]], end)
            if start < find("@include(", start) < end:
                message = "this @include is commented out and is skipped here, but stock Argdown still pastes it in."
                self.notes.append(Note("misread", message, file.place(find("@include(", start))))

    def _include(self, path: Path, place: Place, depth: int) -> None:
        if "\0" in str(path):
            raise ReadError("this is not a file name", place, "Name an Argdown file.")
        real = Path(os.path.realpath(path))
        root = Path(os.path.realpath(self.file.include_root or self._folder))
        if real.suffix.lower() not in EXTENSIONS:
            raise ReadError("only Argdown files can be included", place, f"Name a file that ends in {EXTENSIONS[0]}.")
        if not real.is_relative_to(root):
            fix = "Move the file, or allow a folder that holds it with --include-root."
            raise ReadError(f"{path} is outside the map's folder", place, fix)
        if depth > MAX_INCLUDE_DEPTH:
            raise LimitError(f"includes are nested past the limit of {MAX_INCLUDE_DEPTH} levels", place)
        if real in self.files:
            self.notes.append(Note("include", f"{path} is in the map already, so it is not included again.", place))
            return
        self.files.add(real)
        raw = read_text(path, place)
        self._add(_File(os.path.normpath(path), raw), raw, path.parent, depth)
