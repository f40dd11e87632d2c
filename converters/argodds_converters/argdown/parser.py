"""Tokens to a Document. Nesting is kept on a list, so no depth of input can overflow the stack."""

import re
from typing import Any, NoReturn

from argodds_converters.argdown import data
from argodds_converters.argdown.document import Document, Element, Reconstruction
from argodds_converters.argdown.lexer import Kind, Lexer
from argodds_converters.argdown.mistakes import misplaced
from argodds_converters.argdown.shortcodes import SHORTCODES
from argodds_converters.argdown.source import Text
from argodds_converters.documents import InputFile
from argodds_schemas.maps import MAX_NESTING, MAX_STATEMENTS, LinkType
from argodds_schemas.problems import LimitError, ReadError

_RELATIONS: dict[str, tuple[LinkType, bool]] = {  # the type, and whether it starts at the parent
    "+": ("support", False), "<+": ("support", False), "+>": ("support", True),
    "-": ("attack", False), "<-": ("attack", False), "->": ("attack", True),
    "_": ("undercut", False), "<_": ("undercut", False), "_>": ("undercut", True),
    "><": ("contradiction", True),
}  # fmt: skip
_WORDS = frozenset({"text", "escape", "shortcode"})
_CONTENT = _WORDS | {"link", "tag", "emphasis", "emphasis_end", "newline"}
_INDENT = "' \t"
_LINE_END = re.compile(r"[ \t]*")


def parse(file: InputFile) -> Document:
    return _Parser(Text(file)).document()


