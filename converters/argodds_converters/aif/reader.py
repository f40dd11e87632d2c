"""A graph and its block to a Map: who is who, and which keys belong to which statement or link."""

from dataclasses import dataclass, field
from functools import cached_property

from argodds_converters.aif.arrows import Arrow, find_arrows
from argodds_converters.aif.block import Block
from argodds_converters.aif.graph import DEFAULT_SCHEMES, Dialect, Graph
from argodds_converters.aif.idle import idle_defaults, misplaced
from argodds_converters.aif.json_text import JsonFile, JsonObject, depth_limited
from argodds_converters.aif.leftovers import left_behind
from argodds_converters.aif.records import restore
from argodds_converters.aif.renumbering import followed
from argodds_converters.documents import InputFile
from argodds_converters.keys import STATEMENT_KEYS, Stated, StatedKeys, merge_keys, typed_keys
from argodds_converters.names import UniqueNames, shortened
from argodds_schemas.keys import LinkKeys, StatementKeys, label
from argodds_schemas.maps import MAX_STATEMENTS, Link, Map, Statement, Structure
from argodds_schemas.problems import LimitError, MeaningError, Note

_LONGEST_QUOTED_ID = 120  # of a link, within the id of its undercut
_DEFAULT_LABELS = {kind: label(name) for kind, name in DEFAULT_SCHEMES.items()}


@dataclass(eq=False)
class AifSource:
    """The file behind a map, and the id under which its block speaks of each statement and link."""

    file: InputFile
    dialect: Dialect
    root: JsonObject  # without its values, which would double the memory that a map needs
    as_saved: InputFile  # the same as `file`, unless the ids in its block had to be brought up to date
    statement_ids: dict[str, str] = field(default_factory=dict)
    link_ids: dict[str, str] = field(default_factory=dict)
    rephrases: set[str] = field(default_factory=set)  # link ids
    used: dict[str, StatedKeys] = field(default_factory=dict)  # the entries of the block that the map took
    idle: dict[str, StatedKeys] = field(default_factory=dict)  # the keys in those that serve no link
    unused: list[str] = field(default_factory=list)
    weightless: list[str] = field(default_factory=list)  # RA, CA and MA nodes
    as_read: Map = field(default_factory=lambda: Map({}, {}))
    format: str = "aif"

    @cached_property
    def left_behind(self) -> tuple[Note, ...]:
        """What a conversion to another format does not carry."""
        return left_behind(Graph(JsonFile(self.file), []), self.unused, self.weightless)


@depth_limited()
def read(file: InputFile) -> Map:
    return _Reader(file).map()


