"""Edits that change values in a piece of YAML or add keys to it, in its own style, and leave all else as it is."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from argodds_converters.argdown import escaping
from argodds_converters.argdown.annotations import Edit
from argodds_converters.argdown.data import Block
from argodds_schemas.numbers import STRENGTH_WORDS, NumberError, probability
from argodds_schemas.tables import Table

_COMMA_TAIL = re.compile(r"(?:,\d(?:[\d.%/: in]*[\d%])?)*")  # what YAML cuts off a number at its commas
_KEY_AND_MORE = re.compile(r"([A-Za-z]+)[\s:=]*")
_LONGEST_DECIMAL = 12  # characters


def spelled(value: Any) -> str:
    """A value in flow style. Only strengths lie above 1."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{spelled(key)}: {spelled(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple | list | Table):
        return "[" + ", ".join(map(spelled, value)) + "]"
    if isinstance(value, str):
        return escaping.yaml_string(value)
    decimal = STRENGTH_WORDS.get(value) or repr(float(value)).removesuffix(".0")
    if len(decimal) > _LONGEST_DECIMAL and float(fraction := Fraction(value).limit_denominator()) == value:
        return str(fraction)
    return decimal


def name_of(key: Node, value: Node) -> str:
    """An entry's key in lower case, also where it has run into its value, as in {prior:0.3}."""
    name = key.value if isinstance(key, ScalarNode) else ""
    match = _KEY_AND_MORE.match(name) if value.value == "" else None
    return (match[1] if match and match[0] != match[1] else name).lower()


def replacements(text: str, block: Block, key: Node, node: Node, value: Any) -> Iterator[Edit]:
    """Another value for an entry. Of a list, only the items that differ are touched."""
    if name_of(key, node) != key.value.lower() and (match := _KEY_AND_MORE.match(text, block.start(key))):
        yield Edit(match.end(1), _end_of_number(text, block.end(key)), f": {spelled(value)}")
    elif isinstance(node, SequenceNode):
        yield from _items(block, node, list(value))
    elif block.start(node) < block.end(key):  # an alias, whose marks are those of its anchor
        alias = re.compile(r"\*[^\s,\]}]+").search(text, block.end(key))
        yield Edit(*(alias.span() if alias else (0, 0)), spelled(value))
    else:
        is_bare = not getattr(node, "style", None) and not isinstance(value, str)
        end = _end_of_number(text, block.end(node)) if is_bare else block.end(node)
        yield Edit(block.start(node), end, " " * (block.start(node) == end) + _like(node, value))


def _items(block: Block, node: SequenceNode, values: list[Any]) -> Iterator[Edit]:
    if isinstance(values[0], list) and not isinstance(node.value[0], SequenceNode):  # a table of one bare row
        values = values[0]
    for item, value in zip(node.value, values, strict=True):
        if isinstance(item, SequenceNode):
            yield from _items(block, item, value)
        elif probability(item.value) != value:
            yield Edit(block.start(item), block.end(item), _like(item, value))


def _like(node: Node, value: Any) -> str:
    """Who wrote a percentage gets one."""
    if isinstance(value, float) and str(node.value).endswith("%"):
        percentage = f"{value * 100:.10g}%"
        try:
            return percentage if probability(percentage) == value else spelled(value)
        except NumberError:
            pass
    return spelled(value)


def _end_of_number(text: str, end: int) -> int:
    tail = _COMMA_TAIL.match(text, end)
    return tail.end() if tail else end


def additions(text: str, block: Block, mapping: Node, entries: Mapping[str, Any]) -> Edit:
    """More entries, after those that a mapping has."""
    if getattr(mapping, "flow_style", False):
        start = block.start(mapping)
        body = text[start : block.end(mapping) - 1].rstrip(" ")
        if "\n" in body or body[-1] in ",:\t":  # it may end in a comment
            return Edit(start + 1, start + 1, f"{spelled(entries)[1:-1]}, ")
        return Edit(start + len(body), start + len(body), ", " * bool(mapping.value) + spelled(entries)[1:-1])
    first = block.start(mapping.value[0][0] if isinstance(mapping, MappingNode) else mapping)
    line, last = (text.rfind("\n", 0, each) + 1 for each in (first, block.end(mapping)))
    spot = line if text[last : block.end(mapping)].strip() else last
    return Edit(spot, spot, indented(entries, " " * (first - line)))


def indented(entries: Mapping[str, Any], indent: str = "") -> str:
    lines = []
    for key, value in entries.items():
        rest = f"\n{indented(value, indent + '  ')}" if isinstance(value, Mapping) else f" {spelled(value)}\n"
        lines.append(f"{indent}{spelled(key)}:{rest}")
    return "".join(lines)


def merged(text: str, block: Block, mapping: Node, entries: Mapping[str, Any]) -> Iterator[Edit]:
    """Nested entries into a mapping, whether or not it has their keys already."""
    present = {name_of(key, node): (key, node) for key, node in reversed(mapping.value)}
    present |= {key.value: (key, node) for key, node in mapping.value if isinstance(key, ScalarNode)}
    missing = {}
    for name, value in entries.items():
        key, node = present.get(name, (None, None))
        if key is None or node is None:
            missing[name] = value
        elif isinstance(node, MappingNode):
            yield from merged(text, block, node, value)
        else:
            yield from replacements(text, block, key, node, value)
    if missing:
        yield additions(text, block, mapping, missing)
