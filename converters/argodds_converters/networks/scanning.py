"""What the readers of Netica, BIF and Hugin files share: a cursor in the text, numbers in bulk, and patches."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from argodds_converters.documents import InputFile
from argodds_schemas.belief_networks import BeliefNetwork, Box
from argodds_schemas.network import Array
from argodds_schemas.problems import LimitError, Note, Place, ReadError, WriteError, listing

MAX_DEPTH = 1000
STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
QUOTED = re.compile(STRING)
C_COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
LINE_END = re.compile(r"\r\n?|\n")
NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_NOT_NUMERIC = re.compile(r"[^-+.0-9eE]")
_NOT_BRACKETS = re.compile(r"[^()]+")


class Scanner:
    """A position in a file, always at the start of a token. Its errors name the node that is being read."""

    def __init__(self, file: InputFile, comment: str) -> None:
        self.name, self.text = file.name, file.text
        self.node = ""
        self._gap = re.compile(rf"(?:[\s\ufeff]++|{comment})*+")
        self._starts = [int(self.text.startswith("\ufeff")), *(end.end() for end in LINE_END.finditer(self.text))]
        self._lines: dict[int, str] = {}
        self.at = self.last_end = 0
        self._move(0)

    def _move(self, offset: int) -> None:
        gap = self._gap.match(self.text, offset)
        self.last_end, self.at = offset, gap.end() if gap else offset

    @property
    def is_done(self) -> bool:
        return self.at == len(self.text)

    def take(self, token: str | re.Pattern[str]) -> str:
        """Pass the token and return its text, or stay and return nothing."""
        if isinstance(token, str):
            found = token if self.text.startswith(token, self.at) else ""
        else:
            found = match[0] if (match := token.match(self.text, self.at)) else ""
        if found:
            self._move(self.at + len(found))
        return found

    def expect(self, token: str | re.Pattern[str], what: str = "") -> str:
        if found := self.take(token):
            return found
        what = what or f"'{token}'"
        if self.is_done:
            raise self.error(f"the file ends where {what} should be", "It may be cut off. Save or copy it again.")
        raise self.error(f"expected {what}", "Look for a missing quote, bracket or semicolon, here or just before.")

    def place(self, offset: int) -> Place:
        number = max(1, bisect_right(self._starts, offset))
        start = self._starts[number - 1]
        if number not in self._lines:  # kept, since a file may be one long line
            end = self._starts[number] if number < len(self._starts) else None
            self._lines[number] = readable(self.text[start:end].rstrip("\r\n"))
        return Place(self.name, number, max(0, offset - start) + 1, self._lines[number])

    def error(self, problem: str, fix: str, offset: int | None = None) -> ReadError:
        return ReadError(self._about(problem), self.place(self.at if offset is None else offset), fix)

    def _about(self, problem: str) -> str:
        return readable(f"in '{self.node}', {problem}" if self.node else problem)

    def require_shallow(self, depth: int, offset: int) -> None:
        if depth > MAX_DEPTH:
            problem = f"the nesting passes the limit of {MAX_DEPTH:,} levels"
            raise LimitError(self._about(problem), self.place(offset), "Remove the extra brackets.")

    def require_balanced(self, text: str, offset: int) -> None:
        """Check the round brackets of a value that has no strings or comments left in it."""
        depths = [0, *accumulate(1 if bracket == "(" else -1 for bracket in _NOT_BRACKETS.sub("", text))]
        self.require_shallow(max(depths), offset)
        if depths[-1] or min(depths) < 0:
            raise self.error("the brackets do not match", "Close each '(' with one ')'.", offset)

    def numbers(self, words: Sequence[str], offset: int) -> Array:
        try:
            if not _NOT_NUMERIC.search("".join(words)):
                return np.array(words, dtype=float)
        except ValueError:
            pass
        wrong = next(word for word in words if not NUMBER.fullmatch(word))
        raise self.error(f"'{wrong[:40]}' is not a number", "Write a number, such as 0.25.", offset)

    def box(self, words: Sequence[str], offset: int) -> Box:
        """A box of a usual size around a stored position."""
        if len(words) != 2:
            raise self.error("a position needs two numbers", "Give x and y.", offset)
        x, y = self.numbers(words, offset).clip(-1e9, 1e9)
        return round(x), round(y), 160, 70


class Patch(NamedTuple):
    start: int
    end: int
    text: str = ""


def patched(text: str, patches: Iterable[Patch]) -> str:
    pieces, done = [], 0
    for patch in sorted(patches):
        pieces += text[done : patch.start], patch.text
        done = patch.end
    return "".join([*pieces, text[done:]])


def insertion(text: str, offset: int, item: str) -> Patch:
    """Put an item before the token at an offset, on a line of its own if the token opens one."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    line_end = next((end for end in ("\r\n", "\n", "\r") if text.endswith(end, 0, start)), "")
    return Patch(offset, offset, item + (line_end + text[start:offset] if line_end else " "))


def removal(text: str, start: int, end: int) -> Patch:
    """Undo an insertion."""
    while end < len(text) and text[end] in " \t\r\n":
        end += 1
    return Patch(start, end)


def require_results(annotated: BeliefNetwork, results: Mapping[str, str], file_name: str) -> None:
    """Check that an annotated file, read again, says what it was meant to."""
    for node in annotated.nodes.values():
        if node.results != results.get(node.id, ""):
            raise WriteError(f"{file_name}: the results of '{node.id}' would not read back as written", node.place)


def readable(text: str) -> str:
    """The text with a replacement character for each byte of the file that was not UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def not_carried(what: str, names: Iterable[str]) -> list[Note]:
    """The note, if one is due, on things in a file that have no place in a BeliefNetwork."""
    distinct = dict.fromkeys(map(readable, names))
    return [Note("not-carried", f"not carried over, {what}: {listing(distinct, len(distinct))}.")] if distinct else []
