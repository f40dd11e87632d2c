"""How results stand in an Argdown file. Each way to put them in has an exact inverse here, which `strip` applies."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from yaml import MappingNode, Node

from argodds_converters.argdown.data import is_block_style
from argodds_converters.argdown.document import Document, Element
from argodds_converters.argdown.hazards import is_text_to_stock_argdown
from argodds_converters.argdown.lexer import DATA_GOES_ON
from argodds_converters.argdown.parser import parse
from argodds_converters.documents import InputFile

Results = Mapping[str, str]  # result names, and their values as YAML

_RESULT_NAMES = ("belief", "sensitivity", "bayes_factor")
_TRAILER_START = "<!-- argodds: results that have no room on their own lines -->"
_TRAILER_END = "<!-- argodds: end of results -->"
# A brace in the text would pair with the next block. This one ends the search for a partner, and cannot be one.
_BRACE_GUARD = " <!-- }  , -->"
_TRAILER = re.compile(
    rf"\n{re.escape(_TRAILER_START)}(?:{re.escape(_BRACE_GUARD)})?"
    r"(?:\n\n(?:\[[^\]\n]+\]|<[^>\n]+>) \{computed: \{[^{}\n]*(?:\{[^{}\n]*\})?\}\})*"
    rf"\n\n{re.escape(_TRAILER_END)}"
)
_NUMBER = re.compile(r"-?\d[\d.e+-]*|\.inf")
_REFERABLE = {"statement": re.compile(r"[^-\]][^\]]*"), "argument": re.compile(r"[^->][^>]*")}
_INDENT = re.compile(r"[ \t]*")
_COMMA_AFTER = re.compile(r"\s*, ?")
_REST_OF_LINE = re.compile(r"[ \t]*\n?")


class Edit(NamedTuple):
    """Replaces a span of the map's own file."""

    start: int
    end: int
    text: str = ""


def apply(text: str, edits: Iterable[Edit]) -> str:
    parts, kept = [], 0
    for edit in sorted(edits):
        parts += [text[kept : edit.start], edit.text]
        kept = edit.end
    return "".join([*parts, text[kept:]])


def insertion(document: Document, element: Element, results: Results) -> Edit | None:
    """The edit that puts results on an element, or None if there is no way to."""
    if element.data:
        spot = _inside_block(document, element, results)
    else:
        spot = new_block(document.source.text, element, f"{{{_flow(results)}}}")
    span = document.source.raw_span(element.start, spot[0]) if spot else None
    if not spot or not span or (document.stray_braces and document.stray_braces[0] < spot[0]):
        return None
    if not element.data and DATA_GOES_ON.match(document.source.text, spot[0]):
        return None
    return Edit(span[1], span[1], spot[1].replace("\n", document.source.line_ending))


def _flow(results: Results) -> str:
    return "computed: {" + ", ".join(f"{name}: {value}" for name, value in results.items()) + "}"


def new_block(text: str, element: Element, block: str) -> tuple[int, str]:
    is_followed_by_space = not text[element.text_end : element.text_end + 1].strip()
    if element.kind == "inference" and not element.rules:
        return element.text_end, f" {block} "
    if element.text_end and is_followed_by_space:
        return element.text_end, f" {block}"
    if element.kind == "inference":
        return element.text_end, f"{block} "
    # There is no text, or a comment touches it, as the // of a web address does.
    indent = _match(_INDENT, text, text.rfind("\n", 0, element.start) + 1)
    return element.line_end, f"\n{indent}  {block}"


def _inside_block(document: Document, element: Element, results: Results) -> tuple[int, str] | None:
    start, end = element.data or (0, 0)
    text = document.source.text
    is_taken = document.mentions(element, "computed") and document.block(element).get("computed")
    if is_taken or is_text_to_stock_argdown(document, element):
        return None
    if is_block_style(text[start:end]):
        block = document.block(element)
        if not block.items() or getattr(block.root, "flow_style", False):
            return None
        line = text.rfind("\n", 0, block.start(block.items()[0][0])) + 1
        indent = _match(_INDENT, text, line)
        lines = ["computed:", *(f"  {name}: {value}" for name, value in results.items())]
        return line, "".join(f"{indent}{each}\n" for each in lines)
    body = text[start : end - 1].rstrip(" ")
    if "\n" in body or body[-1] in "{,:\t":
        return start + 1, f"{_flow(results)}, "
    return start + len(body), f", {_flow(results)}"