class _Reader:
    def __init__(self, file: InputFile):
        self._notes: list[Note] = []
        graph, as_saved = Graph(JsonFile(file), self._notes), file
        text, edits = followed(graph)
        if text is not file.text:
            file, self._notes = file._replace(text=text), []
            graph = Graph(JsonFile(file), self._notes)
        self._graph = graph
        self._notes += edits
        self._block = Block(graph.file, graph.root, self._notes)
        self._restored = restore(graph, self._block.records, self._notes)
        root = graph.root._replace(members=[each._replace(value=None) for each in graph.root.members])
        self._source = AifSource(file, graph.dialect, root, as_saved)
        self._defaults = self._block.settings.defaults
        self._by_scheme = {label(name): each for name, each in self._defaults.schemes.items()}
        self._statements: dict[str, Statement] = {}
        self._shared: dict[str, StatedKeys] = {}  # link keys that stand on a statement, for its outgoing links
        self._served: set[str] = set()
        self._link_ids: dict[Arrow, str] = {}
        self._argument_of = {step: node for node, each in self._restored.statements.items() for step in each.steps}

    def map(self) -> Map:
        self._read_statements()
        restored = self._restored
        recorded = [arrow for arrow in restored.arrows.values() if arrow]
        found = find_arrows(self._graph, restored.arrows, self._has_weight)
        self._name_links(recorded, found)
        order = {node: position for position, node in enumerate(restored.links)}
        recorded.sort(key=lambda arrow: order[arrow.address])
        found.sort(key=lambda arrow: self._graph.nodes[arrow.nodes[0]].start)
        links = {link.id: link for link in map(self._link, recorded + found)}
        structures = {
            each.key: Structure(self._keys_of(each.premises), tuple(restored.links[step].id for step in each.steps))
            for each in restored.statements.values()
            if each.steps
        }
        self._note_unused_keys()
        read = {node for arrow in found for node in arrow.nodes} | restored.arrows.keys()
        nodes = self._graph.nodes
        self._source.weightless = [n for n, node in nodes.items() if node.type in DEFAULT_SCHEMES and n not in read]
        statements = {statement.key: statement for statement in self._statements.values()}
        self._source.as_read = Map(statements, links, structures, self._block.settings)
        self._notes += misplaced(self._graph)
        if self._block.default_places:
            self._notes += idle_defaults(self._graph, self._source.as_read, self._block.default_places)
        return Map(statements, links, structures, self._block.settings, tuple(self._notes), self._source)

    def _read_statements(self) -> None:
        graph, records = self._graph, self._restored.statements
        keys, names = UniqueNames(), UniqueNames()
        key_of = {node: keys.claim(record.key) for node, record in records.items()}
        key_of |= {n: keys.claim(n) for n, node in graph.nodes.items() if node.type == "I" and n not in records}
        if len(key_of) > MAX_STATEMENTS:
            raise LimitError(f"{graph.file.file.name}: has more than {MAX_STATEMENTS:,} propositions", fix="Split it.")
        for node, key in key_of.items():
            record = records.get(node)
            if record and record.steps:
                text, place = record.text or "", graph.place(record.steps[-1])
            else:
                text, place = (
                    record.text if record and record.text is not None else graph.nodes[node].text,
                    graph.place(node),
                )
            name = record.name or key if record else shortened(" ".join(text.split())) or key
            if not record and name != key and name in key_of:  # a name must not pass for another statement's id
                name = f"{name} ({key})"
            own = self._statement_keys(node, key_of) if node in self._block.keys else {}
            tags = record.tags if record else ()
            self._statements[node] = Statement(
                key, names.claim(name), text, *typed_keys(StatementKeys, own), tags, place
            )
            self._source.statement_ids[key] = node

    def _statement_keys(self, node: str, key_of: dict[str, str]) -> StatedKeys:
        stated = self._take(node)
        own = {key: each for key, each in stated.items() if key in STATEMENT_KEYS}
        if shared := {key: each for key, each in stated.items() if key not in own}:
            self._shared[node] = _as_link_keys(shared)
        if given := own.get("given"):
            for parent in (each for each in given.value if each not in key_of):
                fix = "List the ids of I nodes. If a node is gone, take it out of the table too."
                raise MeaningError(f"'given' names {parent}, which is no proposition's id", given.origin.place, fix)
            own["given"] = Stated(tuple(key_of[parent] for parent in given.value), given.origin)
        return own

    def _take(self, entry: str) -> StatedKeys:
        return self._source.used.setdefault(entry, self._block.keys[entry])

    def _keys_of(self, nodes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([self._statements[node].key for node in nodes])

    def _has_weight(self, rephrase: str) -> bool:
        if not self._block.keys and not self._by_scheme:
            return self._defaults.rephrase is not None
        entries = (rephrase, *(f"{rephrase}>{end}" for end in self._graph.outputs.get(rephrase, ())))
        return any(map(self._block.keys.get, entries)) or self._rephrase_strength(self._schemes([rephrase])) is not None

    def _rephrase_strength(self, schemes: tuple[str, ...]) -> float | None:
        refined = (self._by_scheme[name].rephrase for name in map(label, schemes) if name in self._by_scheme)
        return next(filter(None, refined), self._defaults.rephrase)

    def _schemes(self, nodes: list[str]) -> tuple[str, ...]:
        """A name such as Default Inference is no scheme, unless the defaults speak of it."""
        names: dict[str, str] = {}
        for node in map(self._graph.nodes.__getitem__, nodes):
            name = node.scheme
            if (bare := label(name)) in self._by_scheme or bare != _DEFAULT_LABELS[node.type]:
                names.setdefault(bare, name)
        return tuple(names.values())

    def _name_links(self, recorded: list[Arrow], found: list[Arrow]) -> None:
        """A rephrase has an arrow of its own, so that no other link's id depends on whether it has weight."""
        ids = UniqueNames()
        self._link_ids = {arrow: ids.claim(self._restored.links[arrow.address].id) for arrow in recorded}
        for arrow in found:
            more = len(arrow.premises) - 1
            start = self._statements[arrow.premises[0]].name + (f" (+{more})" if more else "")
            if isinstance(arrow.target, str):
                end = ("~>" if self._is_rephrase(arrow) else "->") + self._statements[arrow.target].name
            else:
                target = self._link_ids[arrow.target]
                end = "_>" + (target if len(target) <= _LONGEST_QUOTED_ID else f"node {arrow.target.address}")
            self._link_ids[arrow] = ids.claim(start + end)

    def _is_rephrase(self, arrow: Arrow) -> bool:
        return self._graph.nodes[arrow.nodes[0]].type == "MA"

    def _link(self, arrow: Arrow) -> Link:
        link_id, record = self._link_ids[arrow], self._restored.links.get(arrow.address)
        self._source.link_ids[link_id] = arrow.address
        is_rephrase = self._is_rephrase(arrow)
        if record:
            schemes = record.schemes
        else:
            schemes = self._schemes([n for n in arrow.nodes if is_rephrase or self._graph.nodes[n].type != "MA"])
        owner, stated = self._link_keys(arrow, link_id) if self._block.keys else (link_id, {})
        keys, origins = typed_keys(LinkKeys, stated)
        if is_rephrase:
            self._source.rephrases.add(link_id)
            if not stated.keys() & {"strength", "likelihood", "reliability", "power", "chance"}:
                keys = keys.model_copy(update={"strength": self._rephrase_strength(schemes)})
        target, argument = arrow.target, self._argument_of.get(arrow.address)
        return Link(
            link_id,
            arrow.type,
            self._keys_of(arrow.premises),
            self._statements[target].key if isinstance(target, str) else self._link_ids[target],
            keys,
            origins,
            owner,
            at_link=isinstance(target, Arrow),
            strict=bool(record and record.strict),
            argument=self._statements[argument].key if argument else None,
            schemes=schemes,
            tags=record.tags if record else (),
            place=self._graph.place(arrow.nodes[0]),
        )

    def _link_keys(self, arrow: Arrow, link_id: str) -> tuple[str, StatedKeys]:
        """The keys that serve a link, and the name of their owner."""
        own: StatedKeys = {}
        is_singled_out = arrow.address != arrow.nodes[0] and arrow.address in self._block.keys
        for entry in [arrow.address] if is_singled_out else arrow.nodes:
            if entry in self._block.keys:
                merge_keys(own, _as_link_keys(self._take(entry)))
        for key in (key for key in own if key in STATEMENT_KEYS):
            fix = "Put it on an I node. A link has a 'strength', and a chance that it 'holds'."
            raise MeaningError(f"'{key}' has no effect on the link '{link_id}'", own[key].origin.place, fix)
        record, argument = self._restored.links.get(arrow.address), self._argument_of.get(arrow.address)
        sole_premise = None if argument or arrow.premises[1:] else arrow.premises[0]
        for node in () if own else (record and record.owner, argument, sole_premise):
            if node and node in self._shared and self._serves(node, arrow):
                self._served.add(node)
                return self._statements[node].name, self._shared[node]
        return link_id, own

    def _serves(self, node: str, arrow: Arrow) -> bool:
        """Whether the link keys on a statement can apply to one of its links."""
        if arrow.type == "contradiction" or self._is_rephrase(arrow):
            return False
        target = arrow.target
        record = self._restored.statements.get(target) if isinstance(target, str) else None
        if arrow.type == "undercut" or isinstance(target, Arrow) or (record and record.steps):
            return self._shared[node].keys() <= {"strength", "holds"}
        given = self._statements[target].keys.given or ()
        return arrow.address in self._argument_of or self._statements[arrow.premises[0]].key not in given

    def _note_unused_keys(self) -> None:
        source = self._source
        was_edited = any(note.kind == "edited" for note in self._notes)  # and so may have lost the links they served
        for node, keys in self._shared.items():
            for key, stated in keys.items() if node not in self._served else ():
                fix = "Put it under the id of an RA or CA node. For the statement's own chance, write 'prior'."
                message = f"'{key}' has no effect: '{self._statements[node].name}' has no link that it can serve"
                if not was_edited:
                    raise MeaningError(message, stated.origin.place, fix)
                self._notes.append(Note("unused-numbers", f"{message}.", stated.origin.place))
                source.idle.setdefault(node, {})[key] = stated
        for entry, keys in self._block.keys.items():
            if keys and entry not in source.used:
                why = "it has no weight" if entry in self._graph.nodes else "the graph has no such node"
                message = f"the numbers for node {entry} have no effect: {why}. They stay in the file."
                self._notes.append(Note("unused-numbers", message, self._block.places[entry]))
                source.unused.append(entry)


def _as_link_keys(stated: StatedKeys) -> StatedKeys:
    """vargdown says `inference` for `holds`."""
    keys: StatedKeys = {}
    for key, each in stated.items():
        merge_keys(keys, {"holds" if key == "inference" else key: each})
    return keys