class _Parser:
    def __init__(self, source: Text):
        self._source = source
        self._text = source.text
        self._lexer = Lexer(source)
        self._tokens = self._lexer.tokens()
        self._kind, self._start, self._end = next(self._tokens)
        self._elements: list[Element] = []
        self._reconstructions: dict[str, Reconstruction] = {}
        self._untitled = 0
        self._statements: set[str] = set()
        self._shortcodes = SHORTCODES
        self._keeps_tags = True

    def document(self) -> Document:
        self._skip("newline")
        self._skip("blank")
        front_matter = self._front_matter()
        if self._at_end():
            fix = "Write one outside any comment or front matter, such as [Title]: Some claim."
            self._fail("this map has no statements", fix, 0)
        previous = None
        while not self._at_end():
            previous = self._block(previous)
            if not self._skip("blank") and not self._at_end():
                self._misplaced()
        lexer = self._lexer
        return Document(
            self._source, front_matter, self._elements, self._reconstructions, lexer.stray_braces, lexer.cut_addresses
        )

    def _front_matter(self) -> data.Block:
        if self._kind != "front_matter":
            return data.Block(None, 0)
        fenced = self._text[self._start : self._end]
        block = data.load(fenced.strip("="), self._end - len(fenced.lstrip("=")), self._source.place)
        self._advance()
        self._skip("newline")
        if not self._skip("blank") and not self._at_end():
            self._fail("a blank line must follow the front matter", "Add one after the closing ===.")
        model: Any = data.plain(block.get("model"), self._source.place, block.offset)
        if isinstance(model, dict):
            self._keeps_tags = str(model.get("removeTagsFromText")).lower() != "true"
            custom = model["shortcodes"].items() if isinstance(model.get("shortcodes"), dict) else ()
            self._shortcodes = SHORTCODES | {code: str(v.get("unicode")) for code, v in custom if isinstance(v, dict)}
        elif model is not None:
            message = "'model' has no effect, and stock Argdown may fail on it. Write it as model: {mode: strict}."
            self._source.misread(message, block.offset)
        return block

    def _block(self, previous: Element | None) -> Element | None:
        """Read one block. Returns it if it is an argument, which a structure that comes next would belong to."""
        if self._kind == "heading":
            heading = self._new("heading")
            self._advance()
            self._content(heading)
            self._data(heading)
        elif self._kind == "number":
            self._reconstruction(previous)
        elif self._kind == "item":
            self._list()
        else:
            element = self._element()
            self._relations(element, indent=0)
            return element if element.kind == "argument" else None
        return None

    def _list(self) -> None:
        style = self._indent(), self._text[self._end - 1]
        while self._kind == "item" and (self._indent(), self._text[self._end - 1]) == style:
            self._advance()
            self._relations(self._element(), indent=style[0] + 1)

    def _reconstruction(self, argument: Element | None) -> None:
        title = argument.title if argument else self._next_untitled()
        if title in self._reconstructions:
            self._fail(f"the argument <{title}> has a structure already", "Give this one a title of its own.")
        lines = self._reconstructions.setdefault(title, Reconstruction(title, argument is not None)).lines
        while self._kind == "number" or (self._kind == "inference" and lines[-1].kind == "statement"):
            if self._skip("number"):
                lines.append(self._element(may_be_argument=False))
            else:
                lines.append(self._inference())
            self._relations(lines[-1], indent=0)
        if self._kind not in ("blank", "end"):
            self._misplaced()
        if len(lines) < 3 or lines[-2].kind != "inference":
            fix = "End it with a line ---- and a numbered conclusion, with no blank lines between."
            self._fail("this argument does not end in a conclusion", fix, lines[-1].start)

    def _inference(self) -> Element:
        inference = self._new("inference")
        inference.start = self._end - 2
        inference.text_end = self._end
        self._advance()
        self._skip("newline")
        while self._kind in _WORDS:
            words = []
            while self._kind in _WORDS:
                words.append(self._visible(inference))
            inference.rules += ("".join(words).strip(),)
            if not self._skip("comma"):
                break
        self._skip("newline")
        self._data(inference)
        if not (self._skip("inference_end") and self._skip("newline")):
            fix = "Write four dashes, ----, or -- rule {data} -- on a line of its own, and the conclusion right below."
            self._fail("this inference line is incomplete", fix, inference.start)
        return inference

    def _relations(self, root: Element, indent: int) -> None:
        """Read the tree of relations below an element. A line that dedents to no known level takes the next one up."""
        levels: list[tuple[int, Element]] = []  # the indentation of each open level, and its parent
        last = root
        while self._kind == "relation":
            width, start = self._indent(), self._start
            if width > (levels[-1][0] if levels else indent):
                levels.append((width, last))
            while levels and width < levels[-1][0]:
                levels.pop()
            if not levels:
                self._misplaced()
            if len(levels) > MAX_NESTING:
                message = f"relations are nested past the limit of {MAX_NESTING:,} levels"
                raise LimitError(message, self._source.place(start + width), "Continue in a new block, by reference.")
            relation, from_parent = _RELATIONS[self._text[start + width : self._end]]
            parent = levels[-1][1]
            if parent.kind == "inference" and (relation != "undercut" or from_parent):
                fix = "Write _ or move the relation."
                self._fail("only an undercut can stand below an inference line", fix, start + width)
            self._advance()
            last = self._element(may_be_argument=relation != "contradiction")
            last.parent, last.relation, last.from_parent = parent, relation, from_parent

    def _element(self, may_be_argument: bool = True) -> Element:
        kind = self._kind
        is_argument = kind in ("argument_definition", "argument_reference")
        if is_argument and not may_be_argument:
            fix = "Write [Title] for a statement, such as that argument's conclusion."
            self._fail("only a statement can follow a number or ><, and <Title> is an argument", fix)
        element = self._new("argument" if is_argument else "statement")
        if is_argument or kind in ("definition", "reference"):
            element.is_titled, element.is_reference = True, kind.endswith("reference")
            element.title = self._text[self._start + 1 : self._end - (1 if element.is_reference else 2)]
            if "\n" in element.title:
                self._fail(
                    "this title runs over a line break",
                    f"Keep it on one line. For text, write \\{self._text[self._start]}.",
                )
            element.text_end = self._end if element.is_reference else 0
            self._advance()
        else:
            element.title = self._next_untitled()
        if element.is_reference:
            while self._kind == "tag":
                self._visible(element)
            self._mark_line_end(element)
            self._skip("newline")
        else:
            self._content(element)
        self._data(element)
        self._statements.add(element.title)
        if len(self._statements) > MAX_STATEMENTS:
            raise LimitError(
                f"the map passes the limit of {MAX_STATEMENTS:,} statements", self._source.place(element.start)
            )
        return element

    def _content(self, element: Element) -> None:
        if self._kind not in _CONTENT:
            if self._kind in ("blank", "end", "data") and (element.is_titled or self._kind != "data"):
                self._fail("text is missing here", "Add the text, or refer to a title without the colon: [Title].")
            self._misplaced()
        parts = [" "]
        open_emphasis = []
        while self._kind in _CONTENT:
            if self._kind == "newline":
                if not element.line_end:
                    self._mark_line_end(element)
                if not parts[-1].endswith(" "):
                    parts.append(" ")
                self._advance()
                continue
            if self._kind == "emphasis":
                open_emphasis.append(self._start)
            elif self._kind == "emphasis_end":
                open_emphasis.pop()
            element.line_end = 0
            if visible := self._visible(element):
                parts.append(visible)
        if open_emphasis:
            mark = self._text[open_emphasis[-1]]
            fix = f"Close it with {mark} before a space or punctuation. For the character itself, write \\{mark}."
            self._fail(f"this {mark} opens emphasis that is never closed", fix, open_emphasis[-1])
        if not element.line_end:
            self._mark_line_end(element)
        element.text = "".join(parts).strip()

    def _visible(self, element: Element) -> str:
        """Take one token of text, and return what a reader sees of it."""
        kind, start, image = self._kind, self._start, self._text[self._start : self._end]
        bare = image.rstrip(" \t")
        element.text_end = start + len(bare)
        self._advance()
        if kind == "text":
            return image
        space = " " * image.endswith(" ")
        if kind == "escape":
            return image[1:]
        if kind == "shortcode":
            return self._shortcodes[bare] + space if bare in self._shortcodes else image
        if kind == "link":
            if "\n" in image:
                self._source.misread("stock Argdown fails on a link that runs over a line break.", start)
            return image[1 : image.index("]")] + space
        if kind == "tag":
            element.tags += (bare[2:-1] if bare[1] == "(" else bare[1:],)
            return image if self._keeps_tags else ""
        return space

    def _data(self, element: Element) -> None:
        if self._kind == "data":
            element.data = self._start, self._end
            self._advance()
            self._skip("newline")

    def _mark_line_end(self, element: Element) -> None:
        spaces = _LINE_END.match(self._text, self._start)
        element.line_end = spaces.end() if spaces else self._start

    def _new(self, kind: Any) -> Element:
        self._elements.append(Element(kind, len(self._elements), self._start))
        return self._elements[-1]

    def _next_untitled(self) -> str:
        self._untitled += 1
        return f"Untitled {self._untitled}"

    def _indent(self) -> int:
        image = self._text[self._start : self._end]
        return len(image) - len(image.lstrip(_INDENT))

    def _at_end(self) -> bool:
        return self._kind == "end"

    def _advance(self) -> None:
        self._kind, self._start, self._end = next(self._tokens)

    def _skip(self, kind: Kind) -> bool:
        if self._kind != kind:
            return False
        self._advance()
        return True

    def _misplaced(self) -> NoReturn:
        start = self._start + self._indent() * (self._kind in ("relation", "number", "item", "inference"))
        raise misplaced(self._kind, self._source, start, self._elements[-1] if self._elements else None)

    def _fail(self, message: str, fix: str, offset: int | None = None) -> NoReturn:
        raise ReadError(message, self._source.place(self._start if offset is None else offset), fix)
