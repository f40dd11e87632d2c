"""The relations of a document, after the rewrites that Argdown makes once it knows each argument's structure."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from argodds_converters.argdown.document import Document, Element, Reconstruction
from argodds_schemas.maps import LinkType
from argodds_schemas.problems import Note


class Node(NamedTuple):
    """An end of a relation. Statements and arguments have separate namespaces."""

    kind: str
    title: str  # for an inference, the index of its element


def node_of(element: Element) -> Node:
    return Node(element.kind, str(element.index) if element.kind == "inference" else element.title)


@dataclass(eq=False, slots=True)
class Relation:
    source: Node
    target: Node
    type: LinkType
    lines: list[Element] = field(default_factory=list)
    written_from: Node | None = None  # the argument, where the relation was moved to its conclusion


class Relations(NamedTuple):
    kept: list[Relation]
    restated_steps: dict[str, list[Element]]  # by argument: the lines that say it supports its own conclusion
    dropped: list[Element]


def premises_of(reconstruction: Reconstruction) -> list[Element]:
    lines = reconstruction.lines
    return [lines[0], *(line for before, line in pairwise(lines) if "inference" not in (before.kind, line.kind))]


def find_relations(document: Document, elements: list[Element], strict: bool, notes: list[Note]) -> Relations:
    structures = {Node("argument", title): each for title, each in document.reconstructions.items()}
    found: dict[tuple[Node, Node, LinkType], Relation] = {}
    relations = Relations([], {}, [])

    def note(kind: str, message: str, line: Element) -> None:
        notes.append(Note(kind, message, document.source.place(line.start)))

    incoming: Counter[tuple[Node, LinkType]] = Counter()
    after_inference = False
    for line in elements:
        after_inference |= line.kind == "inference"
        if line.parent is None or line.relation is None:
            continue
        source, target = node_of(line), node_of(line.parent)
        if line.from_parent:
            source, target = target, source
        elif line.relation == "undercut" and target.kind == "statement" and after_inference:
            message = "this undercuts the statement above it, but stock Argdown draws it at the previous inference."
            note("misread", message, line)
        incoming[target, line.relation] += 1
        written_from = source if source in structures else None
        if written_from:
            source = node_of(structures[written_from].lines[-1])
            if source == target and line.relation == "support":
                relations.restated_steps.setdefault(written_from.title, []).append(line)
                continue
            if source == target:
                note("no-weight", "Argdown drops this relation of an argument to its own conclusion.", line)
                relations.dropped.append(line)
                continue
        if line.relation == "undercut" and target in structures:
            target = node_of(structures[target].lines[-2])
        if line.relation == "contradiction" and (target, source, "contradiction") in found:
            source, target = target, source
        relation = found.setdefault((source, target, line.relation), Relation(source, target, line.relation))
        relation.lines.append(line)
        relation.written_from = relation.written_from or written_from

    def opposes(statement: Node, premise: Node) -> bool:
        symmetric: list[LinkType] = ["contradiction", "attack"] if strict else ["contradiction"]
        return (statement, premise, "attack") in found or any(
            (statement, premise, each) in found or (premise, statement, each) in found for each in symmetric
        )

    for relation in found.values():
        if relation.source == relation.target and incoming[relation.target, relation.type] > 1:
            message = "this relation to itself counts here, but stock Argdown may take it for a repeat of another."
            note("misread", message, relation.lines[0])
        structure = structures.get(relation.target) if relation.type == "attack" else None
        premises = premises_of(structure) if structure and relation.source.kind == "statement" else ()
        if any(opposes(relation.source, node_of(premise)) for premise in premises):
            message = "Argdown drops this attack on an argument, since the attacker opposes one of its premises."
            note("no-weight", message, relation.lines[0])
            relations.dropped.extend(relation.lines)
        else:
            relations.kept.append(relation)
    return relations
