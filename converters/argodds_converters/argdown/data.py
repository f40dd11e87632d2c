"""The YAML in data blocks and front matter.

Scalars stay text, since our keys read their own numbers: that way `no`, `3:1` and `017` mean what they do in Argdown's
YAML 1.2, and not what they would in PyYAML's 1.1.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from argodds_converters.keys import OUR_KEYS, Entry, is_relevant
from argodds_schemas.maps import MAX_NESTING
from argodds_schemas.problems import LimitError, MeaningError, Note, Place, ReadError

Locate = Callable[[int], Place]

_KEY_NAMES = "|".join(sorted(OUR_KEYS - {"source", "role", "inference"}))
OUR_KEY_IN_BRACES = re.compile(rf"(?<!\\)\{{(?:[^{{}}]{{0,1000}}?[\s,])?[\"']?({_KEY_NAMES})[\"']?\s*:", re.IGNORECASE)

_BLOCK_STYLE = re.compile(r"\{[ \t]*\n")
_RUN_TOGETHER = re.compile(rf"({_KEY_NAMES}|inference)(?:\s*[:=]\s*|\s+(?=[\d.]))(\S.*)", re.IGNORECASE)
_BREAKS_OF_YAML_1_1 = re.compile(r"[\x85\u2028\u2029]")
_NULLS = ("", "~", "null", "Null", "NULL")
_NESTING = re.compile(r"[\[{]|[\]}]|[-?:] (?=[-?:] )|\n")
_MAX_VALUE_DEPTH = 8


class Block(NamedTuple):
    """A piece of YAML. The marks of its nodes count from `offset` in the map's text."""

    root: Node | None
    offset: int

    def items(self) -> list[tuple[Node, Node]]:
        return self.root.value if isinstance(self.root, MappingNode) else []

    def start(self, node: Node) -> int:
        return self.offset + int(node.start_mark.index)

    def end(self, node: Node) -> int:
        return self.offset + int(node.end_mark.index)

    def get(self, key: str) -> Node | None:
        return next((value for name, value in self.items() if name.value == key), None)


def is_block_style(data: str) -> bool:
    """A line break right after the opening brace switches Argdown to indented YAML."""
    return _BLOCK_STYLE.match(data) is not None


def is_mapping(data: str) -> bool:
    """Whether the braces hold keys with values, as opposed to prose."""
    try:
        block = load_data(data, 0, lambda _: Place("", 1, 1))
    except ReadError:
        return False
    return any(value.value != "" for _, value in block.items())


def load_data(data: str, offset: int, locate: Locate) -> Block:
    """A data block, braces included."""
    if opening := _BLOCK_STYLE.match(data):
        return load(data[opening.end() : -1], offset + opening.end(), locate)
    return load(data, offset, locate)


def load(text: str, offset: int, locate: Locate) -> Block:
    _check_nesting(text, offset, locate)
    text = _BREAKS_OF_YAML_1_1.sub(" ", text)
    try:
        try:
            root = yaml.compose(text, yaml.CBaseLoader)
        except yaml.YAMLError:  # libyaml refuses some YAML 1.2 that Argdown takes, such as {a:[1]}
            root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "it cannot be read")
        place = locate(offset + min(mark.index if mark else getattr(error, "position", 0), len(text) - 1))
        fix = (
            "Write {key: value, key: value}, with quotes round any value that holds : # [ ] or a comma. "
            "Argdown ends a block at the first } before a space. If the brace is only text, write \\{."
        )
        raise ReadError(
            f"this data is not valid YAML: {problem}", place, fix, [locate(offset)] * ("\n" in text)
        ) from None
    block = Block(root, offset)
    _check_unique(block.items(), offset, locate)
    return block


def plain(node: Node | None, locate: Locate, offset: int) -> Any:
    """A node as strings, lists and dicts. Each collection is taken once, so that aliases cannot blow it up."""
    taken: set[int] = set()

    def convert(node: Node | None, depth: int) -> Any:
        if node is None or isinstance(node, ScalarNode):
            return None if node is None or (not node.style and node.value in _NULLS) else node.value
        if depth > _MAX_VALUE_DEPTH or (id(node) in taken and not all(isinstance(n, ScalarNode) for n in node.value)):
            raise MeaningError("this value is nested too deeply", locate(offset + node.start_mark.index), "Flatten it.")
        taken.add(id(node))
        if isinstance(node, SequenceNode):
            return [convert(item, depth + 1) for item in node.value]
        _check_unique(node.value, offset, locate)
        return {str(convert(key, depth + 1)): convert(value, depth + 1) for key, value in node.value}

    return convert(node, 0)


