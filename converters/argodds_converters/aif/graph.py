"""The nodes and edges of a file, whichever dialect it is in."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

from argodds_converters.aif.json_text import JsonFile, JsonObject, Member, object_at, object_starts, whole_characters
from argodds_schemas.maps import MAX_STATEMENTS
from argodds_schemas.problems import LimitError, Note, Place, ReadError

Dialect = Literal["AIFdb", "xAIF", "OVA2"]

DEFAULT_SCHEMES = {"RA": "Default Inference", "CA": "Default Conflict", "MA": "Default Rephrase"}
DIALOGUE_TYPES = frozenset({"L", "YA", "TA"})
_KNOWN_TYPES = {"I", *DEFAULT_SCHEMES, *DIALOGUE_TYPES}


class Node(NamedTuple):
    type: str
    fields: dict[str, Any]
    start: int

    @property
    def text(self) -> str:
        text = self.fields.get("text")
        return "" if text is None else whole_characters(str(text))

    @property
    def scheme(self) -> str:
        """The name of an RA's, CA's or MA's scheme. Ids are passed over, since projects number schemes differently."""
        named = self.fields.get("scheme")
        for written in (whole_characters(named) if isinstance(named, str) else "", self.text):
            name = " ".join(written.split())
            if name and not name.isdigit() and name.upper() != self.type:
                return name
        return DEFAULT_SCHEMES[self.type]


