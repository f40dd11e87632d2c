"""What a graph that we drew cannot say, and how much of it still holds after someone has edited that graph.

This is stored data: the member `map` of the block. Everything in it refers to nodes by their ids. An argument with a
premise-conclusion structure has no node, so it has an id of its own, and is drawn as its steps.
"""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from argodds_converters.aif.arrows import Arrow
from argodds_converters.aif.graph import DEFAULT_SCHEMES, Graph, Node
from argodds_converters.aif.json_text import Member
from argodds_schemas.maps import LinkType
from argodds_schemas.problems import Note, ReadError


class _Record(BaseModel):
    model_config = ConfigDict(defer_build=True, populate_by_name=True, extra="forbid")


class StatementRecord(_Record):
    node: str
    key: str
    name: str | None = None  # if it is not the key
    text: str | None = None  # if no node shows it: an argument's, or an empty one
    checksum: int | None = None  # of the node's text
    tags: tuple[str, ...] = ()
    premises: tuple[str, ...] = ()  # of an argument, or of the `table_node`
    steps: tuple[str, ...] = ()
    table_node: str | None = None  # an RA that only shows what its table is given


class LinkRecord(_Record):
    node: str
    id: str
    type: LinkType
    inputs: tuple[str, ...] = Field(alias="from", min_length=1)
    outputs: tuple[str, ...] = Field(alias="to", min_length=1)
    target: str | None = None  # the statement or argument that it is aimed at, if its edges lead elsewhere
    twin: str | None = None  # the CA that runs the other way in a contradiction
    owner: str | None = None  # the statement or argument whose keys serve it
    strict: bool = False
    schemes: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def node_type(self) -> str:
        return "RA" if self.type == "support" else "CA"

    @property
    def label(self) -> str:
        return " ".join(", ".join(self.schemes).split()) or DEFAULT_SCHEMES[self.node_type]


class Records(_Record):
    statements: tuple[StatementRecord, ...] = ()
    links: tuple[LinkRecord, ...] = ()


class Restored(NamedTuple):
    """The records that still hold, by node id."""

    statements: dict[str, StatementRecord]
    links: dict[str, LinkRecord]
    arrows: dict[str, Arrow | None]  # None for a node that is only a picture


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def read_records(graph: Graph, member: Member) -> Records:
    place = graph.file.place(member.start)
    fix = "Restore it, or remove 'map' to read the graph as plain AIF."
    try:
        records = Records.model_validate(member.value)
    except ValidationError as error:
        where = ".".join(map(str, ("map", *error.errors()[0]["loc"])))
        raise ReadError(f"'{where}' is damaged", place, fix) from None
    nodes = [each.node for each in records.statements] + [each.node for each in records.links]
    steps = [step for each in records.statements for step in each.steps]
    for names in (nodes, steps, [each.key for each in records.statements], [each.id for each in records.links]):
        if len(set(names)) < len(names):
            raise ReadError("'map' is damaged: two of its entries have one id", place, fix)
    return records


def restore(graph: Graph, member: Member | None, notes: list[Note]) -> Restored:
    if member is None:
        return Restored({}, {}, {})
    place = graph.file.place(member.start)
    restorer = _Restorer(graph, read_records(graph, member))
    notes += (
        Note("edited", text, graph.place(node) if node in graph.nodes else place) for node, text in restorer.edits
    )
    return Restored(restorer.statements, restorer.links, restorer.arrows)


