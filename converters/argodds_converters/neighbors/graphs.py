"""A graph of propositions and schemes to a Map. It is handed to the AIF reader, for the same meaning and repairs."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from argodds_converters import aif
from argodds_converters.aif.graph import as_id
from argodds_converters.aif.json_text import JsonFile, JsonObject, item_starts, object_at, whole_characters
from argodds_converters.documents import InputFile
from argodds_converters.neighbors.read_only import ReadOnlySource
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError, Note, Place, ReadError, listing


@dataclass
class Graph:
    """Nodes have AIF's types: I for a proposition, and RA, CA or MA for a support, a conflict or a rephrase."""

    format: str
    file_name: str
    _nodes: list[tuple[dict[str, str], Place]] = field(default_factory=list)
    _edges: list[tuple[dict[str, str], Place]] = field(default_factory=list)

    def add_node(self, node_id: str, kind: str, text: str, place: Place) -> None:
        """The text of a scheme node is its scheme's name, if it has one."""
        self._nodes.append(({"nodeID": node_id, "type": kind, "text": text}, place))

    def add_edge(self, source: str, target: str, place: Place) -> None:
        self._edges.append(({"fromID": source, "toID": target}, place))

    def map(self, title: str = "", unread: Iterable[str] = ()) -> Map:
        """`unread` names what else the file holds."""
        # Each node and edge has a line of its own, by which its place is found again.
        nodes, edges = (",\n".join(json.dumps(each) for each, _ in part) for part in (self._nodes, self._edges))
        places = {line: place for line, (_, place) in enumerate(self._nodes, 2)}
        places |= {line: place for line, (_, place) in enumerate(self._edges, 3 + max(len(self._nodes), 1))}

        def moved(place: Place | None) -> Place | None:
            return places.get(place.line) if place else None

        try:
            read = aif.read(InputFile(f'{{"nodes": [\n{nodes}\n], "edges": [\n{edges}\n]}}', self.file_name))
        except ArgoddsError as error:
            raise type(error)(error.message, moved(error.place), error.fix) from None
        left_behind = list(getattr(read.source, "left_behind", ()))
        if names := list(dict.fromkeys(map(whole_characters, unread))):
            left_behind.append(Note("not-carried", f"left behind: the file's {listing(names)}."))
        return Map(
            {key: each._replace(place=moved(each.place)) for key, each in read.statements.items()},
            {key: each._replace(place=moved(each.place)) for key, each in read.links.items()},
            notes=tuple(replace(note, place=moved(note.place)) for note in read.notes),
            source=ReadOnlySource(self.format, self.file_name, whole_characters(title), tuple(left_behind)),
        )


@dataclass(frozen=True)
class Item:
    """A node or an edge in a JSON file."""

    key: str  # empty in a list
    fields: dict[str, Any]
    place: Place

    def id_at(self, name: str) -> str:
        found = as_id(self.fields.get(name))
        if found is None:
            raise ReadError(f"this has no '{name}'", self.place, f'Give it an id: "{name}": "a1".')
        return found

    def text_in(self, fields: object, name: str) -> str:
        text = fields.get(name) if isinstance(fields, dict) else fields
        if isinstance(text, dict | list):
            raise ReadError(f"this node's '{name}' is not text", self.place, "Write a string.")
        return "" if text is None else str(text)


def items(file: JsonFile, root: JsonObject, name: str) -> Iterator[Item]:
    """The objects in a top-level list or object, which may be absent if it is empty."""
    member = root.find(name)
    if not member or member.value is None:
        return
    if isinstance(member.value, dict):
        found = [(each.key, each.value, each.start) for each in object_at(file.text, member.value_start).members]
    elif isinstance(member.value, list):
        starts = item_starts(file.text, member.value_start)
        found = [("", value, start) for value, start in zip(member.value, starts, strict=True)]
    else:
        found = [("", None, member.start)]
    for key, fields, start in found:
        if not isinstance(fields, dict):
            raise ReadError(f"'{name}' holds something that is no object", file.place(start), "Remove it.")
        yield Item(whole_characters(key), fields, file.place_within(start))


def other_keys(fields: object, *read: str) -> list[str]:
    """The keys that hold something and are not read."""
    return [key for key, value in fields.items() if value and key not in read] if isinstance(fields, dict) else []