def can_refer_to(element: Element) -> bool:
    return element.is_titled and _REFERABLE[element.kind].fullmatch(element.title) is not None


def quoted(text: str) -> str:
    """A YAML string with none of the characters that would mislead Argdown's lexer."""
    return re.sub(r"[:{}\x7f-\x9f\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", json.dumps(text, ensure_ascii=False))


def trailer(document: Document, references: Iterable[tuple[Element, Results]]) -> Edit:
    """The edit that appends references with results, between two marker comments."""
    blocks = [_TRAILER_START + _BRACE_GUARD * bool(document.stray_braces)]
    for element, results in references:
        reference = f"<{element.title}>" if element.kind == "argument" else f"[{element.title}]"
        blocks.append(f"{reference} {{{_flow(results)}}}")
    body = "\n\n".join([*blocks, _TRAILER_END])
    raw = document.source.file.text
    framed = f"\n{body}\n" if raw.endswith(("\n", "\r")) else f"\n\n{body}"
    return Edit(len(raw), len(raw), framed.replace("\n", document.source.line_ending))


def own_elements(document: Document) -> list[Element]:
    """The elements that the author wrote: all but those of a trailer."""
    bounds = [bound for match in _TRAILER.finditer(document.source.text) for bound in match.span()]
    return [element for element in document.elements if bisect_right(bounds, element.start) % 2 == 0]


def strip(file: InputFile) -> str:
    return stripped(parse(file))


def stripped(document: Document) -> str:
    """The map's own file without our results."""
    text = document.source.text
    spans = [_trailer_span(text, match) for match in _TRAILER.finditer(text)]
    for element in own_elements(document):
        if document.mentions(element, "computed") and (span := _results_span(document, element)):
            spans.append(span)
    raw_spans = (document.source.raw_span(*span) for span in spans)
    return apply(document.source.file.text, (Edit(*span) for span in raw_spans if span))


def _trailer_span(text: str, match: re.Match[str]) -> tuple[int, int]:
    start, end = match.span()
    if not text.endswith("\n", 0, start):  # the author has written into the blank line above it
        start += 1
    elif end == len(text):
        start -= 1
    has_blank_line_after = text[end : end + 2] in ("\n", "\n\n")
    return start, end + has_blank_line_after


def _results_span(document: Document, element: Element) -> tuple[int, int] | None:
    text, block = document.source.text, document.block(element)
    start, end = element.data or (0, 0)
    items = block.items()
    index = next((i for i, (key, value) in enumerate(items) if _is_ours(key, value)), None)
    if index is None:
        return None
    key, value = items[index]
    key_start = block.start(key)
    value_end = block.end(value if getattr(value, "flow_style", False) else value.value[-1][1])
    if is_block_style(text[start:end]) and not getattr(block.root, "flow_style", False):
        return text.rfind("\n", 0, key_start) + 1, value_end + len(_match(_REST_OF_LINE, text, value_end))
    if index > 0:
        return text.rindex(",", block.start(items[index - 1][0]), key_start), value_end
    if comma := _match(_COMMA_AFTER, text, value_end):
        return key_start, value_end + len(comma)
    line = text.rfind("\n", 0, start)
    if not text[line + 1 : start].strip(" \t"):
        return line, end
    has_space_before, has_space_after = text[start - 1] == " ", text[end : end + 1] == " "
    if element.kind == "inference" and not (element.rules and has_space_before):
        return start - has_space_before, end + has_space_after
    return start - has_space_before, end


def _is_ours(key: Node, value: Node) -> bool:
    """Another tool may have a key `computed` too."""
    if key.value != "computed" or not isinstance(value, MappingNode) or not value.value:
        return False
    nodes = [key, value, *(node for pair in value.value for node in pair)]
    has_alias = any(first.start_mark.index > second.start_mark.index for first, second in pairwise(nodes))
    return not has_alias and all(
        name.value == "bayes_factors" or (name.value in _RESULT_NAMES and _NUMBER.fullmatch(str(result.value)))
        for name, result in value.value
    )


def _match(pattern: re.Pattern[str], text: str, position: int) -> str:
    match = pattern.match(text, position)
    return match[0] if match else ""
