"""What Netica, BIF and Hugin files share: a cursor in the text, numbers in bulk, patches, and properties.

BIF and Hugin have no syntax for findings, results or our own data, so those go in named properties. Their values are
percent-encoded, but only where a character could end the property or mislead pgmpy, which finds keywords in strings.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from argodds_converters.documents import InputFile
from argodds_converters.networks.assembly import FIELD_PREFIX, require_small
from argodds_schemas.belief_networks import BeliefNetwork, Box, Node
from argodds_schemas.network import Array
from argodds_schemas.problems import LimitError, Note, Place, ReadError, WriteError, listing

MAX_DEPTH = 1000
_INDENT = "  "  # of an item that is put before a brace in the first column
STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
QUOTED = re.compile(STRING)
C_COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
LINE_END = re.compile(r"\r\n?|\n")
NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_NOT_NUMERIC = re.compile(r"[^-+.0-9eE]")
_NOT_BRACKETS = re.compile(r"[^()]+")

TITLE, COMMENT, RESULTS = "argoddsTitle", "argoddsComment", "argoddsResults"
_FINDING, _HELPER, _STATE = "argoddsFinding", "argoddsHelper", "argoddsState"
_HAZARD = re.compile(r'[^ -~]|[";={}\\]|%(?=[0-9A-Fa-f]{2})|/(?=[/*])|(?<=node) |(?<=potential)[ (]')


class Scanner:
    """A position in a file, always at the start of a token. Its errors name the node that is being read."""

    def __init__(self, file: InputFile, comment: str) -> None:
        self.name, self.text = file.name, file.text
        self.node = ""
        self._gap = re.compile(rf"(?:[\s\ufeff]++|{comment})*+")
        self._starts = [int(self.text.startswith("\ufeff")), *(end.end() for end in LINE_END.finditer(self.text))]
        self._lines: dict[int, str] = {}
        self.at = self.last_end = self._cells = 0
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

    def is_balanced(self, text: str, offset: int) -> bool:
        """Whether the round brackets match, in a value that has no strings or comments left in it."""
        depths = [0, *accumulate(1 if bracket == "(" else -1 for bracket in _NOT_BRACKETS.sub("", text))]
        self.require_shallow(max(depths), offset)
        return depths[-1] == min(depths) == 0

    def require_small(self, node: Node, cells: int) -> None:
        """Count a table that is about to be expanded. The limit is on all such tables, beyond the file's size."""
        self._cells += cells
        require_small(node, self._cells - len(self.text))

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
    pieces: list[str] = []
    done = 0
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
    if not line_end:
        return Patch(offset, offset, f"{item} ")
    return Patch(offset, offset, f"{_INDENT * (start == offset)}{item}{line_end}{text[start:offset]}")


def removal(text: str, start: int, end: int) -> Patch:
    """Undo an insertion: take out an item, and its line if it has one to itself."""
    while end < len(text) and text[end] in " \t\r\n":
        end += 1
    if text[end - 1] in "\r\n" and text.endswith(("\n" + _INDENT, "\r" + _INDENT), 0, start):
        start -= len(_INDENT)
    return Patch(start, end)


def require_results(annotated: BeliefNetwork, results: Mapping[str, str]) -> None:
    """Check that an annotated file, read again, says what it was meant to."""
    for node in annotated.nodes.values():
        if node.results != results.get(node.id, ""):
            message = f"the results of '{node.id}' would not read back as written"
            raise WriteError(message, node.place, "Its comment may be damaged. Retype or remove it.")


def readable(text: str) -> str:
    """The text with a replacement character for each byte of the file that was not UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def not_carried(what: str, names: Iterable[str]) -> list[Note]:
    """The note, if one is due, on things in a file that have no place in a BeliefNetwork."""
    distinct = dict.fromkeys(map(readable, names))
    return [Note("not-carried", f"not carried over, {what}: {listing(distinct, len(distinct))}.")] if distinct else []


def encoded(value: str) -> str:
    return _HAZARD.sub(lambda hazard: "".join(f"%{byte:02X}" for byte in hazard[0].encode(errors="replace")), value)


def properties_of(owner: Node | BeliefNetwork) -> dict[str, str]:
    """The encoded values by name, with any results last, where annotating puts them."""
    values = {TITLE: owner.title, COMMENT: owner.comment}
    values = {name: value for name, value in values.items() if value}
    values |= {FIELD_PREFIX + name: value for name, value in owner.fields.items()}
    if isinstance(owner, Node):
        values |= {f"{_STATE}{index}": title for index, title in enumerate(owner.state_titles)}
        marks = {_FINDING: owner.finding, _HELPER: "true" * owner.is_helper, RESULTS: owner.results}
        values |= {name: value for name, value in marks.items() if value}
    return {name: encoded(value) for name, value in values.items()}


def described(properties: Mapping[str, str]) -> tuple[str, str, dict[str, str]]:
    """The title, the comment and our own fields."""
    own = (name for name in properties if name.startswith(FIELD_PREFIX))
    fields = {name.removeprefix(FIELD_PREFIX): unquote(properties[name]) for name in own}
    return unquote(properties.get(TITLE, "")), unquote(properties.get(COMMENT, "")), fields


def with_properties(node: Node, properties: Mapping[str, str]) -> Node:
    title, comment, fields = described(properties)
    titles = [properties.get(f"{_STATE}{index}") for index in range(len(node.states))]
    state_titles = (
        state if title is None else unquote(title) for state, title in zip(node.states, titles, strict=True)
    )
    return replace(
        node,
        title=title,
        comment=comment,
        fields=fields,
        state_titles=tuple(state_titles) if any(titles) else (),
        finding=unquote(properties[_FINDING]) if _FINDING in properties else None,
        results=unquote(properties.get(RESULTS, "")),
        is_helper=_HELPER in properties,
    )


def foreign_properties(what: str, names: Iterable[str]) -> list[Note]:
    return not_carried(what, (name for name in names if not name.startswith("argodds")))


def shortcomings(network: BeliefNetwork, format_name: str, reserved: frozenset[str]) -> Iterator[Note]:
    """Notes on what other tools will make of a file that we write."""
    nodes = network.nodes.values()
    if found := [node.id for node in nodes if node.finding is not None]:
        message = f"{format_name} has no findings. Other tools will not enter those on {listing(found)}, but we will."
        yield Note("not-carried", message)
    if reserved:
        message = f"other tools may refuse names that are keywords of {format_name}: {listing(sorted(reserved))}."
        yield Note("keyword", message)
