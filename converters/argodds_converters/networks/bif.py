"""BIF, the Bayesian Interchange Format, as bnlearn, pgmpy, aGrUM and JavaBayes write it.

    variable wet { type discrete [ 2 ] { yes, no }; }
    probability ( wet | rain ) { (yes) 0.9, 0.1; (no) 0.2, 0.8; }

Rows are placed by their labels, and a `default` row fills the rest. A `table` lists all entries with the node's own
state varying slowest. Rows that are left to a function, such as noisy-MAX, are refused: BIF does not define them.
The format has no text or findings, so they go in properties that only we read.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from argodds_converters.documents import InputFile, Written
from argodds_converters.networks.assembly import NO_TABLE, Draft, assemble
from argodds_converters.networks.text_files import (
    C_COMMENT,
    RESULTS,
    Patch,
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
from argodds_schemas.problems import Note, listing, suggestion

_KEYWORDS = frozenset({"network", "variable", "probability", "property", "type", "discrete", "table", "default"})
_QUOTED = r'"[^"\r\n]*+"'
_BLOCK = re.compile(r"(?:network|variable|probability)\b")
_NAME = re.compile(rf'{_QUOTED}|(?:[^\s,;(){{}}|"/]|/(?![/*]))++')
_NAMES = re.compile(rf'(?:{_QUOTED}|{C_COMMENT}|[^;(){{}}"/]++|/(?!\*))++')
_PROPERTY = re.compile(rf"property\b(?:{_QUOTED}|[^;}}])*+")
_KEY_AND_VALUE = re.compile(r'property\s*+"?([^\s="]*+)\s*+=?(.*)', re.DOTALL)
_ROW_KIND = re.compile(r"\(|table\b|default\b")
_POSITION = re.compile(r"\(\s*+(-?[0-9]++)[.0-9]*+[\s,]++(-?[0-9]++)[.0-9]*+\s*+\)")
_COUNT = re.compile(r"[0-9]{1,9}")
_COMMENT = re.compile(rf"({_QUOTED})|{C_COMMENT}")


class _Row(NamedTuple):
    kind: str  # "table", "default", or "(" for a row with labels
    labels: str
    cells: list[str]
    start: int


@dataclass
class _Block:
    kind: str
    names: list[str]  # its own, then its parents'
    start: int
    close: int = 0
    states: list[str] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)
    results: list[tuple[int, int]] = field(default_factory=list)  # where ours start and end


def read(file: InputFile) -> BeliefNetwork:
    scanner, blocks = _parse(file)
    header, *others = [block for block in blocks if block.kind == "network"] or [_Block("network", [""], 0)]
    if others:
        raise scanner.error("a second network starts here", "Keep one network in a file.", others[0].start)
    variables = [block for block in blocks if block.kind == "variable"]
    states = {block.names[0]: block.states for block in variables}
    tables: dict[str, _Block] = {}
    for block in (block for block in blocks if block.kind == "probability"):
        scanner.node = block.names[0]
        if unknown := [name for name in block.names if name not in states]:
            fix = suggestion(unknown[0], states, "Declare it as a variable.")
            raise scanner.error(f"the table names the unknown variable '{unknown[0]}'", fix, block.start)
        if tables.setdefault(block.names[0], block) is not block:
            raise scanner.error("there is a second table", "Remove one.", block.start)
    notes: list[Note] = []
    drafts = [Draft(_node(scanner, block, tables.get(block.names[0]), states)) for block in variables]
    nodes = assemble(drafts, file.name, notes)
    names = (name for block in blocks for name in block.properties if name != "position")
    notes += foreign_properties("properties", names)
    return BeliefNetwork(header.names[0], nodes, *described(header.properties), tuple(notes))


def write(network: BeliefNetwork) -> Written:
    lines = [f"network {network.name} {{"]
    for name, value in properties_of(network).items():  # here, pgmpy takes either word for a new block
        lines.append(
            "  " + _property(name, value.replace("variable", "%76ariable").replace("probability", "%70robability"))
        )
    lines.append("}")
    for node in network.nodes.values():
        lines += [f"variable {node.id} {{", f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"]
        lines += [f"  property position = ({node.box[0]}, {node.box[1]});"] if node.box else []
        lines += [*(f"  {_property(*item)}" for item in properties_of(node).items()), "}"]
    for node in network.nodes.values():
        lines += _probability(node, network)
    names = {network.name, *network.nodes, *(state for node in network.nodes.values() for state in node.states)}
    return Written("\n".join([*lines, ""]), tuple(shortcomings(network, "BIF", _KEYWORDS & names)))


def annotate(file: InputFile, results: Mapping[str, str]) -> str:
    plain = file._replace(text=strip(file))
    patches: list[Patch] = []
    for block in _parse(plain)[1]:
        if block.kind == "variable" and (line := results.get(block.names[0])):
            patches.append(insertion(plain.text, block.close, _property(RESULTS, encoded(line))))
    text = patched(plain.text, patches)
    require_results(read(file._replace(text=text)), results)
    return text


def strip(file: InputFile) -> str:
    return patched(file.text, (removal(file.text, *span) for block in _parse(file)[1] for span in block.results))


def _parse(file: InputFile) -> tuple[Scanner, list[_Block]]:
    scanner = Scanner(file, C_COMMENT)
    blocks = []
    while not scanner.is_done:
        start = scanner.at
        kind = scanner.expect(_BLOCK, "'network', 'variable' or 'probability'")
        if kind == "probability":
            scanner.expect("(")
            names = _names(scanner.expect(_NAMES, "a variable's name")) or [""]
            scanner.expect(")")
        else:
            names = [" ".join(_names(scanner.take(_NAMES) if kind == "network" else scanner.expect(_NAMES, "a name")))]
        block = _Block(kind, names, start)
        scanner.node = "" if kind == "network" else names[0]
        scanner.expect("{")
        _read_body(scanner, block)
        scanner.take(";")
        scanner.node = ""
        blocks.append(block)
    return scanner, blocks


def _read_body(scanner: Scanner, block: _Block) -> None:
    while True:
        start = block.close = scanner.at
        if block.kind == "probability" and (kind := scanner.take(_ROW_KIND)):
            labels = scanner.expect(_NAMES, "the parents' states") if kind == "(" else ""
            if labels:
                scanner.expect(")")
            cells = _plain(scanner.expect(_NAMES, "numbers")).replace(",", " ").split()
            scanner.expect(";")
            block.rows.append(_Row(kind, labels, cells, start))
        elif found := _KEY_AND_VALUE.match(scanner.take(_PROPERTY)):
            scanner.expect(";")
            block.properties[found[1]] = readable(found[2].strip().strip('"'))
            block.results += [(start, scanner.last_end)] if found[1] == RESULTS else []
        elif block.kind == "variable" and not block.states and scanner.take("type"):
            block.states = _read_states(scanner)
        else:
            scanner.expect("}")
            return


def _read_states(scanner: Scanner) -> list[str]:
    start = scanner.at
    if scanner.take("continuous"):
        raise scanner.error("a continuous variable is not supported", "Give it discrete states.", start)
    scanner.expect("discrete")
    scanner.expect("[")
    count = int(scanner.expect(_COUNT, "the number of states"))
    scanner.expect("]")
    scanner.expect("{")
    states = _names(scanner.expect(_NAMES, "states"), count)
    scanner.expect("}")
    scanner.take(";")
    if len(states) != count:
        raise scanner.error(f"{count} states are declared, but {len(states)} named", "Correct the count.", start)
    return states


def _plain(text: str) -> str:
    return _COMMENT.sub(r" \1", text) if "/" in text else text


def _names(text: str, count: int | None = None) -> list[str]:
    """Names parted by commas or blanks, or by commas alone if that gives the count that is wanted."""
    text = readable(_plain(text))
    names = _NAME.findall(text)
    if len(names) != count and text.count(",") + 1 == count:
        names = text.split(",")
    return [name.strip().strip('"') for name in names]


def _node(scanner: Scanner, variable: _Block, table: _Block | None, states: Mapping[str, list[str]]) -> Node:
    name = scanner.node = variable.names[0]
    if not table:
        raise scanner.error(
            "there is no 'probability' block", "The file may be cut off. If not, add one.", variable.start
        )
    parents = tuple(table.names[1:])
    node = Node(name, tuple(variable.states), parents, NO_TABLE, place=scanner.place(table.start))
    if position := _POSITION.fullmatch(variable.properties.get("position", "")):
        node = replace(node, box=scanner.box(position.groups(), variable.start))
    node = replace(node, table=_table(scanner, node, table, [states[parent] for parent in parents]))
    return with_properties(node, variable.properties)


def _table(scanner: Scanner, node: Node, block: _Block, parents: list[list[str]]) -> Array:
    size, count = len(node.states), math.prod(map(len, parents))
    if not block.rows or not size * count:
        return NO_TABLE
    if any(row.kind == "table" for row in block.rows):
        if len(block.rows) > 1:
            raise scanner.error("there are rows beside a whole table", "Keep one or the other.", block.rows[1].start)
        cells = scanner.numbers(block.rows[0].cells, block.rows[0].start)
        return cells.reshape(size, count).T.ravel() if cells.size == size * count else cells
    scanner.require_small(node, size * count)
    positions = [{state: index for index, state in enumerate(states)} for states in parents]
    rows: dict[int | None, Array] = {}
    for row in block.rows:
        index = None if row.kind == "default" else _row_index(scanner, node, row, positions)
        if index in rows:
            raise scanner.error("this row is given twice", "Remove one, or correct its labels.", row.start)
        if len(row.cells) != size:
            problem = f"this row has {len(row.cells)} numbers, but needs {size}"
            raise scanner.error(problem, "Give one for each state.", row.start)
        rows[index] = scanner.numbers(row.cells, row.start)
    default = rows.pop(None, None)
    if default is not None or len(rows) == count:
        table = np.tile(np.zeros(size) if default is None else default, (count, 1))
        for index, cells in rows.items():
            table[index] = cells
        return table.ravel()
    if function := block.properties.get("function"):
        problem = f"some rows are left to the function '{function}', which BIF does not define"
        raise scanner.error(problem, "Save the network with full tables.", block.start)
    missing = next(labels for index, labels in enumerate(product(*parents)) if index not in rows)
    raise scanner.error(f"the row for ({', '.join(missing)}) is missing", "Add it, or a 'default' row.", block.start)


def _row_index(scanner: Scanner, node: Node, row: _Row, positions: list[dict[str, int]]) -> int:
    labels = _names(row.labels, len(positions))
    if len(labels) != len(positions):
        problem = f"this row has {len(labels)} labels, but needs {len(positions)}"
        raise scanner.error(problem, "Give one state for each parent.", row.start)
    index = 0
    for parent, label, states in zip(node.parents, labels, positions, strict=True):
        if label not in states:
            raise scanner.error(f"'{label}' is not a state of '{parent}'", f"Use one of {listing(states)}.", row.start)
        index = index * len(states) + states[label]
    return index


def _property(name: str, value: str) -> str:
    return f'property {name} = "{value}";'


def _probability(node: Node, network: BeliefNetwork) -> Iterator[str]:
    yield f"probability ( {' | '.join(filter(None, [node.id, ', '.join(node.parents)]))} ) {{"
    labels = product(*(network.nodes[parent].states for parent in node.parents))
    for label, row in zip(labels, node.table.tolist(), strict=True):
        opening = f"({', '.join(label)})" if label else "table"
        yield f"  {opening} {', '.join(map(repr, row))};"
    yield "}"
