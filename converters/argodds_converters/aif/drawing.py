"""Any map as a new AIF graph. What the graph cannot say goes into the block, as records."""

from itertools import count
from typing import Any, NamedTuple

from argodds_converters.aif.block import NAME, VERSION, as_entry, as_json
from argodds_converters.aif.graph import DEFAULT_SCHEMES
from argodds_converters.aif.json_text import dumped, whole_characters
from argodds_converters.aif.reader import AifSource
from argodds_converters.aif.records import LinkRecord, Records, StatementRecord, checksum
from argodds_converters.aif.writer import entries, results
from argodds_converters.documents import Written
from argodds_schemas.maps import Link, Map, Statement
from argodds_schemas.problems import Note
from argodds_schemas.results import Analysis

SCHEME_IDS = {DEFAULT_SCHEMES["RA"]: "72", DEFAULT_SCHEMES["CA"]: "71", DEFAULT_SCHEMES["MA"]: "144"}


class Drawing(NamedTuple):
    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]
    block: dict[str, Any]


def as_aifdb(argument_map: Map, analysis: Analysis | None) -> Written:
    nodes, edges, block = draw(argument_map, analysis)
    return Written(as_text({"nodes": nodes, "edges": edges, "locutions": [], NAME: block}), redrawn(argument_map))


def redrawn(argument_map: Map) -> tuple[Note, ...]:
    """What a map that was read from AIF loses by being drawn anew."""
    if not isinstance(argument_map.source, AifSource):
        return ()
    message = "statements or links were changed, so this is a new graph with new node ids."
    return Note("redrawn", message), *argument_map.source.left_behind


def as_text(members: dict[str, Any]) -> str:
    """A new file, with a line for each node, edge and record."""

    def written(value: object, line_start: str, key: str) -> str:
        if not isinstance(value, dict) or not value or key not in ("", "AIF", "OVA", NAME, "map"):
            return dumped(value, 1, line_start)
        inner = f"{line_start}  "
        items = (f"{inner}{dumped(name)}: {written(item, inner, name or ' ')}" for name, item in value.items())
        return f"{{{','.join(items)}{line_start}}}"

    return written(members, "\n", "") + "\n"


def draw(argument_map: Map, analysis: Analysis | None) -> Drawing:
    return _Drawer(argument_map).drawing(analysis)


class _Drawer:
    def __init__(self, argument_map: Map):
        self._map = argument_map
        self._new_ids = map(str, count(1))  # other tools count on from the highest id, so ids are numbers
        structures = argument_map.structures
        self._ids = {
            key: f"<{key.removeprefix('<').removesuffix('>')}>" if key in structures else next(self._new_ids)
            for key in argument_map.statements
        }
        self._link_ids = {link_id: next(self._new_ids) for link_id in argument_map.links}
        self._named = {each.name: self._ids[key] for key, each in argument_map.statements.items()}
        self._outgoing: dict[str, list[str]] = {}
        self._drawn_parents: set[tuple[str, str]] = set()
        for link in argument_map.links.values():
            for premise in link.premises if link.type != "contradiction" else ():
                self._outgoing.setdefault(premise, []).append(self._link_ids[link.id])
                self._drawn_parents.add((premise, link.target))
        self._nodes: list[dict[str, Any]] = []
        self._edges: list[dict[str, Any]] = []

    def drawing(self, analysis: Analysis | None) -> Drawing:
        argument_map = self._map
        statements = {key: self._statement(each) for key, each in argument_map.statements.items()}
        links = tuple(map(self._link, argument_map.links.values()))
        for key, parents in argument_map.table_parents().items():
            self._add_table(statements[key], [each for each in parents if (each, key) not in self._drawn_parents])
        records = Records(statements=tuple(statements.values()), links=links)
        numbers = entries(argument_map, self._ids, self._link_ids)
        block = {
            "version": VERSION,
            "defaults": as_json(argument_map.settings.defaults),
            "nodes": {entry: as_entry(values, {}, {}) for entry, values in numbers.items()},
            "map": records.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        }
        block = {key: value for key, value in block.items() if value or key == "map"}
        if analysis:
            block["computed"] = results(analysis, self._ids, self._link_ids)
        return Drawing(self._nodes, self._edges, block)

    def _statement(self, statement: Statement) -> StatementRecord:
        key, node = statement.key, self._ids[statement.key]
        name = None if statement.name == key else statement.name
        record = StatementRecord(node=node, key=key, name=name, tags=statement.tags)
        if structure := self._map.structures.get(key):
            record.text = statement.text or None
            record.premises = tuple(self._ids[premise] for premise in structure.premises)
            record.steps = tuple(self._link_ids[step] for step in structure.steps)
        else:
            shown = whole_characters(statement.text) or statement.name.removeprefix("<").removesuffix(">")
            record.text, record.checksum = None if statement.text else "", checksum(shown)
            self._nodes.append({"nodeID": node, "text": shown, "type": "I"})
        return record

    def _link(self, link: Link) -> LinkRecord:
        node, outputs = self._link_ids[link.id], self._outputs(link)
        target = None if link.at_link or outputs == (self._ids[link.target],) else self._ids[link.target]
        record = LinkRecord.model_construct(
            node=node,
            id=link.id,
            type=link.type,
            inputs=tuple(self._ids[premise] for premise in link.premises),
            outputs=outputs,
            target=target,
            owner=self._named.get(link.owner) if link.owner != link.id else None,
            strict=link.strict,
            schemes=link.schemes,
            tags=link.tags,
        )
        self._add(node, record.node_type, record.label, record.inputs, outputs)
        if link.type == "contradiction" and target is None and not link.at_link:
            record.twin = next(self._new_ids)
            self._add(record.twin, "CA", record.label, outputs, record.inputs)
        return record

    def _outputs(self, link: Link) -> tuple[str, ...]:
        """The nodes that a link bears on."""
        if link.at_link:
            return (self._link_ids[link.target],)
        if structure := self._map.structures.get(link.target):
            if link.type == "support":
                return tuple(self._ids[premise] for premise in structure.premises)
            return (self._link_ids[structure.steps[-1]],)
        switched = self._outgoing.get(link.target, ()) if link.type == "undercut" else ()
        return tuple(node for node in switched if node != self._link_ids[link.id]) or (self._ids[link.target],)

    def _add_table(self, record: StatementRecord, parents: list[str]) -> None:
        inputs = tuple(dict.fromkeys(self._ids[parent] for parent in parents if parent not in self._map.structures))
        if inputs and not record.steps:
            record.table_node, record.premises = next(self._new_ids), inputs
            self._add(record.table_node, "RA", DEFAULT_SCHEMES["RA"], inputs, (record.node,))

    def _add(self, node: str, kind: str, label: str, inputs: tuple[str, ...], outputs: tuple[str, ...]) -> None:
        scheme = {"scheme": label, "schemeID": SCHEME_IDS[label]} if label in SCHEME_IDS else {"scheme": label}
        self._nodes.append({"nodeID": node, "text": label, "type": kind, **scheme})
        for source, target in [*((each, node) for each in inputs), *((node, each) for each in outputs)]:
            self._edges.append({"edgeID": str(len(self._edges) + 1), "fromID": source, "toID": target})
