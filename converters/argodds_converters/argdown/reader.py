"""A Document to a Map: who is who, and which keys belong to which statement or link."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from argodds_converters.argdown import data
from argodds_converters.argdown.annotations import own_elements
from argodds_converters.argdown.document import Document, Element, Reconstruction
from argodds_converters.argdown.hazards import check_hazards
from argodds_converters.argdown.parser import parse
from argodds_converters.argdown.relations import Node, Relation, find_relations, node_of, premises_of
from argodds_converters.documents import InputFile
from argodds_converters.keys import STATEMENT_KEYS, StatedKeys, merge_keys, read_keys, read_settings, typed_keys
from argodds_converters.names import UniqueNames, shortened
from argodds_schemas.keys import LinkKeys, MapDefaults, Settings, StatementKeys, label
from argodds_schemas.maps import Link, Map, Statement, Structure
from argodds_schemas.problems import MeaningError, Note, Place


@dataclass(eq=False)
class ArgdownSource:
    """The file behind a map, and the elements in it that speak of each statement and link."""

    document: Document
    statement_lines: dict[str, list[Element]] = field(default_factory=dict)
    link_lines: dict[str, list[Element]] = field(default_factory=dict)
    format: str = "argdown"


def read(file: InputFile) -> Map:
    return _Reader(parse(file)).map()


class _Reader:
    def __init__(self, document: Document):
        self._document = document
        self._place = document.source.place
        self._elements = own_elements(document)
        self._notes: list[Note] = list(document.source.notes)
        self._source = ArgdownSource(document)
        self._keys = {
            element: read_keys(data.entries(document.block(element), self._place, self._notes), self._notes)
            for element in self._elements
            if element.data
        }
        self._statements: dict[Node, Statement] = {}
        self._shared: dict[Node, StatedKeys] = {}  # link keys that stand on a statement, for its outgoing links
        self._served: set[Node] = set()
        self._ids = UniqueNames()
        self._step_ids: dict[Node, str] = {}
        self._links: list[tuple[int, Link]] = []
        model = data.plain(document.front_matter.get("model"), self._place, document.front_matter.offset)
        self._strict = isinstance(model, dict) and model.get("mode") == "strict"

    def map(self) -> Map:
        check_hazards(self._document, self._elements, self._notes)
        self._read_statements()
        relations = find_relations(self._document, self._elements, self._strict, self._notes)
        structures = {
            self._statements[Node("argument", title)].key: self._structure(
                each, relations.restated_steps.get(title, [])
            )
            for title, each in self._document.reconstructions.items()
        }
        contraries: dict[tuple[str, str], str] = {}
        for relation in relations.kept:
            self._add_relation(relation, contraries)
        self._refuse_unread_keys(relations.dropped)
        links = {link.id: link for _, link in sorted(self._links, key=lambda pair: pair[0])}
        statements = {statement.key: statement for statement in self._statements.values()}
        return Map(statements, links, structures, self._settings(), tuple(self._notes), self._source)

    def _settings(self) -> Settings:
        block, settings = self._document.front_matter, Settings.model_construct()
        for key, node in block.items():
            place, name = self._place(block.start(key)), key.value.lower() if isinstance(key.value, str) else ""
            if name == "argodds":
                written = data.plain(node, self._place, block.offset)
                places = {"": place, **data.key_places(node, block, self._place)}
                settings = read_settings(written, places)
                self._note_idle_defaults(settings.defaults, places)
            elif name in ("defaults", "argods", "argodd"):
                message = f"'{key.value}' has no effect. Settings go under 'argodds:' in the front matter."
                self._notes.append(Note("near-miss", message, place))
        return settings

    def _note_idle_defaults(self, defaults: MapDefaults, places: Mapping[str, Place | None]) -> None:
        used = {
            "tags": {label(tag) for each in self._elements for tag in each.tags},
            "schemes": {label(rule) for each in self._elements for rule in each.rules},
        }
        for group, labels in used.items():
            for name in (name for name in getattr(defaults, group) if label(name) not in labels):
                message = f"these defaults have no effect: nothing in the map has the {group[:-1]} '{name}'."
                self._notes.append(Note("idle-default", message, places.get(f"defaults.{group}.{name}".lower())))

    def _read_statements(self) -> None:
        occurrences: dict[Node, list[Element]] = {}
        unnamed = {each.lines[0]: each for each in self._document.reconstructions.values()}
        for element in self._elements:
            if element in unnamed:
                occurrences.setdefault(Node("argument", unnamed[element].argument), [])
            if element.kind in ("statement", "argument"):
                occurrences.setdefault(node_of(element), []).append(element)
        keys, names = UniqueNames(), UniqueNames()
        titles = {
            node: names.claim(keys.claim(f"<{node.title}>" if node.kind == "argument" else node.title))
            for node, lines in occurrences.items()
            if node.kind == "argument" or all(line.is_titled for line in lines)
        }
        for node, lines in occurrences.items():
            text = self._canonical_text(lines)
            key = titles.get(node) or keys.claim(text or node.title)
            name = titles.get(node) or names.claim(shortened(key))
            own: StatedKeys = {}
            for line in lines:
                if line in self._keys:
                    merge_keys(own, self._take(line, STATEMENT_KEYS))
                    if line.relation is None and (shared := self._take_link_keys(line)):
                        merge_keys(self._shared.setdefault(node, {}), shared)
            lines = lines or [self._document.reconstructions[node.title].lines[-2]]
            self._source.statement_lines[key] = sorted(lines, key=lambda line: line.is_reference)
            tags = tuple(dict.fromkeys(tag for line in lines for tag in line.tags))
            place = self._place(self._source.statement_lines[key][0].start)
            self._statements[node] = Statement(key, name, text, *typed_keys(StatementKeys, own), tags, place)

    def _canonical_text(self, lines: list[Element]) -> str:
        """The last definition's text, unless one is marked isCanonical."""
        definitions = [line for line in lines if not line.is_reference]
        marked = [
            line
            for line in definitions
            if len(definitions) > 1 and str(self._document.value(line, "isCanonical")).lower() == "true"
        ]
        if not definitions:
            return ""
        candidates = marked or definitions
        last = above = candidates[-1]
        while len(candidates) > 1 and above.parent:  # Argdown counts a definition after those nested beneath it
            above = above.parent
            last = above if node_of(above) == node_of(last) and above in candidates else last
        return last.text

    def _structure(self, reconstruction: Reconstruction, restatements: list[Element]) -> Structure:
        node = Node("argument", reconstruction.argument)
        argument, lines = self._statements[node], reconstruction.lines
        numbered = [line for line in lines if line.kind == "statement"]
        steps: list[str] = []
        first = count = 0
        for position, inference in enumerate(lines):
            if inference.kind == "statement":
                count += 1
                continue
            conclusion = lines[position + 1]
            used = self._uses(inference, conclusion, numbered) or numbered[first:count]
            first = count
            stating = [inference, *(restatements if conclusion is lines[-1] else ())]
            own = self._own_link_keys(stating)
            for line in (inference, conclusion):
                if holds := self._take(line, {"inference"}):
                    merge_keys(own, {"holds": holds["inference"]})
            target = self._statements[node_of(conclusion)]
            link_id = self._ids.claim(f"{argument.name}->{target.name}")
            owner, stated = self._serving(link_id, own, [node])
            link = Link(
                link_id,
                "support",
                tuple(dict.fromkeys(self._statements[node_of(line)].key for line in used)),
                target.key,
                *typed_keys(LinkKeys, stated),
                owner,
                strict=self._strict,
                argument=argument.key,
                schemes=inference.rules,
                tags=argument.tags,
                place=self._place(inference.start),
            )
            self._add(link, stating)
            self._step_ids[node_of(inference)] = link_id
            steps.append(link_id)
        premises = (self._statements[node_of(line)].key for line in premises_of(reconstruction))
        return Structure(tuple(dict.fromkeys(premises)), tuple(steps))

    def _uses(self, inference: Element, conclusion: Element, numbered: list[Element]) -> list[Element]:
        """The statements that a step says it uses, by their positions from 1."""
        for key in ("uses", "from"):
            for line in (inference, conclusion):
                written = self._document.value(line, key)
                positions = [str(item) for item in (written if isinstance(written, list) else [written])]
                is_numeric = all(item.isascii() and item.isdigit() and len(item) < 10 for item in positions)
                if written is None or (not is_numeric and (key == "from" or not isinstance(written, list))):
                    continue
                if not isinstance(written, list):
                    message = f"Argdown ignores '{key}' unless it is a list. Write {key}: [{written}]."
                    self._notes += [Note("near-miss", message, self._place(line.start))] * (key == "uses")
                elif is_numeric and all(1 <= int(item) <= len(numbered) for item in positions):
                    return [numbered[int(item) - 1] for item in positions]
                else:
                    fix = f"List positions from 1 to {len(numbered)}, counting the numbered lines from the top."
                    raise MeaningError(f"'{key}' names a line that the argument lacks", self._place(line.start), fix)
        return []

    def _add_relation(self, relation: Relation, contraries: dict[tuple[str, str], str]) -> None:
        source = self._statements[relation.source]
        at_link = relation.target.kind == "inference"
        target = None if at_link else self._statements[relation.target]
        arrow = {"undercut": "_>", "contradiction": "><"}.get(relation.type, "->")
        target_key = target.key if target else self._step_ids[relation.target]
        origin = relation.written_from or relation.source
        link_id = self._ids.claim(f"{self._statements[origin].name}{arrow}{target.name if target else target_key}")
        sharers = [node for node in (relation.written_from, relation.source) if node and self._serves(node, relation)]
        owner, stated = self._serving(link_id, self._own_link_keys(relation.lines), sharers)
        between_statements = relation.source.kind == relation.target.kind == "statement"
        is_signed = relation.type in ("support", "attack")
        strict = self._strict and between_statements and is_signed and not self._only_draws(relation)
        if strict and relation.type == "attack" and not stated:
            if mutual := contraries.get((target_key, source.key)):
                self._source.link_lines[mutual] += relation.lines
                return
            contraries[source.key, target_key] = link_id
        link = Link(
            link_id,
            relation.type,
            (source.key,),
            target_key,
            *typed_keys(LinkKeys, stated),
            owner,
            at_link,
            strict,
            tags=self._statements[origin].tags,
            place=self._place(relation.lines[0].start),
        )
        self._add(link, relation.lines)

    def _serves(self, node: Node, relation: Relation) -> bool:
        """Whether the link keys on a statement can apply to one of its relations."""
        if node not in self._shared or relation.type == "contradiction":
            return False
        at_structure = relation.target.kind == "argument" and relation.target.title in self._document.reconstructions
        if relation.type == "undercut" or at_structure:
            return self._shared[node].keys() <= {"strength", "holds"}
        return not self._only_draws(relation)

    def _only_draws(self, relation: Relation) -> bool:
        """Whether a relation is just the arrow of a table."""
        given = self._statements[relation.target].keys.given or ()
        return any(map(self._statements[relation.source].is_called, given))

    def _serving(self, link_id: str, own: StatedKeys, sharers: list[Node]) -> tuple[str, StatedKeys]:
        """The keys that serve a link, and the name of their owner."""
        for node in sharers:
            if not own and node in self._shared:
                self._served.add(node)
                return self._statements[node].name, self._shared[node]
        return link_id, own

    def _add(self, link: Link, lines: list[Element]) -> None:
        self._links.append((lines[0].start, link))
        self._source.link_lines[link.id] = lines

    def _own_link_keys(self, lines: list[Element]) -> StatedKeys:
        own: StatedKeys = {}
        for line in lines:
            if line in self._keys:
                merge_keys(own, self._take_link_keys(line))
        return own

    def _take_link_keys(self, line: Element) -> StatedKeys:
        return self._take(line, self._keys[line].keys() - STATEMENT_KEYS - {"inference"})

    def _take(self, line: Element, wanted: Container[str]) -> StatedKeys:
        """Remove keys from a line as they find their use, so that whatever is left over has none."""
        keys = self._keys.get(line, {})
        return {key: keys.pop(key) for key in list(keys) if key in wanted}

    def _refuse_unread_keys(self, dropped: list[Element]) -> None:
        for node, keys in self._shared.items():
            for key, stated in keys.items() if node not in self._served else ():
                message = (
                    f"'{key}' has no effect: '{self._statements[node].name}' has no outgoing link that it can serve"
                )
                fix = "Put it on the line of a relation or an inference. For the statement's own chance, write 'prior'."
                raise MeaningError(message, stated.origin.place, fix)
        for line, keys in self._keys.items():
            for key, stated in keys.items():
                if line in dropped:
                    fix = "Argdown drops this relation as redundant. Put the key on the relation that remains."
                elif key == "inference":
                    fix = "Put it on an inference line or its conclusion. For a relation, write 'holds'."
                else:
                    fix = "Put it on a statement." if key in STATEMENT_KEYS else "Put it on a relation."
                if key != "role":
                    raise MeaningError(f"'{key}' has no effect here", stated.origin.place, fix)
