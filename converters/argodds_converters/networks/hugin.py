"""Hugin's NET language, as Hugin, bnlearn, aGrUM and UnBBayes write it.

    node wet { label = "Wet grass"; states = ("yes" "no"); }
    potential ( wet | rain ) { data = ((0.9 0.1) (0.2 0.8)); }

Discrete chance, decision and utility nodes are read. A table of whole numbers holds counts, and is scaled. Classes,
continuous, function and temporal nodes, and expressions with no table, are refused. Findings, results and our own data
go in attributes that only we read.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from argodds_converters.documents import InputFile, Written
from argodds_converters.networks.assembly import NO_TABLE, Draft, assemble
from argodds_converters.networks.text_files import (
    COMMENT,
    QUOTED,
    RESULTS,
    STRING,
    TITLE,
    Scanner,
    described,
    encoded,
    foreign_properties,
    insertion,
    patched,
    properties_of,
    readable,
    removal,
    require_results,
    shortcomings,
    with_properties,
)
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.network import Array
from argodds_schemas.problems import Note, suggestion

_KINDS: dict[str, Literal["chance", "decision", "utility"]]
_KINDS = {"node": "chance", "decision": "decision", "utility": "utility"}
_REFUSED = {
    "class": "a class",
    "instance": "an instance of a class",
    "continuous": "a continuous node",
    "function": "a function node",
    "temporal": "a temporal clone",
}
_KEYWORDS = frozenset({*_KINDS, *_REFUSED, "net", "discrete", "potential", "data", "experience"})
_SHOWN = {"label": TITLE, "HR_Desc": COMMENT}
_CARRIED = {*_SHOWN, "name", "states", "position", "node_size", "data"}
_COMMENT = r"%[^\r\n]*+"
_WORD = re.compile(r"[\w.-]+")
_BLOCK = re.compile(rf"(?:net|potential|{'|'.join([*_KINDS, *_REFUSED])})\b")
_VALUE = re.compile(rf'(?:[^;={{}}"%]++|{STRING}|{_COMMENT})++')
_STRING_OR_COMMENT = re.compile(f"({STRING})|{_COMMENT}")
_ESCAPE = re.compile(r'\\([n"\\])')
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\\\ud800-\udfff]|(?<=/)(?=[*/])")
_MISLEADING = re.compile(r"node |(?:states|data) *+=|potential *+\(")  # pgmpy finds these inside strings


class _Attribute(NamedTuple):
    value: str
    start: int
    end: int

    def words(self) -> list[str]:
        return re.sub(_COMMENT, "", self.value).replace("(", " ").replace(")", " ").replace(",", " ").split()

    def texts(self) -> list[str]:
        strings = filter(None, _STRING_OR_COMMENT.findall(readable(self.value)))
        lines = (re.sub(r"\r\n?", "\n", string[1:-1]) for string in strings)
        return [_ESCAPE.sub(lambda escape: escape[1].replace("n", "\n"), line) for line in lines]


@dataclass
class _Block:
    kind: str
    names: list[str]  # its own, then its parents'
    start: int
    close: int = 0
    attributes: dict[str, _Attribute] = field(default_factory=dict)

    def properties(self) -> dict[str, str]:
        """Its text attributes. Our exact copy of a title or comment counts only while the one shown is unchanged."""
        texts = {name: "".join(item.texts()) for name, item in self.attributes.items() if QUOTED.match(item.value)}
        for (shown, exact), text in zip(_SHOWN.items(), described(texts)[:2], strict=True):
            if _showable(text) != (current := texts.get(shown, "")):
                texts[exact] = encoded(" ".join(current.split("\n")) if shown == "label" else current)
        return texts


def read(file: InputFile) -> BeliefNetwork:
    scanner, blocks = _parse(file)
    header, *others = [block for block in blocks if block.kind == "net"] or [_Block("net", [], 0)]
    if others:
        raise scanner.error("a second network starts here", "Keep one network in a file.", others[0].start)
    declared = [block for block in blocks if block.kind in _KINDS]
    known = {block.names[0] for block in declared}
    potentials: dict[str, _Block] = {}
    for block in (block for block in blocks if block.kind == "potential"):
        name = block.names[0]
        if name not in known:
            fix = suggestion(name, known, "Declare it as a node.")
            raise scanner.error(f"there is a potential for the unknown node '{name}'", fix, block.start)
        if potentials.setdefault(name, block) is not block:
            raise scanner.error(f"'{name}' has a second potential", "Remove one.", block.start)
    notes: list[Note] = []
    drafts = [_draft(scanner, block, potentials.get(block.names[0]), notes) for block in declared]
    nodes = _flipped(assemble(drafts, file.name, notes))
    used = (name for block in blocks for name, item in block.attributes.items() if item.value != '""')
    notes += foreign_properties("attributes", (name for name in used if name not in _CARRIED))
    texts = header.properties()
    return BeliefNetwork(texts.get("name", ""), nodes, *described(texts), tuple(notes))


def write(network: BeliefNetwork) -> Written:
    lines = ["net", "{", "  node_size = (100 40);", f'  name = "{network.name}";', *_attributes(network), "}"]
    for node in _flipped(network.nodes).values():
        states = " ".join(f'"{state}"' for state in node.states)
        position = [f"  position = ({node.box[0]} {node.box[1]});"] if node.box else []
        lines += [f"node {node.id}", "{", f"  states = ({states});", *position, *_attributes(node), "}"]
    for node in network.nodes.values():
        family = " | ".join(filter(None, [node.id, " ".join(node.parents)])).replace("node ", "node\n")  # for pgmpy
        table = node.table.reshape(*(len(network.nodes[parent].states) for parent in node.parents), -1)
        lines += [f"potential ({family})", "{", f"  data = {_nested(table)};", "}"]
    notes = shortcomings(network, "Hugin's format", _KEYWORDS.intersection(network.nodes))
    return Written("\n".join([*lines, ""]), tuple(notes))


def annotate(file: InputFile, results: Mapping[str, str]) -> str:
    plain = file._replace(text=strip(file))
    patches = [
        insertion(plain.text, block.close, f'{RESULTS} = "{encoded(line)}";')
        for block in _parse(plain)[1]
        if block.kind in _KINDS and (line := results.get(block.names[0]))
    ]
    text = patched(plain.text, patches)
    require_results(read(file._replace(text=text)), results)
    return text


def strip(file: InputFile) -> str:
    found = filter(None, (block.attributes.get(RESULTS) for block in _parse(file)[1]))
    return patched(file.text, (removal(file.text, results.start, results.end) for results in found))


def _parse(file: InputFile) -> tuple[Scanner, list[_Block]]:
    scanner = Scanner(file, _COMMENT)
    blocks = []
    while not scanner.is_done:
        start = scanner.at
        scanner.take("discrete")
        kind = scanner.expect(_BLOCK, "'net', 'node', 'decision', 'utility' or 'potential'")
        if kind in _REFUSED:
            scanner.take("node ")
            problem = f"'{scanner.take(_WORD)}' is {_REFUSED[kind]}, which is not supported"
            raise scanner.error(problem, "Save the network as one flat net of discrete nodes with tables.", start)
        block = _Block(kind, _read_names(scanner, kind), start)
        scanner.expect("{")
        while not scanner.take("}"):
            _read_attribute(scanner, block)
        block.close = scanner.last_end - 1
        scanner.node = ""
        blocks.append(block)
    return scanner, blocks


def _read_names(scanner: Scanner, kind: str) -> list[str]:
    if kind == "net":
        return []
    if kind == "potential":
        scanner.expect("(")
    scanner.node = scanner.expect(_WORD, "a node's name")
    names = [scanner.node]
    if kind == "potential":
        if scanner.take("|"):
            names += iter(lambda: scanner.take(_WORD), "")
        scanner.expect(")")
    return names


def _read_attribute(scanner: Scanner, block: _Block) -> None:
    start = scanner.at
    name = scanner.expect(_WORD, "an attribute or '}'")
    scanner.expect("=")
    value = scanner.expect(_VALUE, f"the value of '{name}'")
    scanner.expect(";", f"the ';' that ends '{name}'")
    if not scanner.is_balanced(_STRING_OR_COMMENT.sub("", value), start):
        raise scanner.error("the brackets do not match", "Close each '(' with one ')'.", start)
    if name in block.attributes:
        raise scanner.error(f"'{name}' is given twice", "Remove one.", start)
    block.attributes[name] = _Attribute(value, start, scanner.last_end)


def _draft(scanner: Scanner, block: _Block, potential: _Block | None, notes: list[Note]) -> Draft:
    name = scanner.node = block.names[0]
    labels = states.texts() if (states := block.attributes.get("states")) else []
    position = block.attributes.get("position")
    node = Node(
        id=name,
        states=tuple(label or f"state{index}" for index, label in enumerate(labels)),
        parents=tuple(potential.names[1:]) if potential else (),
        table=NO_TABLE,
        box=scanner.box(position.words(), position.start) if position else None,
        place=scanner.place((potential or block).start),
    )
    if block.kind == "node":
        if not potential:
            raise scanner.error("there is no potential", "The file may be cut off. If not, add one.", block.start)
        node = replace(node, table=_table(scanner, node, potential, notes))
    return Draft(with_properties(node, block.properties()), _KINDS[block.kind])


def _table(scanner: Scanner, node: Node, potential: _Block, notes: list[Note]) -> Array:
    data, model = potential.attributes.get("data"), potential.attributes.get("model_data")
    if model and model.words():
        if not data:
            raise scanner.error("there is an expression but no table", "Generate the table in Hugin.", model.start)
        message = f"'{node.id}' has a table that may be older than its expression. The table is used."
        notes.append(Note("stale-table", message, node.place))
    if not data:
        return NO_TABLE
    cells = scanner.numbers(data.words(), data.start)
    are_counts = ((cells == np.floor(cells)) & (cells >= 0) & (cells < 2**53)).all()
    if are_counts and node.states and cells.size % len(node.states) == 0:
        totals = cells.reshape(-1, len(node.states)).sum(axis=1).repeat(len(node.states))
        if totals.all() and (totals != 1).any():
            message = f"the table of '{node.id}' holds counts. Each row is scaled to add up to 1."
            notes.append(Note("rounded", message, node.place))
            return np.asarray(cells / totals)
    return cells


def _flipped(nodes: Mapping[str, Node]) -> dict[str, Node]:
    """The picture upside down, since Hugin's y grows upwards."""
    heights = [node.box[1] for node in nodes.values() if node.box] or [0]
    span = min(heights) + max(heights)
    return {
        key: replace(node, box=(node.box[0], span - node.box[1], *node.box[2:]) if node.box else None)
        for key, node in nodes.items()
    }


def _attributes(owner: Node | BeliefNetwork) -> Iterator[str]:
    values = properties_of(owner)
    for (shown, exact), text in zip(_SHOWN.items(), (owner.title, owner.comment), strict=True):
        if text:
            yield f'  {shown} = "{_showable(text)}";'
        if _showable(text) == text:
            values.pop(exact, None)
    yield from (f'  {name} = "{value}";' for name, value in values.items())


def _showable(text: str) -> str:
    """The nearest text that every reader takes for a plain string."""
    return _MISLEADING.sub(lambda words: words[0].capitalize(), _UNSHOWABLE.sub(" ", text.replace('"', "'")))


def _nested(table: Array) -> str:
    if table.ndim == 1:
        return f"({' '.join(map(repr, table.tolist()))})"
    return "(" + "\n    ".join(map(_nested, table)) + ")"