class Graph:
    def __init__(self, file: JsonFile, notes: list[Note]):
        self.file, self.root = file, file.root()
        self._notes = notes
        self.holder = self._holder()  # the object that has the lists
        self.dialect: Dialect = "xAIF" if self.holder is not self.root else "AIFdb"
        self.nodes: dict[str, Node] = {}
        self.inputs: dict[str, list[str]] = {}
        self.outputs: dict[str, list[str]] = {}
        self._read_nodes()
        self._read_edges()

    def place(self, node: str) -> Place:
        return self.file.place_within(self.nodes[node].start)

    def note(self, kind: str, message: str, node: str) -> None:
        self._notes.append(Note(kind, message, self.place(node)))

    def _holder(self) -> JsonObject:
        wrapper = self.root.find("aif")
        if wrapper and isinstance(wrapper.value, dict):
            inner = object_at(self.file.text, wrapper.value_start)
            if inner.find("nodes"):
                return inner
        if not self.root.find("nodes"):
            fix = "AIF has the lists 'nodes' and 'edges', at the top or under 'AIF'."
            raise ReadError("this is not an AIF map: it has no nodes", self.file.place_within(self.root.start), fix)
        return self.root

    def _list(self, key: str) -> Member | None:
        member = self.holder.find(key)
        if member and (first := next(each for each in self.holder.members if each.key.lower() == key)) is not member:
            places = [self.file.place(each.start) for each in (member, first)]
            raise ReadError(f"'{key}' is given twice", places[0], "Join the two lists.", places)
        if member and not isinstance(member.value, list | None):
            fix = f'In AIF it is a list of objects: "{key}": [{{...}}, {{...}}].'
            raise ReadError(f"'{key}' is not a list", self.file.place(member.start), fix)
        return member if member and member.value else None

    def _read_nodes(self) -> None:
        member = self._list("nodes")
        if not member:
            return
        if len(member.value) > 10 * MAX_STATEMENTS:
            raise LimitError(f"{self.file.file.name}: has more than {10 * MAX_STATEMENTS:,} nodes", fix="Split it.")
        first = member.value[0]
        if self.dialect == "AIFdb" and isinstance(first, dict) and "nodeID" not in first and "id" in first:
            self.dialect = "OVA2"
        id_key = "id" if self.dialect == "OVA2" else "nodeID"
        repeats: dict[str, int] = {}
        for fields, start in zip(member.value, object_starts(self.file.text, member), strict=True):
            node_id = as_id(fields.get(id_key)) if isinstance(fields, dict) else None
            if node_id is None or not isinstance(kind := fields.get("type"), str):
                message = f"this node has no '{id_key if node_id is None else 'type'}'"
                fix = f'Write a node as {{"{id_key}": "1", "type": "I", "text": "..."}}.'
                raise ReadError(message, self.file.place_within(start), fix)
            if isinstance(fields.get("text"), dict | list):
                raise ReadError("this node's 'text' is not text", self.file.place_within(start), "Write a string.")
            node = Node(kind if kind in _KNOWN_TYPES else whole_characters(kind.strip().upper()), fields, start)
            if (known := self.nodes.setdefault(node_id, node)) is not node:
                if (known.type, known.text) == (node.type, node.text):
                    repeats.setdefault(node_id, start)
                else:
                    message = f"two different nodes have the id {node_id}. They are read as one, the first."
                    self._notes.append(Note("merged", message, self.file.place_within(start)))
        if repeats:
            message = f"nodes with one id are read as one: {some(list(repeats))}."
            self._notes.append(Note("merged", message, self.file.place_within(next(iter(repeats.values())))))
        self._check_types()

    def _check_types(self) -> None:
        unknown: dict[str, list[str]] = {}
        for node_id, node in self.nodes.items():
            if node.type not in _KNOWN_TYPES:
                unknown.setdefault(node.type, []).append(node_id)
        if self.dialect == "OVA2" and sum(map(len, unknown.values())) == len(self.nodes):
            message = "this is not an AIF map: no node has one of AIF's types"
            raise ReadError(message, self.place(next(iter(self.nodes))), "Give each node the type I, RA, CA or MA.")
        if blank := [n for n, node in self.nodes.items() if node.type == "I" and node.fields.get("text") is None]:
            self.note("no-text", f"these propositions have no 'text', and go by their ids: {some(blank)}.", blank[0])
        for kind, ids in unknown.items():
            self.note("no-weight", f"nodes of the type '{kind}' have no weight: {some(ids)}.", ids[0])

    def edges(self) -> Iterator[tuple[str, str]]:
        """The ends of each edge as they are written, also of those that lead nowhere."""
        member = self._list("edges")
        for index, edge in enumerate(member.value if member else ()):
            source = target = None
            if isinstance(edge, dict):
                source = as_id(edge["fromID"]) if "fromID" in edge else _copied_id(edge.get("from"))
                target = as_id(edge["toID"]) if "toID" in edge else _copied_id(edge.get("to"))
            if source is None or target is None:
                fix = 'Write an edge as {"edgeID": "1", "fromID": "2", "toID": "3"}.'
                raise ReadError(f"this edge has no '{'toID' if source else 'fromID'}'", self._edge_place(index), fix)
            yield source, target

    def _read_edges(self) -> None:
        nodes = self.nodes
        if not self.holder.find("edges") and len(nodes) > 1:
            self.note("no-weight", "the file has no 'edges', so no node bears on another.", next(iter(nodes)))
        for index, (source, target) in enumerate(self.edges()):
            if source not in nodes or target not in nodes:
                why = f"there is no node {target if source in nodes else source}"
            elif nodes[source].type == "I" == nodes[target].type:
                why = "it joins two propositions with no RA or CA between them"
            else:
                self.outputs.setdefault(source, []).append(target)
                self.inputs.setdefault(target, []).append(source)
                continue
            message = f"the edge from {source} to {target} has no weight: {why}."
            self._notes.append(Note("no-weight", message, self._edge_place(index)))

    def _edge_place(self, index: int) -> Place:
        return self.file.place_within(self._edge_starts[index])

    @cached_property
    def _edge_starts(self) -> list[int]:
        member = self._list("edges")
        return object_starts(self.file.text, member) if member else []


def as_id(value: object) -> str | None:
    """Files mix 12 and "12" for one node, and a table library may have made it 12.0."""
    if type(value) is str:
        return value if value.isascii() else whole_characters(value)
    return str(int(value)) if type(value) is int or (type(value) is float and value.is_integer()) else None


def some(ids: list[str], most: int = 5) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most} more" if len(ids) > most else "")


def _copied_id(end: object) -> str | None:
    """In OVA2, each end of an edge is a whole copy of its node."""
    return as_id(end.get("id") if isinstance(end, dict) else end)
