"""Argdown text to tokens. What a character means depends on what came before it, so the lexer keeps some state."""

import re
from collections.abc import Iterator
from typing import Literal

from argodds_converters.argdown.data import is_mapping
from argodds_converters.argdown.finder import Finder
from argodds_converters.argdown.source import COMMENTS, Text
from argodds_schemas.problems import ReadError

Kind = Literal[
    "blank", "newline", "end", "front_matter", "data",
    "relation", "heading", "number", "item", "inference", "inference_end", "comma",
    "definition", "reference", "argument_definition", "argument_reference",
    "text", "escape", "shortcode", "link", "tag", "emphasis", "emphasis_end",
]  # fmt: skip

Token = tuple[Kind, int, int]  # with its start and end


def _alternatives(**patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items()))


# Stock Argdown counts an apostrophe as indentation.
_LINE_START = _alternatives(
    inference=r"[' \t]*--",
    relation=r"[' \t]*(?:\+>|->|<?\+|<?-|><|_>|<_|_(?=\s))",
    heading=r"#+ ",
    number=r"[' \t]*\([0-9]+\)",
    item=r"[' \t]*(?:[0-9]+\.|\*)(?=\s)",
)
_ESCAPE = r"\\. *"
_SHORTCODE = r"(?:\.\S+?\.|:\S+?:)[ \t]?"
_WORDS = r"[^\\@#*_\[\],.:;</>\n(){}-]+|[@#*_\[\],.:;</>(){}-][ \t]?"
_INLINE = _alternatives(
    escape=_ESCAPE,
    shortcode=_SHORTCODE,
    blank=r"(?:[ \t]*\n){2,}",
    newline=r"[ \t]*\n",
    emphasis=r"(?:\*\*|__|\*|_)(?!\s)",
    tag=r"#[A-z0-9\u00a0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef-]+[ \t]?",
    space=r"[ \t]+",
    text=_WORDS,
)
_IN_INFERENCE = _alternatives(
    newline=r"[ \t]*\n",
    escape=_ESCAPE,
    shortcode=_SHORTCODE,
    inference_end=r"--+",
    comma=",",
    space=r"[ \t]+",
    text=_WORDS,
)
_AFTER_EMPHASIS = re.compile(r"[ \t]|(?=[\n)}_.,!?;:*-]|\Z)")
_FRONT_MATTER = re.compile(r"===+[\s\S]*?===+")
_TITLES = {"[": ("]", "definition", "reference"), "<": (">", "argument_definition", "argument_reference")}
_AFTER_COMMENT = {"blank": re.compile(r"(?:[ \t]*\n)*"), "newline": re.compile(r"(?:[ \t]*\n(?![ \t]*\n))?")}

# Stock Argdown ends a data block without counting braces or quotes. See `_data_end`.
_DATA_LIMIT = re.compile(r"\}\s[^,}]")
DATA_GOES_ON = re.compile(r"\s*[,}]")


