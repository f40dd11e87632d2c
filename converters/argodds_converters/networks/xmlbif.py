"""XMLBIF 0.3, the interchange format of JavaBayes, Weka, SamIam, AIspace, pgmpy and aGrUM.

A NETWORK holds a VARIABLE for each node, with its OUTCOMEs, and a DEFINITION with its parents and TABLE. Tags are read
in either case and in any namespace, with or without the inline DOCTYPE. Only a file's first network is read.

The format has no titles, comments, findings or layout, so these go in properties of the form `key = value`. A value is
percent-encoded where it must be, because pgmpy splits at each '='. Other tools do not enter such findings.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from argodds_converters.documents import InputFile, Written
from argodds_converters.networks import xml_source
from argodds_converters.networks.assembly import FIELD_PREFIX, NO_TABLE, Draft, assemble
from argodds_converters.networks.xml_source import RESULTS_KEY, STATE_TITLES_KEY, Element, XmlSource, escaped
from argodds_schemas.belief_networks import BeliefNetwork, Box, Node
from argodds_schemas.network import Array
from argodds_schemas.problems import Note, listing, suggestion

_Parts = defaultdict[str, list[Element]]  # an element's children, by tag

_KINDS: dict[str, Literal["chance", "decision", "utility"]] = {
    "nature": "chance",
    "chance": "chance",
    "discrete": "chance",
    "decision": "decision",
    "utility": "utility",
}
_SYNONYMS = {"XBIF": "BIF", "PROBABILITY": "DEFINITION", "VALUE": "OUTCOME"}
_PAIR = re.compile(r"\(\s*(-?\d{1,9}(?:\.\d*)?)\s*,\s*(-?\d{1,9}(?:\.\d*)?)\s*\)")
_UNSAFE = re.compile(rf"[%=\t\n\r{xml_source.NOT_XML}]|\A\s|\s\Z")
_USUAL_SIZE = (160, 64)


def read(file: InputFile) -> BeliefNetwork:
    return _Reader(XmlSource(file)).network()


def write(network: BeliefNetwork) -> Written:
    lines = [xml_source.DECLARATION, '<BIF VERSION="0.3">', "<NETWORK>", f"<NAME>{escaped(network.name)}</NAME>"]
    lines += _properties({"label": network.title, "comment": network.comment}, network.fields)
    for node in network.nodes.values():
        lines += ['<VARIABLE TYPE="nature">', *(f"\t{line}" for line in _variable(node)), "</VARIABLE>"]
    for node in network.nodes.values():
        lines += ["<DEFINITION>", f"\t<FOR>{node.id}</FOR>", *(f"\t<GIVEN>{parent}</GIVEN>" for parent in node.parents)]
        lines += [f"\t<TABLE>{xml_source.table_text(node)}</TABLE>", "</DEFINITION>"]
    found = [f"{node.id} = {node.finding}" for node in network.nodes.values() if node.finding is not None]
    message = f"XMLBIF has no findings, so other tools will not enter these, kept as properties: {listing(found)}."
    return Written("\n".join([*lines, "</NETWORK>", "</BIF>", ""]), (Note("findings", message),) if found else ())


def annotate(file: InputFile, results: Mapping[str, str]) -> str:
    source = XmlSource(_stripped(file))
    reader, edits = _Reader(source), []
    for variable in reader.parts["VARIABLE"]:
        if line := results.get(reader.name(variable, _parts(variable), "NAME")):
            tag = "property" if str(variable.tag).endswith("variable") else "PROPERTY"
            tag = f"{variable.prefix}:{tag}" if variable.prefix else tag
            edits.append(source.insertion(variable[-1], _property(RESULTS_KEY, line, tag)))
    annotated = source.patched(edits)
    xml_source.confirm(read(annotated), results, file.name)
    return annotated.text


def strip(file: InputFile) -> str:
    return _stripped(file).text


def _stripped(file: InputFile) -> InputFile:
    source = XmlSource(file)
    return source.patched(
        source.removal(element)
        for variable in _Reader(source).parts["VARIABLE"]
        for element in _parts(variable)["PROPERTY"]
        if _key_and_value(element.text or "")[0] == RESULTS_KEY
    )


class _Definition(NamedTuple):
    parents: tuple[str, ...]
    table: Array
    element: Element


class _Reader:
    def __init__(self, source: XmlSource) -> None:
        self.source = source
        self.notes: list[Note] = []
        self.left_behind: defaultdict[str, list[str]] = defaultdict(list)
        networks = _parts(source.root)["NETWORK"]
        if _tag(str(source.root.tag)) != "BIF" or not networks:
            fix = "Check the file's format. XMLBIF has a <NETWORK> inside <BIF>."
            raise source.error(source.root, "this is not an XMLBIF network", fix)
        if len(networks) > 1:
            message = f"only the first of the file's {len(networks)} networks is read."
            self.notes.append(Note("left-out", message, source.place(networks[1])))
        self.parts = _parts(networks[0])

    def network(self) -> BeliefNetwork:
        definitions = self._definitions()
        drafts = [self._draft(variable, definitions) for variable in self.parts["VARIABLE"]]
        ids = {draft.node.id for draft in drafts}
        for name, definition in definitions.items():
            if name not in ids:
                fix = suggestion(name, ids, "Add that variable, or remove the table.")
                raise self.source.error(definition.element, f"there is a table for the unknown node '{name}'", fix)
        nodes = assemble(drafts, self.source.name, self.notes)
        properties = self._properties(self.parts)
        title, comment = unquote(properties.pop("label", "")), unquote(properties.pop("comment", ""))
        fields = self._fields(properties)
        self._leave_others(self.parts, "NAME", "PROPERTY", "VARIABLE", "DEFINITION")
        name = self.source.text(self.parts["NAME"][0]).strip() if self.parts["NAME"] else ""
        notes = (*self.notes, *xml_source.not_carried(self.left_behind))
        return BeliefNetwork(name, nodes, title, comment, fields, notes)

    def name(self, element: Element, parts: _Parts, tag: str) -> str:
        names = self._texts(parts[tag])
        if len(names) != 1 or not names[0]:
            raise self.source.error(
                element, f"this {_tag(str(element.tag))} needs one <{tag}>", "Give it one node's name."
            )
        return names[0]

    def _definitions(self) -> dict[str, _Definition]:
        definitions: dict[str, _Definition] = {}
        for element in self.parts["DEFINITION"]:
            parts = _parts(element)
            name = self.name(element, parts, "FOR")
            if unknown := [tag for tag in parts if tag not in ("FOR", "GIVEN", "TABLE", "PROPERTY")]:
                message = f"the table of '{name}' has the unknown element <{unknown[0]}>"
                raise self.source.error(element, message, "Write its parents as GIVEN and its numbers as TABLE.")
            parents = self._texts(parts["GIVEN"])
            for table in [self.source.numbers(table, name) for table in parts["TABLE"]] or [NO_TABLE]:
                first = definitions.setdefault(name, _Definition(parents, table, element))
                if first.parents != parents or not (first.table is table or np.array_equal(first.table, table)):
                    raise self.source.error(element, f"'{name}' has two different definitions", "Remove one.")
            if "PROPERTY" in parts:
                self.left_behind["properties"] += [key or value for key, value in self._properties(parts).items()]
        return definitions

    def _draft(self, variable: Element, definitions: Mapping[str, _Definition]) -> Draft:
        parts = _parts(variable)
        name = self.name(variable, parts, "NAME")
        kind = variable.get("TYPE") or variable.get("type") or next(iter(self._texts(parts["TYPE"])), "nature")
        if kind.lower() not in _KINDS:
            fix = "Make it a nature, decision or utility node."
            raise self.source.error(variable, f"'{name}' has the type '{kind}', which cannot be inferred", fix)
        definition = definitions.get(name) or _Definition((), NO_TABLE, variable)
        states = self._texts(parts["OUTCOME"]) or tuple(" ".join(self._texts(parts["VALUES"])).split())
        if kind.lower() != "utility" and (not states or "" in states):
            raise self.source.error(variable, f"'{name}' needs states, each with a name", "List each as an OUTCOME.")
        properties = self._properties(parts)
        finding = unquote(properties.pop("finding", "")) or next(iter(self._texts(parts["OBSERVED"])), "")
        self._leave_others(parts, "NAME", "TYPE", "OUTCOME", "VALUES", "OBSERVED", "PROPERTY")
        node = Node(
            id=name,
            states=states,
            parents=definition.parents,
            table=definition.table,
            title=unquote(properties.pop("label", "")) or properties.pop("description", "") or properties.pop("", ""),
            comment=unquote(properties.pop("comment", "")),
            state_titles=xml_source.state_titles(unquote(properties.pop(STATE_TITLES_KEY, "")), states),
            finding=finding or None,
            results=unquote(properties.pop(RESULTS_KEY, "")),
            box=_box(properties.pop("position", ""), properties.pop("size", "")),
            fields=self._fields(properties),
            place=self.source.place(variable),
        )
        return Draft(node, _KINDS[kind.lower()])

    def _texts(self, elements: list[Element]) -> tuple[str, ...]:
        return tuple([self.source.text(element).strip() for element in elements])

    def _properties(self, parts: _Parts) -> dict[str, str]:
        properties: dict[str, str] = {}
        for key, value in map(_key_and_value, filter(None, self._texts(parts["PROPERTY"]))):
            if properties.setdefault(key, value) != value:
                self.left_behind["properties"].append(key or value)
        return properties

    def _fields(self, properties: Mapping[str, str]) -> dict[str, str]:
        """Our own among the properties that remain. The rest are left behind."""
        fields = {}
        for key, value in properties.items():
            if key.startswith(FIELD_PREFIX):
                fields[key.removeprefix(FIELD_PREFIX)] = unquote(value)
            else:
                self.left_behind["properties"].append(key or value)
        return fields

    def _leave_others(self, parts: _Parts, *known: str) -> None:
        self.left_behind["elements"] += [tag for tag in parts if tag not in known]


@lru_cache(maxsize=64)
def _tag(qualified: str) -> str:
    tag = qualified.rpartition("}")[2].upper()
    return _SYNONYMS.get(tag, tag)


def _parts(element: Element) -> _Parts:
    parts: _Parts = defaultdict(list)
    for child in element:
        parts[_tag(str(child.tag))].append(child)
    return parts


def _key_and_value(text: str) -> tuple[str, str]:
    """A property without '=' has the empty key. aGrUM writes a node's title so."""
    key, equals, value = text.partition("=")
    return (key.strip(), value.strip()) if equals else ("", key)