class _Restorer:
    def __init__(self, graph: Graph, records: Records):
        self._graph = graph
        self.edits: list[tuple[str, str]] = []
        self.statements = {each.node: each for each in records.statements if self._has_statement(each)}
        self.links = {each.node: each for each in records.links if self._has_link(each)}
        self._rewire_structures()
        self.arrows: dict[str, Arrow | None] = {}
        self._add_arrows()
        self._add_pictures()
        recorded = {each.node for each in records.statements} | {each.node for each in records.links}
        recorded |= {each.twin or "" for each in records.links} | {each.table_node or "" for each in records.statements}
        for node_id, node in graph.nodes.items():
            if node_id not in recorded and (node.type == "I" or node.type in DEFAULT_SCHEMES):
                self.edits.append((node_id, f"the {node.type} node {node_id} is new, and is read as plain AIF."))

    def _type(self, node: str | None) -> str | None:
        return self._graph.nodes[node].type if node in self._graph.nodes else None

    def _ends(self, node: str) -> tuple[tuple[str, ...], set[str]]:
        graph = self._graph
        inputs = (each for each in graph.inputs.get(node, ()) if self._type(each) in ("I", "L"))
        return tuple(dict.fromkeys(inputs)), set(graph.outputs.get(node, ()))

    def _has_statement(self, record: StatementRecord) -> bool:
        if record.steps:
            return record.node not in self._graph.nodes
        if self._type(record.node) != "I":
            self.edits.append((record.node, f"the node of '{record.name or record.key}' is gone, and so is it."))
            return False
        if record.checksum != checksum(self._graph.nodes[record.node].text):
            self.edits.append((record.node, f"the text of '{record.name or record.key}' was edited in the graph."))
            record.text = None
        return True

    def _has_link(self, record: LinkRecord) -> bool:
        node = record.node
        if node not in self._graph.nodes:
            self.edits.append((node, f"the node of the link '{record.id}' is gone, and so is it."))
            return False
        inputs, outputs = self._ends(node)
        is_same = set(inputs) == set(record.inputs)
        can_change = bool(inputs) and record.type != "contradiction" and record.target is None
        twin = record.twin
        if not (
            self._type(node) == record.node_type
            and outputs == set(record.outputs)
            and (is_same or can_change)
            and all(self._type(each) == "I" for each in inputs)
            and (twin is None or (self._type(twin) == "CA" and self._ends(twin) == (record.outputs, set(inputs))))
        ):
            return self._give_up(record)
        if not is_same:
            self.edits.append((node, f"the premises of the link '{record.id}' were edited in the graph."))
            record.inputs = inputs
        if (scheme := self._graph.nodes[node].scheme) != Node(record.node_type, {"text": record.label}, 0).scheme:
            self.edits.append((node, f"the scheme of the link '{record.id}' was edited in the graph."))
            record.schemes = () if scheme == DEFAULT_SCHEMES[record.node_type] else (scheme,)
        return True

    def _give_up(self, record: LinkRecord) -> bool:
        self.edits.append((record.node, f"the link '{record.id}' was edited in the graph, and is read as plain AIF."))
        return False

    def _rewire_structures(self) -> None:
        """An argument keeps the steps that are left, as long as the last is among them."""
        links, edited = self.links, {node for node, _ in self.edits}
        for record in [each for each in self.statements.values() if each.steps]:
            steps = [
                links[step]
                for step in record.steps
                if step in links and links[step].type == "support" and links[step].target is None
                if self._type(links[step].outputs[0]) == "I"
            ]
            concluded = {step.outputs[0] for step in steps}
            kept = [each for each in record.premises if self._type(each) == "I"]
            used = [each for step in steps for each in step.inputs if each not in concluded]
            if steps and not edited.isdisjoint(record.steps):
                kept = used or list(steps[0].inputs)
            if not kept or not steps or steps[-1].node != record.steps[-1]:
                self.edits.append((record.node, f"{record.key} has lost its last step, and is no longer an argument."))
                del self.statements[record.node]
            else:
                record.premises, record.steps = tuple(dict.fromkeys(kept)), tuple(step.node for step in steps)

    def _add_arrows(self) -> None:
        """A link holds only if what it is aimed at does, so those that are aimed at links wait for them."""
        waiting: dict[str, list[LinkRecord]] = {}
        ready: list[tuple[LinkRecord, str | Arrow]] = []
        for record in self.links.values():
            target = record.target or record.outputs[0]
            if target in self.statements or self._type(target) == "I":
                ready.append((record, target))
            elif record.type in ("undercut", "attack"):
                waiting.setdefault(target, []).append(record)
        for record, aim in ready:
            arrow = self.arrows[record.node] = Arrow([record.node], record.type, record.inputs, aim, record.node)
            ready += ((each, arrow) for each in waiting.pop(record.node, ()))
        self.links = {node: each for node, each in self.links.items() if node in self.arrows or self._give_up(each)}

    def _add_pictures(self) -> None:
        for node in self._pictures():
            self.arrows.setdefault(node, None)

    def _pictures(self) -> Iterator[str]:
        yield from (each.twin for each in self.links.values() if each.twin)
        for record in self.statements.values():
            node = record.table_node
            if node and self._type(node) == "RA":
                inputs, outputs = self._ends(node)
                if (set(inputs), outputs) == (set(record.premises), {record.node}):
                    yield node
                    continue
            if node:
                message = f"the arrows into '{record.key}' were edited in the graph, but its table is as it was."
                self.edits.append((node, f"{message} Change its 'given' and 'table' to match."))
