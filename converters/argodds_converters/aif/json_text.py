"""JSON with the place of each part, so that one member can change while every other byte stays."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from argodds_converters.documents import InputFile
from argodds_schemas.problems import LimitError, Place, ReadError

_DECODER = json.JSONDecoder(strict=False)
_decode = _DECODER.raw_decode
_encode = json.JSONEncoder(ensure_ascii=False).encode
_STRIDE = 1024  # characters
_SPACE = " \t\r\n"
_GAP = re.compile(r"[ \t\r\n]*([,:]?)[ \t\r\n]*")
_BRACE = re.compile("{")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Member(NamedTuple):
    key: str
    value: Any
    start: int
    value_start: int
    end: int


class JsonObject(NamedTuple):
    """An object in a text. Its methods give the whole text with one change."""

    text: str
    start: int
    members: list[Member]

    def find(self, key: str) -> Member | None:
        """The last member of that name, in any letter case."""
        return next((each for each in reversed(self.members) if each.key.lower() == key), None)

    def with_member(self, key: str, value: object, levels: int, first: bool = False) -> str:
        """Set a member in the style of its neighbors, with a line for each item down to `levels` deep."""
        text = self.text
        if not self.members:
            return self._spliced(self.start + 1, self.start + 1, f'"{key}": {dumped(value)}')
        head = self.members[0].start
        space = text[self.start + 1 : head]
        outer = text[max(text.rfind("\n", 0, self.start), text.rfind("\r", 0, self.start)) + 1 : self.start]
        margin = len(outer) - len(outer.lstrip(" \t"))
        breaks = _LINE_BREAK.findall(space)
        indent = _LINE_BREAK.split(space)[-1]
        space = breaks[-1] + indent if breaks else space[:1]
        written = dumped(value, levels if breaks else 0, space, indent[margin:])
        if old := self.find(key):
            return self._spliced(old.value_start, old.end, written)
        if first:
            return self._spliced(head, head, f'"{key}": {written},{space}')
        end = self.members[-1].end
        return self._spliced(end, end, f',{space}"{key}": {written}')

    def without(self, member: Member) -> str:
        """Undo `with_member`."""
        index = self.members.index(member)
        if index:
            return self._spliced(self.members[index - 1].end, member.end, "")
        return self._spliced(member.start, self.members[1].start if self.members[1:] else member.end, "")

    def _spliced(self, start: int, end: int, new: str) -> str:
        """A precision cuts the text as a slice would, but without one more copy of a large file."""
        return "%.*s%s" % (start, self.text, new + self.text[end:])  # noqa: UP031


class JsonFile:
    def __init__(self, file: InputFile):
        self.file, self.text = file, file.text
        self._newline = "\n" if "\n" in file.text else "\r"
        self._lines: dict[int, tuple[int, str]] = {}

    def root(self) -> JsonObject:
        """The top-level object. Once this has passed, all of the text is known to be JSON."""
        text = self.text
        start = _skip(text, int(text.startswith("\ufeff")), "")
        try:
            if text.startswith("{", start):
                root = object_at(text, start)
                end = _skip(text, root.members[-1].end if root.members else start + 1, "")
                if text[end:].rstrip(_SPACE) == "}":
                    return root
        except (ValueError, RecursionError):
            pass
        raise self._fault(start)

    def place(self, offset: int) -> Place:
        text, newline = self.text, self._newline
        line = self._first_lines[offset // _STRIDE] + text.count(newline, offset - offset % _STRIDE, offset)
        if line not in self._lines:  # a file may be one long line, which all its places then share
            start, end = text.rfind(newline, 0, offset) + 1, text.find(newline, offset)
            start += start == 0 and text.startswith("\ufeff")
            self._lines[line] = start, text[start : end if end >= 0 else None].rstrip("\r")
        start, excerpt = self._lines[line]
        return Place(self.file.name, line, offset - start + 1, excerpt)

    def place_within(self, offset: int) -> Place:
        """For an object, the place of its first key, since a line with only a brace says nothing."""
        return self.place(_skip(self.text, offset + 1, "") if self.text.startswith("{", offset) else offset)

    @cached_property
    def _first_lines(self) -> list[int]:
        """The number of the line in which each stride of the text begins."""
        strides = range(0, len(self.text), _STRIDE)
        return list(accumulate((self.text.count(self._newline, at, at + _STRIDE) for at in strides), initial=1))

    def _fault(self, start: int) -> ReadError | LimitError:
        try:
            _DECODER.decode(" " * start + self.text[start:])
        except json.JSONDecodeError as error:
            if not self.text[start:]:
                return ReadError(f"{self.file.name}: is empty", fix='An empty map is {"nodes": [], "edges": []}.')
            problem = error.msg.removesuffix(" at").removesuffix(" starting")
            fix = "Look here for a missing or extra comma, quote or bracket. If the file was cut short, save it again."
            if self.text.startswith(("//", "/*", "#", "```"), error.pos):
                fix = "JSON has no comments or code fences. Remove this one."
            return ReadError(f"this is not JSON: {problem[0].lower()}{problem[1:]}", self.place(error.pos), fix)
        except (ValueError, RecursionError):
            message = f"{self.file.name}: is nested too deeply, or has a number of thousands of digits"
            return LimitError(message, fix="Remove that value.")
        return ReadError("this is not an AIF map", self.place(start), "AIF is an object with 'nodes' and 'edges'.")


@contextmanager
def depth_limited() -> Iterator[None]:
    """A value that only just passed as JSON may be too deep for a later look at it."""
    try:
        yield
    except RecursionError:
        raise LimitError("a value in this file is nested too deeply", fix="Remove that value.") from None


def object_at(text: str, start: int) -> JsonObject:
    members: list[Member] = []
    position = _skip(text, start + 1, "")
    while members or not text.startswith("}", position):
        if not text.startswith('"', position):
            raise ValueError("a key is missing")
        key, end = _decode(text, position)
        value_start = _skip(text, end, ":")
        value, end = _decode(text, value_start)
        members.append(Member(key, value, position, value_start, end))
        if text.startswith("}", _skip(text, end, "")):
            break
        position = _skip(text, end, ",")
    return JsonObject(text, start, members)


def value_at(text: str, start: int) -> tuple[Any, int]:
    """A value, and where it ends."""
    return _decode(text, start)


def item_starts(text: str, start: int) -> list[int]:
    """Where each item of a valid list begins."""
    starts = []
    position = _skip(text, start + 1, "")
    while text[position] != "]":
        starts.append(position)
        position = _GAP.match(text, _decode(text, position)[1]).end()  # type: ignore[union-attr]
    return starts


def object_starts(text: str, member: Member) -> list[int]:
    """The same for a member's list. If its items are objects and it has no other braces, it need not be read again."""
    braces = [brace.start() for brace in _BRACE.finditer(text, member.value_start, member.end)]
    is_flat = len(braces) == len(member.value) and set(map(type, member.value)) == {dict}
    return braces if is_flat else item_starts(text, member.value_start)


