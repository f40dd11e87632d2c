"""arguebuf's JSON: nodes and edges by their ids, where a node is an `atom` or a `scheme`."""

from dataclasses import replace

from argodds_converters.aif.json_text import JsonFile
from argodds_converters.documents import InputFile
from argodds_converters.keys import Stated, typed_keys
from argodds_converters.neighbors.graphs import Graph, Item, items, other_keys
from argodds_converters.neighbors.read_only import strip, write
from argodds_schemas.keys import StatementKeys
from argodds_schemas.maps import Map, Origin
from argodds_schemas.problems import ReadError

__all__ = ["read", "strip", "write"]

_TYPES = {"support": "RA", "attack": "CA", "rephrase": "MA", "preference": "PA"}
_THESIS = ("majorClaim", "major_claim")
_VERSIONS = ("schemaVersion", "schema_version", "libraryVersion", "library_version")


def read(file: InputFile) -> Map:
    json_file, graph = JsonFile(file), Graph("arguebuf", file.name)
    root = json_file.root()
    top = {member.key: member.value for member in root.members}
    unread = other_keys(top, "nodes", "edges", *_THESIS, *_VERSIONS)
    for node in items(json_file, root, "nodes"):
        graph.add_node(node.key, *_type_and_text(node), node.place)
        unread += other_keys(node.fields, "atom", "scheme") + other_keys(node.fields.get("atom"), "text")
    for edge in items(json_file, root, "edges"):
        graph.add_edge(edge.id_at("source"), edge.id_at("target"), edge.place)
    argument_map = graph.map(unread=unread)
    statements = dict(argument_map.statements)
    for key in statements.keys() & {str(top[name]) for name in _THESIS if name in top}:
        keys, origins = typed_keys(StatementKeys, {"thesis": Stated(True, Origin(statements[key].place))})
        statements[key] = statements[key]._replace(keys=keys, origins=origins)
    return replace(argument_map, statements=statements)


def _type_and_text(node: Item) -> tuple[str, str]:
    scheme = node.fields.get("scheme")
    if node.key and "atom" in node.fields:
        return "I", node.text_in(node.fields["atom"], "text")
    if not node.key or not isinstance(scheme, dict):
        fix = 'In arguebuf\'s JSON, a node is "a1": {"atom": {"text": "..."}}. In AIF, \'nodes\' is a list.'
        raise ReadError("this node is neither an 'atom' nor a 'scheme'", node.place, fix)
    for word, kind in _TYPES.items():
        if word in scheme:
            name = node.text_in(scheme, word).lower().removeprefix(f"{word}_")
            return kind, "" if name == "default" else name.replace("_", " ").title()
    return "unknown scheme", ""
