"""What every reader does last: check the nodes that it found, and keep those whose beliefs are well defined."""

import graphlib
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from argodds_schemas.belief_networks import Node
from argodds_schemas.maps import MAX_STATEMENTS
from argodds_schemas.network import Array
from argodds_schemas.problems import LimitError, Note, ReadError, listing, suggestion
from argodds_schemas.tables import ROUNDING, UNNOTICED, Table

FIELD_PREFIX = "argodds_"  # of the name of each of `fields` in a file
RESULTS_MARK = "[argodds] "  # opens the last paragraph of a comment, which holds `results`
NO_TABLE = np.empty(0)
MAX_TABLE_CELLS = 2**24  # for a table that a file does not spell out


class Draft(NamedTuple):
    """A node as a file has it. Its table is flat, or NO_TABLE. A row of NaN is one that the file marks as unknown."""

    node: Node
    kind: Literal["chance", "decision", "utility", "constant"] = "chance"


def assemble(drafts: Sequence[Draft], file_name: str, notes: list[Note]) -> dict[str, Node]:
    """The chance nodes in order, with checked tables. Whatever is left out or mended gets a note."""
    if len(drafts) > MAX_STATEMENTS:
        raise LimitError(f"{file_name}: passes the limit of {MAX_STATEMENTS:,} nodes")
    by_id: dict[str, Draft] = {}
    for draft in drafts:
        if by_id.setdefault(draft.node.id, draft) is not draft:
            first = by_id[draft.node.id].node.place
            raise ReadError(f"there are two nodes named '{draft.node.id}'", draft.node.place, "Rename one.", [first])

    nodes: dict[str, Node] = {}
    left_out: dict[str, list[Node]] = {}
    made_up = 0  # entries of the tables that are missing
    for node, kind in _in_order(by_id):
        if kind == "decision" and node.finding is not None:
            node, kind = replace(node, parents=(), table=np.full(len(node.states), 1 / len(node.states))), "chance"
            message = f"the decision '{node.id}' is made, so it is read as a node with that finding."
            notes.append(Note("decision", message, node.place))
        if kind == "chance" and all(parent in nodes for parent in node.parents):
            nodes[node.id] = _checked(node, [len(by_id[parent].node.states) for parent in node.parents], notes)
            made_up += nodes[node.id].table.size if node.table is NO_TABLE else 0
            require_small(node, made_up)
        elif kind == "chance" and node.finding is not None:
            message = f"'{node.id}' has a finding but depends on an open decision, so no belief is well defined"
            raise ReadError(message, node.place, "Enter the decision as a finding, or retract this one.")
        else:
            left_out.setdefault(kind, []).append(node)
    for reason, some in left_out.items():
        what = "chance nodes that depend on what is left out" if reason == "chance" else f"{reason} nodes"
        notes.append(
            Note("left-out", f"no beliefs for {what}: {listing((n.id for n in some), len(some))}.", some[0].place)
        )
    if not nodes:
        names = f", only {listing(by_id)}" if by_id else ""
        problem, fix = (
            f"there is no chance node whose belief is well defined{names}",
            "Add one, or enter the decisions.",
        )
        raise ReadError(problem, drafts[0].node.place, fix) if drafts else ReadError(f"{file_name}: {problem}", fix=fix)
    return _with_two_states(nodes, notes)


def _in_order(by_id: dict[str, Draft]) -> list[Draft]:
    """Each node after its parents, in the file's order if that is one such."""
    seen: set[str] = set()
    is_ordered = True
    for node, _ in by_id.values():
        for parent in node.parents:
            if parent not in by_id:
                fix = suggestion(parent, by_id, "Add that node, or remove it from the parents.")
                raise ReadError(f"'{node.id}' has the unknown parent '{parent}'", node.place, fix)
        if len(set(node.parents)) < len(node.parents):
            raise ReadError(f"'{node.id}' has one parent twice", node.place, "List each parent once.")
        is_ordered &= seen.issuperset(node.parents)
        seen.add(node.id)
    if is_ordered:
        return list(by_id.values())
    try:
        order = graphlib.TopologicalSorter({key: draft.node.parents for key, draft in by_id.items()}).static_order()
        return [by_id[key] for key in order]
    except graphlib.CycleError as error:
        cycle = error.args[1]
        message = f"the arcs form a cycle: {' -> '.join(cycle)}"
        raise ReadError(message, by_id[cycle[0]].node.place, "Remove one of these arcs.") from None


