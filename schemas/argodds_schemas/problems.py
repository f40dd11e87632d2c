"""Notes and errors, and the places in a file that they point at."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated

from pydantic import Field

_EXCERPT_WIDTH = 160
_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Place:
    """A position in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    excerpt: Annotated[str, Field(exclude=True)] = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def quoted(self) -> str:
        """The line itself, with a caret under the column."""
        start = 0 if self.column < _EXCERPT_WIDTH else self.column - _EXCERPT_WIDTH // 2
        shown = self.excerpt[start : start + _EXCERPT_WIDTH]
        margin = " " * len(str(self.line))
        return f"  {self.line} | {shown}\n  {margin} | {' ' * (self.column - 1 - start)}^"


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the author should know, though it does not stop the work."""

    kind: str
    message: str
    place: Place | None = None

    def __str__(self) -> str:
        return printable(f"{self.place}: note: {self.message}" if self.place else f"note: {self.message}")


class ArgoddsError(Exception):
    """The input is at fault. Says what is wrong, where, and how to fix it."""

    def __init__(self, message: str, place: Place | None = None, fix: str = "", also: Iterable[Place | None] = ()):
        super().__init__(message)
        self.message = message
        self.place = place
        self.fix = fix
        self.also = tuple(other for other in also if other and other != place)

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.message}", self.place.quoted()] if self.place else [self.message]
        for other in self.also:
            lines += [f"{other}: see also", other.quoted()]
        if self.fix:
            lines.append(f"  fix: {self.fix}")
        return printable("\n".join(lines))


class ReadError(ArgoddsError):
    """A file cannot be read as a map."""


class MeaningError(ArgoddsError):
    """A map's numbers or findings, or the changes asked of it, make no sense together."""


class LimitError(ArgoddsError):
    """The input is past a stated limit."""


class WriteError(ArgoddsError):
    """A file cannot be written. The old file is left whole."""


def printable(text: str) -> str:
    """The text without the characters that a terminal would take for commands."""
    return _CONTROL_CHARACTER.sub(" ", text)


def listing(names: Iterable[str], most: int = 8) -> str:
    """Names quoted and joined for a sentence: 'A', 'B' and 'C'."""
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def suggestion(wanted: str, known: Iterable[str], otherwise: str) -> str:
    """The fix for a name that does not exist: the closest name that does, if there is one."""
    close = get_close_matches(wanted, list(known), n=1)
    return f"Did you mean '{close[0]}'? {otherwise}" if close else otherwise
