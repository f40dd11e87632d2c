"""The XML under GeNIe's files and XMLBIF: parsed safely, with a place for each element, and patched byte by byte.

lxml reads the tree. It knows no byte offsets, so a patch finds them by scanning the tags of the same well-formed bytes.
That needs an encoding that extends ASCII: a file in UTF-16 can be read, but not patched.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from lxml import etree
from pydantic_core import from_json

from argodds_converters.documents import InputFile
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.network import Array
from argodds_schemas.problems import LimitError, Note, Place, ReadError, WriteError, listing

Element = etree._Element

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
RESULTS_KEY = "argodds"  # the property that holds `results`
STATE_TITLES_KEY = "state_titles"  # and the one that holds `state_titles`, as JSON, by state
NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"  # characters that XML cannot hold, for a regular expression

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"} | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")
)
_OPENING = re.compile(rb"(\xef\xbb\xbf)?(\s*)")
_MARKUP = re.compile(
    rb"""<(?: !--.*?(?:-->|\Z) | !\[CDATA\[.*?(?:]]>|\Z) | \?.*?(?:\?>|\Z)
            | (?P<kind>!ENTITY|[!/]?) (?:[^<>"']++|"[^"]*+"?|'[^']*+'?)*+ >? )""",
    re.DOTALL | re.VERBOSE,
)
_LAST_EXACT_LINE = 65_534  # past it, libxml2 gives an element the line of a text beside it
_EXCERPT_LENGTH = 200
_LARGEST_NUMBER = 1e100  # so that no sum overflows


class Span(NamedTuple):
    """The offsets of an element's bytes, and of those between its tags. `<a/>` has no inside."""

    start: int
    end: int
    inside: slice | None


class Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes = b""


class XmlSource:
    def __init__(self, file: InputFile) -> None:
        self.name = file.name
        self.content = content = file.content
        self._lines = file.text.split("\n")
        opening = _OPENING.match(content)
        assert opening
        self._skipped_lines = opening[2].count(b"\n")
        self.root = self._parse(content.replace(opening[2], b"", 1))

    def _parse(self, content: bytes) -> Element:
        if b"<!ENTITY" in content:
            for markup in _MARKUP.finditer(content):
                if markup["kind"] == b"!ENTITY":
                    raise self._entity_error(content.count(b"\n", 0, markup.start()) + 1)
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
        )
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            self._refuse_undeclared_entities(parser)
            place, reason = self._place(error.lineno or 1), re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
            if "depth" in reason:
                raise LimitError("the elements are nested too deeply", place, "Save the file again.") from None
            fix = "Correct the XML here. If the file is cut off, get a whole copy."
            raise ReadError(f"this is not well-formed XML{self._whereabouts(place)}: {reason}", place, fix) from None
        self._refuse_undeclared_entities(parser)
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():  # in an encoding that hid them from the scan
            raise self._entity_error(1)
        return root

    def _refuse_undeclared_entities(self, parser: etree.XMLParser) -> None:
        for entry in parser.error_log:
            if entry.type_name.endswith("UNDECLARED_ENTITY"):
                raise self._entity_error(entry.line)

    def _entity_error(self, line: int) -> ReadError:
        return ReadError("XML entities are not read", self._place(line), "Write out the text that it stands for.")

    def _whereabouts(self, place: Place) -> str:
        """The last node named before a fault, for a file that has no tree."""
        before = "\n".join(self._lines[: place.line])
        names = re.findall(r'(?i)(?:<(?:cpt|deterministic|noisymax|node) id="|<for>|<name>)([\w -]{1,80})["<]', before)
        return f" at or after '{names[-1]}'" if names else ""

    def _place(self, parsed_line: int) -> Place:
        line = min(parsed_line + self._skipped_lines, len(self._lines))
        excerpt = self._lines[line - 1][:_EXCERPT_LENGTH].rstrip().encode(errors="replace").decode()
        return Place(self.name, line, len(excerpt) - len(excerpt.lstrip()) + 1, excerpt)

    def place(self, element: Element) -> Place:
        line = element.sourceline or 1
        if line > _LAST_EXACT_LINE:
            nearby = (self._place(line - back) for back in range(3))
            return next((place for place in nearby if f"<{element.tag!s}" in place.excerpt), self._place(line))
        return self._place(line)

    def error(self, element: Element, message: str, fix: str) -> ReadError:
        return ReadError(message, self.place(element), fix)

    def text(self, element: Element | None) -> str:
        """The text of an element that must hold nothing else."""
        if element is None:
            return ""
        if len(element):
            message = f"<{element.tag!s}> holds the element <{element[0].tag!s}>, where only text belongs"
            raise self.error(element[0], message, "Remove it, or write its '<' as '&lt;'.")
        return element.text or ""

    def numbers(self, element: Element, node_id: str) -> Array:
        text = self.text(element).strip()
        try:
            numbers = _parse_numbers(text)
        except (ValueError, OverflowError):
            numbers = np.array([np.nan])
        if not np.abs(numbers).max(initial=0) < _LARGEST_NUMBER:
            message = f"the table of '{node_id}' has an entry that is not a number"
            raise self.error(element, message, "Write numbers such as 0.25, with blanks between them.")
        return numbers

    @cached_property
    def spans(self) -> dict[Element, Span]:
        spans = []
        opened: list[re.Match[bytes]] = []
        for tag in _MARKUP.finditer(self.content):
            if tag["kind"] == b"/" and opened:
                first = opened.pop()
                spans.append(Span(first.start(), tag.end(), slice(first.end(), tag.start())))
            elif tag["kind"] == b"" and tag[0].endswith(b"/>"):
                spans.append(Span(tag.start(), tag.end(), None))
            elif tag["kind"] == b"":
                opened.append(tag)
        elements = list(self.root.iter())
        if opened or len(spans) != len(elements):
            raise WriteError(f"{self.name}: cannot be patched in its encoding", fix="Save it with the encoding UTF-8.")
        return dict(zip(elements, sorted(spans), strict=True))

    def removal(self, element: Element) -> Edit:
        """Takes out an element and the blanks before it, which undoes an insertion."""
        return Edit(self._start_of_blanks(element), self.spans[element].end)

    def insertion(self, sibling: Element, markup: str) -> Edit:
        """Adds an element after another, with the same line ending and indentation."""
        start, end, _ = self.spans[sibling]
        return Edit(end, end, self.content[self._start_of_blanks(sibling) : start] + ascii_bytes(markup))

    def _start_of_blanks(self, element: Element) -> int:
        start = self.spans[element].start
        while self.content[start - 1] in b" \t\r\n":
            start -= 1
        return start

    def patched(self, edits: Iterable[Edit]) -> InputFile:
        pieces, position = [], 0
        for start, end, replacement in sorted(edits):
            pieces += [self.content[position:start], replacement]
            position = end
        return InputFile(b"".join([*pieces, self.content[position:]]).decode(errors="surrogateescape"), self.name)


def _parse_numbers(text: str) -> Array:
    """A JSON parser is exact, and about three times as fast as `float`, but knows no '.5', '+1' or '1.'."""
    if len(text) > 1000 and not any(mark in text for mark in ',"[{tl'):
        for separated in _with_commas(text):
            try:
                numbers = from_json(f"[{separated}]")
            except ValueError:
                continue
            return np.fromiter(numbers, float, len(numbers))
    return np.array(text.split(), float)


def _with_commas(text: str) -> Iterator[str]:
    if "\n" not in text:
        yield text.replace(" ", ",")
    yield ",".join(text.split())


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def ascii_bytes(markup: str) -> bytes:
    return markup.encode("ascii", "xmlcharrefreplace")


def table_text(node: Node) -> str:
    return " ".join(map(repr, node.table.ravel().tolist()))


def state_titles(listed: str | None, states: tuple[str, ...]) -> tuple[str, ...]:
    """The titles in a property, or none if they no longer fit the states."""
    try:
        titles = from_json(listed) if listed else None
    except ValueError:
        return ()
    fits = isinstance(titles, dict) and all(isinstance(titles.get(state), str) for state in states)
    return tuple(titles[state] for state in states) if titles and fits else ()


def state_titles_text(node: Node) -> str:
    return json.dumps(dict(zip(node.states, node.state_titles, strict=True))) if node.state_titles else ""


def not_carried(left_behind: Mapping[str, list[str]]) -> list[Note]:
    """A note for each sort of thing that a file holds and a BeliefNetwork does not."""
    return [
        Note("not-carried", f"a conversion leaves behind the {sort} {listing(dict.fromkeys(names))}.")
        for sort, names in sorted(left_behind.items())
        if names
    ]


def confirm(network: BeliefNetwork, results: Mapping[str, str], file_name: str) -> None:
    """Check a patched file, read again, against the results that it should now hold."""
    for node in network.nodes.values():
        if node.results != results.get(node.id, ""):
            fix = "Remove the earlier results from this node."
            raise WriteError(f"{file_name}: the results of '{node.id}' cannot be replaced", node.place, fix)
