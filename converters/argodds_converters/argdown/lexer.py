"""Argdown text to tokens. What a character means depends on what came before it, so the lexer keeps some state."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from argodds_converters.argdown.data import is_mapping
from argodds_converters.argdown.source import Text
from argodds_schemas.problems import ReadError

Kind = Literal[
    "blank", "newline", "end", "front_matter", "data",
    "relation", "heading", "number", "item", "inference", "inference_end", "comma",
    "definition", "reference", "argument_definition", "argument_reference",
    "text", "escape", "shortcode", "link", "tag", "emphasis", "emphasis_end",
]  # fmt: skip


class Token(NamedTuple):
    kind: Kind
    start: int
    end: int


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
    link=r"\[[^\]]++\]\([^)]++\)[ \t]?",
    tag=r"#(?:\([^)]+\)|[A-z0-9\u00a0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef-]+)[ \t]?",
    definition=r"\[.+?\]:",
    reference=r"\[[^-].*?\]",
    argument_definition=r"<.+?>:",
    argument_reference=r"<[^-].*?>",
    space=r"[ \t]+",
    text=rf"@(?:\[.+?\]|<.+?>)[ \t]?|{_WORDS}",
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
_COMMENTS = {"//": "\n", "/*": "*/", "<!--": "-->"}
_AFTER_COMMENT = {"blank": re.compile(r"(?:[ \t]*\n)*"), "newline": re.compile(r"(?:[ \t]*\n(?![ \t]*\n))?")}

# Stock Argdown ends a data block without counting braces or quotes. See `_data_end`.
_DATA_LIMIT = re.compile(r"\}\s[^,}]")
_DATA_GOES_ON = re.compile(r"\s*[,}]")


class Lexer:
    """Splits a text into tokens, and keeps what the tokens alone would lose."""

    def __init__(self, source: Text):
        self._source = source
        self._text = source.text
        self._open_emphasis: list[str] = []
        self._no_data_before = 0
        self._unclosed_comments: set[str] = set()
        self.stray_braces: list[int] = []
        self.cut_addresses: list[tuple[int, int]] = []  # comments that begin at the // of a web address

    def tokens(self) -> Iterator[Token]:
        text, position = self._text, 0
        previous: str = "start"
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
                yield Token(kind, position, end)  # type: ignore[arg-type]
                previous = kind or ""
            position = end
        yield Token("end", position, position)

    def _contextual(self, position: int, previous: str) -> tuple[str, int] | None:
        """A token that only exists at the start of a line, or while emphasis is open."""
        text = self._text
        if previous in ("newline", "blank", "start"):
            if match := _FRONT_MATTER.match(text, position):
                return "front_matter", match.end()
            if match := _LINE_START.match(text, position):
                return match.lastgroup or "", match.end()
        if self._open_emphasis and text.startswith(mark := self._open_emphasis[-1], position):
            match = _AFTER_EMPHASIS.match(text, position + len(mark))
            if match:
                self._open_emphasis.pop()
                return "emphasis_end", match.end()
        return None

    def _comment_end(self, position: int, previous: str) -> int:
        """Where the comment that starts here ends, or 0. One that has a line to itself takes the line break too."""
        text = self._text
        opening = next((opening for opening in _COMMENTS if text.startswith(opening, position)), None)
        if opening is None or opening in self._unclosed_comments:
            return 0
        end = text.find(_COMMENTS[opening], position + len(opening))
        if end < 0:
            self._unclosed_comments.add(opening)
            return 0
        if opening != "//":
            end += len(_COMMENTS[opening])
        elif text[position - 1 : position] == ":" and text[position - 2 : position - 1].isalpha():
            self.cut_addresses.append((position, end))
        line_breaks = _AFTER_COMMENT[previous].match(text, end) if previous in _AFTER_COMMENT else None
        return line_breaks.end() if line_breaks else end

    def _data_end(self, start: int) -> int:
        """Where the data block that starts here ends, or 0 if this brace is only text."""
        text = self._text
        end = 0
        if start >= self._no_data_before:
            match = _DATA_LIMIT.search(text, start)
            limit = match.start() + 1 if match else len(text)
            end = self._last_closing_brace(start, limit)
            if not end:
                self._no_data_before = limit
            # After a CR, stock Argdown gives up on a block. That rescues a stray brace but loses a real block.
            line_end = text.find("\n", start, end)
            if line_end > 0 and self._source.has_carriage_returns and not is_mapping(text[start:end]):
                end = self._last_closing_brace(start, line_end)
        if not end:
            self.stray_braces.append(start)
        return end

    def _last_closing_brace(self, start: int, limit: int) -> int:
        brace = self._text.rfind("}", start, limit)
        while brace >= 0 and _DATA_GOES_ON.match(self._text, brace + 1):
            brace = self._text.rfind("}", start, brace)
        return brace + 1
