"""From an .xdsl file to a network."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from argodds_converters.documents import InputFile
from argodds_converters.networks import xml_source
from argodds_converters.networks.assembly import FIELD_PREFIX, MAX_TABLE_CELLS, NO_TABLE, Draft, assemble, require_small
from argodds_converters.networks.genie import tables
from argodds_converters.networks.genie.text import CASE_NAME, comment_and_results, decoded
from argodds_converters.networks.xml_source import RESULTS_KEY, STATE_TITLES_KEY, Element, XmlSource
from argodds_schemas.belief_networks import BeliefNetwork, Box, Node
from argodds_schemas.problems import LimitError, Note, listing, suggestion

_KINDS: dict[str, Literal["chance", "decision", "utility"]] = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "decision": "decision",
    "utility": "utility",
    "mau": "utility",
    "maux": "utility",
}
_TABLES = {"cpt": "probabilities", "deterministic": "resultingstates", "noisymax": "parameters"}
_KNOWN_TAGS = {  # what is read, or is only a matter of style
    *("nodes", "properties", "property", "cases", "extensions", "genie", "state", "parents", "strengths"),
    *("utilities", "weights", "expression", *_TABLES.values()),
    *("node", "submodel", "textbox", "name", "comment", "position", "interior", "outline", "font", "barchart"),
}
_POSITION = re.compile(r"\s*" + r"\s+".join([r"(-?\d{1,9})"] * 4) + r"\s*")


def read(file: InputFile) -> BeliefNetwork:
    return _Reader(XmlSource(file)).network()


def node_elements(source: XmlSource) -> list[Element]:
    if source.root.tag != "smile" or source.root.find("nodes") is None:
        fix = "Check the file's format. GeNIe's has <nodes> inside <smile>."
        raise source.error(source.root, "this is not a GeNIe network", fix)
    return source.root.findall("nodes/*")


def entries(source: XmlSource) -> dict[str, Element]:
    """Each node's entry in the picture, by its id."""
    return {
        entry.get("id", ""): entry for genie in source.root.iterfind("extensions/genie") for entry in genie.iter("node")
    }