def _checked(node: Node, parent_sizes: list[int], notes: list[Note]) -> Node:
    rows, size = math.prod(parent_sizes), len(node.states)
    if not size or len(set(node.states)) < size:
        raise ReadError(f"'{node.id}' needs states, each with a name of its own", node.place, "Name its states.")
    if node.finding is not None and node.finding not in node.states:
        message = f"the finding '{node.finding}' is not a state of '{node.id}'"
        raise ReadError(message, node.place, f"Its states are {listing(node.states)}.")
    if node.table is NO_TABLE:
        require_small(node, rows * size)
        notes.append(
            Note("no-table", f"'{node.id}' has no table, so its states are taken as equally likely.", node.place)
        )
        return replace(node, table=np.full((rows, size), 1 / size))
    if node.table.size != rows * size:
        require_small(node, rows * size - node.table.size)
        message = f"the table of '{node.id}' has {node.table.size:,} entries, but needs {rows * size:,}"
        raise ReadError(
            message, node.place, f"Give it {rows:,} rows of {size}, one for each combination of its parents."
        )
    entries = node.table.reshape(rows, size)
    if not 0 <= entries.min() <= entries.max() < 1e100:  # larger ones could overflow the sum
        entries = _with_even_rows(node, entries, notes)
    table = Table(entries)
    if table.error > ROUNDING:
        raise ReadError(table.worst_row(node.id), node.place, "Make each row add up to 1.")
    if table.error > UNNOTICED:
        notes.append(Note("rounded", f"{table.worst_row(node.id)}. Each row is scaled to add up to 1.", node.place))
    return replace(node, table=table.chances)


def _with_even_rows(node: Node, entries: Array, notes: list[Note]) -> Array:
    unknown = np.isnan(entries).all(axis=1, keepdims=True)
    entries = np.where(unknown, 1 / entries.shape[1], entries)
    if not 0 <= entries.min() <= entries.max() < 1e100:
        raise ReadError(f"the table of '{node.id}' has an entry that is not a probability", node.place, "Correct it.")
    message = f"the table of '{node.id}' has no numbers in {unknown.sum():,} of its rows, which are taken as even."
    notes.append(Note("no-table", message, node.place))
    return entries


def require_small(node: Node, cells: int) -> None:
    """Refuse to expand a table, such as that of a noisy-MAX, past the limit."""
    if cells > MAX_TABLE_CELLS:
        message = f"the table of '{node.id}' passes the limit of {MAX_TABLE_CELLS:,} entries"
        raise LimitError(message, node.place, "Give nodes fewer parents or states.")


def _with_two_states(nodes: dict[str, Node], notes: list[Note]) -> dict[str, Node]:
    """A node with a single state gets an impossible second one, since maps and GeNIe need two."""
    single = {node.id for node in nodes.values() if len(node.states) == 1}
    padded = dict(nodes)
    for node in nodes.values() if single else ():
        require_small(node, node.table.size << len(single.intersection(node.parents)))
        table = node.table.reshape(*(len(nodes[parent].states) for parent in node.parents), -1)
        for axis, parent in enumerate(node.parents):
            table = table.repeat(1 + (parent in single), axis=axis)
        node = replace(node, table=table.reshape(-1, len(node.states)))
        if node.id in single:
            notes.append(
                Note("one-state", f"'{node.id}' has one state, and gets an impossible second one.", node.place)
            )
            table, states = np.pad(node.table, ((0, 0), (0, 1))), (*node.states, f"not_{node.states[0]}")
            node = replace(node, table=table, states=states, state_titles=())
        padded[node.id] = node
    return padded