def _box(position: str, size: str) -> Box | None:
    center = _pair(position)
    return (*center, *(_pair(size) or _USUAL_SIZE)) if center else None


def _pair(text: str) -> tuple[int, int] | None:
    match = _PAIR.fullmatch(text)
    return (round(float(match[1])), round(float(match[2]))) if match else None


def _variable(node: Node) -> Iterator[str]:
    yield f"<NAME>{node.id}</NAME>"
    yield from (f"<OUTCOME>{state}</OUTCOME>" for state in node.states)
    known = {"position": "({}, {})".format(*node.box[:2]), "size": "({}, {})".format(*node.box[2:])} if node.box else {}
    known |= {"label": node.title, "comment": node.comment, "finding": node.finding or ""}
    yield from _properties(known | {STATE_TITLES_KEY: xml_source.state_titles_text(node)}, node.fields)
    if node.results:
        yield _property(RESULTS_KEY, node.results)


def _properties(known: Mapping[str, str], fields: Mapping[str, str]) -> Iterator[str]:
    yield from (_property(key, value) for key, value in known.items() if value)
    yield from (_property(FIELD_PREFIX + key, value) for key, value in fields.items())


def _property(key: str, value: str, tag: str = "PROPERTY") -> str:
    return f"<{tag}>{key} = {escaped(_UNSAFE.sub(lambda unsafe: quote(unsafe[0]), value))}</{tag}>"