def entries(block: Block, locate: Locate, notes: list[Note]) -> Iterator[Entry]:
    """The entries that concern us, mended where YAML has cut a number in two or run it into its key."""
    items = [(key, value) for key, value in block.items() if isinstance(key, ScalarNode)]
    if isinstance(block.root, ScalarNode):  # what YAML makes of an indented block with no space after its colon
        items = [(block.root, ScalarNode("", ""))]
    for index, (key, value) in enumerate(items):
        name, mended = key.value, False
        if value.value == "" and (match := _RUN_TOGETHER.fullmatch(name)):
            name, content, mended = match[1], match[2], True
        elif name == "<<" and any(is_relevant(k) for k in _merged_keys(value)):
            raise MeaningError("YAML merge keys are not read", locate(block.start(key)), "Write the keys out.")
        elif is_relevant(name):
            content = plain(value, locate, block.offset) if name.lower() in OUR_KEYS else None
            if name.lower() == "observed" and value.value == "":
                raise MeaningError("'observed' has no value", locate(block.start(key)), "Write 'observed: true'.")
        else:
            continue
        place = locate(block.start(key))
        last: Node = key if mended else value
        is_source = name.lower() == "source"
        for after in range(index + 1, len(items)) if isinstance(content, str) else ():
            tail, nothing = items[after]
            if nothing.value != "" or _RUN_TOGETHER.fullmatch(tail.value) or not (is_source or _is_cut(content, tail)):
                break
            if is_source:
                content = f"{content}, {tail.value}"
            elif block.start(tail) == block.end(last) + 1:
                content, last, mended = f"{content},{tail.value}", tail, True
            else:
                raise MeaningError(f"a comma has cut the value of '{name}' in two", place, "Write decimals as 0.85.")
        if mended:
            message = (
                f"read as '{name}: {content}', though YAML would not. Write ': ' after a key, and no commas in numbers."
            )
            notes.append(Note("mended", message, place))
        yield Entry(name, content, place)


def _is_cut(number: str, tail: Node) -> bool:
    return number[-1:].isdigit() and str(tail.value)[:1].isdigit()


def key_places(node: Node, block: Block, locate: Locate, path: str = "") -> dict[str, Place | None]:
    """The place of every key beneath a node that `plain` has taken, by its dotted path in lower case."""
    places: dict[str, Place | None] = {}
    for key, value in node.value if isinstance(node, MappingNode) else ():
        name = f"{path}{key.value}".lower()
        places |= {name: locate(block.start(key)), **key_places(value, block, locate, f"{name}.")}
    return places


def _merged_keys(node: Node) -> list[str]:
    mappings = node.value if isinstance(node, SequenceNode) else [node]
    keys = (key for each in mappings if isinstance(each, MappingNode) for key, _ in each.value)
    return [key.value for key in keys if isinstance(key, ScalarNode)]


def _check_unique(items: list[tuple[Node, Node]], offset: int, locate: Locate) -> None:
    seen = set()
    for name, key in ((key.value, key) for key, _ in items if isinstance(key, ScalarNode)):
        if name in seen and not name[:1].isdigit():  # digits may be the tails of decimal commas
            place = locate(offset + key.start_mark.index)
            raise ReadError(f"the key '{name}' is given twice", place, "Keep one of the two.")
        seen.add(name)


def _check_nesting(text: str, offset: int, locate: Locate) -> None:
    """libyaml recurses in C, so it must not be given unbounded nesting."""
    brackets = dashes = 0
    for match in _NESTING.finditer(text) if len(text) > MAX_NESTING else ():
        brackets = max(0, brackets + (match[0] in "[{") - (match[0] in "]}"))
        dashes = 0 if match[0] == "\n" else dashes + (len(match[0]) == 2)
        if brackets + dashes > MAX_NESTING:
            raise LimitError(f"this data passes the limit of {MAX_NESTING:,} levels of nesting", locate(offset))