class _Reader:
    def __init__(self, source: XmlSource) -> None:
        self.source = source
        self.elements = node_elements(source)
        self.entries = entries(source)
        self.notes: list[Note] = []
        self.left_behind: defaultdict[str, list[str]] = defaultdict(list)
        self.expanded_cells = 0

    def network(self) -> BeliefNetwork:
        self._refuse_what_cannot_be_inferred()
        root, findings = self.source.root, self._findings()
        plain = [self._node(element, findings) for element in self.elements]
        sizes = {node.id: len(node.states) for node in plain}
        drafts = [
            Draft(self._expanded(node, element, sizes), _KINDS[str(element.tag)])
            for node, element in zip(plain, self.elements, strict=True)
        ]
        nodes = assemble(drafts, self.source.name, self.notes)
        fields = self._fields(self._properties(root.iterfind("properties/property")))
        genie = root.find("extensions/genie")
        title = decoded(genie.get("name", "")) if genie is not None else ""
        comment = decoded(self.source.text(root.find("extensions/genie/comment")))
        self._leave_the_rest()
        notes = (*self.notes, *xml_source.not_carried(self.left_behind))
        return BeliefNetwork(root.get("id", ""), nodes, title, comment, fields, notes)

    def _refuse_what_cannot_be_inferred(self) -> None:
        temporal = [element for element in self.elements if element.get("dynamic")]
        if temporal := temporal or self.source.root.findall("dynamic/*"):
            names = listing(dict.fromkeys(element.get("id", "") for element in temporal))
            fix = "Unroll the network in GeNIe, and save the result."
            raise self.source.error(temporal[0], f"dynamic nodes cannot be inferred: {names}", fix)
        if others := [element for element in self.elements if element.tag not in _KINDS]:
            types = " and ".join(dict.fromkeys(str(element.tag) for element in others))
            message = f"{types} nodes cannot be inferred: {listing(element.get('id', '') for element in others)}"
            raise self.source.error(others[0], message, "Change them to chance nodes with tables in GeNIe.")

    def _findings(self) -> dict[str, str]:
        cases = self.source.root.findall("cases/case")
        ours = next((case for case in cases if case.get("name") == CASE_NAME), None)
        if others := [case for case in cases if case is not ours]:
            message = f"these cases are not entered: {listing(case.get('name', '') for case in others)}."
            self.notes.append(Note("cases", message, self.source.place(others[0])))
        findings: dict[str, str] = {}
        ids = {element.get("id", "") for element in self.elements}
        for evidence in ours.iterfind("evidence") if ours is not None else ():
            name, state = evidence.get("node", ""), evidence.get("state", "")
            if name not in ids:
                fix = suggestion(name, ids, "Remove it from the case.")
                raise self.source.error(evidence, f"there is a finding for the unknown node '{name}'", fix)
            if not state or findings.setdefault(name, state) != state:
                raise self.source.error(evidence, f"the finding for '{name}' is not one state", "Give it one state.")
        return findings

    def _node(self, element: Element, findings: Mapping[str, str]) -> Node:
        name = element.get("id", "")
        parts = self._parts(element)
        states = tuple([state.get("id", "") for state in parts["state"]])
        if not name:
            raise self.source.error(element, "this node has no id", "Give it one.")
        if _KINDS[str(element.tag)] != "utility" and (not states or "" in states):
            raise self.source.error(element, f"'{name}' needs states, each with an id", "List each as a <state>.")
        tag = _TABLES.get(str(element.tag))
        if tag and len(parts[tag]) != 1:
            raise self.source.error(element, f"'{name}' needs one <{tag}>", "Give it its table, once.")
        properties = self._properties(parts["property"])
        entry = self._parts(self.entries.get(name, ()))
        title, remarks, position = (
            self.source.text(entry[key][0]) if key in entry else "" for key in ("name", "comment", "position")
        )
        if "state" in entry:
            self.left_behind["state comments of"].append(name)
        comment, results = comment_and_results(remarks)
        return Node(
            id=name,
            states=states,
            parents=tuple(self._words(parts["parents"])),
            table=self.source.numbers(parts[tag][0], name) if tag in ("probabilities", "parameters") else NO_TABLE,
            title=decoded(title),
            comment=comment,
            state_titles=xml_source.state_titles(properties.pop(STATE_TITLES_KEY, ""), states),
            finding=findings.get(name),
            results=properties.pop(RESULTS_KEY, results),
            fields=self._fields(properties),
            box=_box(position),
            place=self.source.place(element),
        )

    def _expanded(self, node: Node, element: Element, sizes: Mapping[str, int]) -> Node:
        """The node with its full table. Unknown, stateless or repeated parents are for `assemble` to judge."""
        if element.tag not in ("deterministic", "noisymax"):
            return node
        parent_sizes = [sizes[parent] for parent in dict.fromkeys(node.parents) if sizes.get(parent)]
        if len(parent_sizes) < len(node.parents):
            return node
        rows = math.prod(parent_sizes)
        require_small(node, rows * len(node.states))
        self.expanded_cells += rows * len(node.states)
        if self.expanded_cells > 4 * MAX_TABLE_CELLS:
            message = f"with '{node.id}', the expanded tables pass the limit of {4 * MAX_TABLE_CELLS:,} entries in all"
            raise LimitError(message, node.place, "Give these nodes fewer parents.")
        if element.tag == "deterministic":
            outcomes = self._words(element.iterfind("resultingstates"))
            return replace(node, table=tables.deterministic(node, outcomes, rows))
        strengths = self._words(element.iterfind("strengths"))
        return replace(node, table=tables.noisy_max(node, node.table, strengths, parent_sizes))

    def _parts(self, children: Iterable[Element]) -> defaultdict[str, list[Element]]:
        parts = defaultdict(list)
        for child in children:
            parts[str(child.tag)].append(child)
        if not _KNOWN_TAGS.issuperset(parts):
            self.left_behind["elements"] += [tag for tag in parts if tag not in _KNOWN_TAGS]
        return parts

    def _words(self, elements: Iterable[Element]) -> list[str]:
        return [word for element in elements for word in self.source.text(element).split()]

    def _properties(self, elements: Iterable[Element]) -> dict[str, str]:
        return {element.get("id", ""): decoded(self.source.text(element)) for element in elements}

    def _fields(self, properties: Mapping[str, str]) -> dict[str, str]:
        """Our own among the properties that remain. The rest are left behind."""
        self.left_behind["properties"] += [key for key in properties if not key.startswith(FIELD_PREFIX)]
        return {key[len(FIELD_PREFIX) :]: value for key, value in properties.items() if key.startswith(FIELD_PREFIX)}

    def _leave_the_rest(self) -> None:
        root, left = self.source.root, self.left_behind
        self._parts([*root, *root.iterfind("extensions/*"), *root.iterfind("extensions/genie/*")])
        left["submodels"] += [model.findtext("name") or model.get("id", "") for model in root.iter("submodel")]
        left["text boxes"] += [_opening(box.findtext("caption", "")) for box in root.iter("textbox")]
        left["elements"] += ["arccomment" for _ in root.iter("arccomment")]
        left["attributes"] += [
            key for node in self.elements for part in node.iter() for key in part.attrib if key != "id"
        ]
        left["compact form (but not the numbers) of the noisy-MAX nodes"] += [
            element.get("id", "") for element in root.iterfind("nodes/noisymax")
        ]


def _opening(caption: str) -> str:
    words = " ".join(decoded(caption).split())
    return words if len(words) <= 40 else f"{words[:37]}..."


def _box(position: str) -> Box | None:
    if not (match := _POSITION.fullmatch(position)):
        return None
    left, top, right, bottom = map(int, match.groups())
    return (left + right) // 2, (top + bottom) // 2, right - left, bottom - top