def dumped(value: object, levels: int = 0, line_start: str = "\n", indent: str = "  ") -> str:
    """JSON with a line for each item down to `levels` deep."""
    written = _laid_out(value, levels, line_start, indent)
    return written if written.isascii() else _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):x}", written)


def whole_characters(text: str) -> str:
    """JSON can spell half of a character, as in a text that was cut in an emoji. No file or terminal takes that."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _laid_out(value: object, levels: int, line_start: str, indent: str) -> str:
    if not levels or not value or not isinstance(value, dict | list):
        return _encode(value)
    inner = line_start + indent
    if isinstance(value, list):
        items, brackets = [_laid_out(item, levels - 1, inner, indent) for item in value], "[]"
    else:
        items = [f"{_encode(key)}: {_laid_out(item, levels - 1, inner, indent)}" for key, item in value.items()]
        brackets = "{}"
    return f"{brackets[0]}{inner}{f',{inner}'.join(items)}{line_start}{brackets[1]}"


def _skip(text: str, position: int, mark: str) -> int:
    """Past white space, and the comma or colon that must stand in it if one is named."""
    gap = _GAP.match(text, position)
    assert gap
    if not mark:
        return gap.start(1)
    if gap[1] != mark:
        raise ValueError(f"'{mark}' is missing")
    return gap.end()
