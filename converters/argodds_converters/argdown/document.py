"""An Argdown file as the parser finds it: what stands where, before any of it is given a meaning."""

from dataclasses import dataclass, field
from typing import Any, Literal

from argodds_converters.argdown.data import Block, load_data, plain
from argodds_converters.argdown.source import Text
from argodds_schemas.maps import LinkType


@dataclass(eq=False, slots=True)
class Element:
    """One occurrence of a statement or argument, a heading, or an inference line."""

    kind: Literal["statement", "argument", "heading", "inference"]
    index: int
    start: int
    title: str = ""
    is_titled: bool = False  # if not, its title is the "Untitled N" that Argdown gives it
    is_reference: bool = False
    text: str = ""
    tags: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    data: tuple[int, int] | None = None  # the span of its data block
    text_end: int = 0  # just after its last visible character
    line_end: int = 0  # the line break that closes its text
    parent: "Element | None" = None
    relation: LinkType | None = None  # to its parent
    from_parent: bool = False


@dataclass(eq=False)
class Reconstruction:
    """A premise-conclusion structure: its numbered statements and inference lines in order."""

    argument: str
    is_titled: bool
    lines: list[Element] = field(default_factory=list)


@dataclass(eq=False)
class Document:
    source: Text
    front_matter: Block
    elements: list[Element]
    reconstructions: dict[str, Reconstruction]
    stray_braces: list[int]
    cut_addresses: list[tuple[int, int]]

    def block(self, element: Element) -> Block:
        start, end = element.data or (0, 0)
        return load_data(self.source.text[start:end], start, self.source.place) if end else Block(None, 0)

    def mentions(self, element: Element, word: str) -> bool:
        """Whether a word occurs in an element's data. Asking first spares most blocks the YAML parser."""
        return element.data is not None and self.source.text.find(word, *element.data) >= 0

    def value(self, element: Element, key: str) -> Any:
        """The value of one key of an element's data, or None."""
        if not self.mentions(element, key):
            return None
        block = self.block(element)
        return plain(block.get(key), self.source.place, block.offset)