class Lexer:
    """Splits a text into tokens, and keeps what the tokens alone would lose."""

    def __init__(self, source: Text):
        self._source = source
        self._text = source.text
        self._find = Finder(source.text).next
        self._open_emphasis: list[str] = []
        self._no_data_before = 0
        self._one_line_data_before = 0
        self.stray_braces: list[int] = []  # places after which a new data block would pair with an earlier brace
        self.cut_addresses: list[tuple[int, int]] = []  # comments that begin at the // of a web address

    def tokens(self) -> Iterator[Token]:
        text, position = self._text, 0
        previous = "start"
        in_inference = False
        while position < len(text):
            character = text[position]
            if character in "/<" and (end := self._comment_end(position, previous)):
                position = end
                continue
            kind: str | None = None
            if character == "{" and (end := self._data_end(position)):
                kind = "data"
            elif not in_inference and (token := self._contextual(position, previous)):
                kind, end = token
            elif match := (_IN_INFERENCE if in_inference else _INLINE).match(text, position):
                kind, end = match.lastgroup, match.end()
            else:
                raise ReadError("a backslash ends the line", self._source.place(position), "Remove it, or double it.")
            if kind == "emphasis":
                self._open_emphasis.append(text[position:end])
            elif kind in ("inference", "inference_end"):
                in_inference = kind == "inference"
            if kind != "space":
                yield kind, position, end  # type: ignore[misc]
                previous = kind or ""
            position = end
        yield "end", position, position

    def _contextual(self, position: int, previous: str) -> tuple[str, int] | None:
        """A token that depends on what stands around it: the start of a line, an open emphasis or a closing bracket."""
        text = self._text
        if previous in ("newline", "blank", "start") and (match := _LINE_START.match(text, position)):
            return match.lastgroup or "", match.end()
        if text[position] == "=" and (match := _FRONT_MATTER.match(text, position)):
            return "front_matter", match.end()
        if self._open_emphasis and text.startswith(mark := self._open_emphasis[-1], position):
            match = _AFTER_EMPHASIS.match(text, position + len(mark))
            if match:
                self._open_emphasis.pop()
                return "emphasis_end", match.end()
        return self._bracketed(position) if text[position] in "[<@#" else None

    def _bracketed(self, start: int) -> tuple[str, int] | None:
        """A link, a tag in parentheses, a mention or a title."""
        text, find = self._text, self._find
        first, second = text[start], text[start + 1 : start + 2]
        if first == "#":
            return self._parenthesized("tag", start + 1)
        if first == "[" and second != "]" and (link := self._parenthesized("link", find("]", start) + 1)):
            return link
        line_end = find("\n", start)
        if first == "@":
            close = find(_TITLES[second][0], start + 3) if second in _TITLES else line_end
            return ("text", self._with_space(close + 1)) if close < line_end else None
        closer, definition, reference = _TITLES[first]
        if (close := find(f"{closer}:", start + 2)) < line_end:
            return definition, close + 2
        if second == "\n" and not self._source.has_carriage_returns:
            line_end = find("\n", start + 2)
        if second != "-" and (close := find(closer, start + 2)) < line_end:
            return reference, close + 1
        return None

    def _parenthesized(self, kind: str, start: int) -> tuple[str, int] | None:
        if self._text.startswith("(", start) and start + 1 < (close := self._find(")", start)) < len(self._text):
            return kind, self._with_space(close + 1)
        return None

    def _with_space(self, end: int) -> int:
        return end + self._text.startswith((" ", "\t"), end)

    def _comment_end(self, position: int, previous: str) -> int:
        """Where the comment that starts here ends, or 0. One that has a line to itself takes the line break too."""
        text = self._text
        opening = next((opening for opening in COMMENTS if text.startswith(opening, position)), None)
        if opening is None or (end := self._find(COMMENTS[opening], position + len(opening))) == len(text):
            return 0
        if opening != "//":
            end += len(COMMENTS[opening])
        elif text[position - 1 : position] == ":" and text[position - 2 : position - 1].isalpha():
            self.cut_addresses.append((position, end))
        line_breaks = _AFTER_COMMENT[previous].match(text, end) if previous in _AFTER_COMMENT else None
        if not line_breaks:
            return end
        if previous == "blank" and line_breaks[0].strip("\n") and not self._source.has_carriage_returns:
            self._source.misread("stock Argdown takes the spaces after this comment for text. Remove them.", position)
        return line_breaks.end()

    def _data_end(self, start: int) -> int:
        """Where the data block that starts here ends, or 0 if this brace is only text."""
        end = 0
        if start >= self._one_line_data_before:
            end = self._closing_brace(start, len(self._text))
            # After a CR, stock Argdown gives up on a block. That rescues a stray brace but loses a real block.
            spans_lines = self._source.has_carriage_returns and self._find("\n", start) < end
            if spans_lines and not is_mapping(self._text[start:end]):
                self._one_line_data_before = end
        if start < self._one_line_data_before:
            end = self._closing_brace(start, self._find("\n", start))
        if not end:
            self.stray_braces.append(start)
        elif self._text[end : end + 1].strip():  # with no space after it, a block would run on to any later one
            self.stray_braces.append(end)
        return end

    def _closing_brace(self, start: int, bound: int) -> int:
        if start < self._no_data_before:
            return 0
        match = _DATA_LIMIT.search(self._text, start, bound)
        limit = match.start() + 1 if match else bound
        brace = self._text.rfind("}", start, limit)
        while brace >= 0 and DATA_GOES_ON.match(self._text, brace + 1):
            brace = self._text.rfind("}", start, brace)
        if brace < 0:
            self._no_data_before = limit
        return brace + 1
