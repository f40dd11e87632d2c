"""SADFace. Its first two generations name a `scheme` node support or conflict, and the third has a type for each."""

import re

from argodds_converters.aif.json_text import JsonFile
from argodds_converters.documents import InputFile
from argodds_converters.neighbors.graphs import Graph, items, other_keys
from argodds_converters.neighbors.read_only import strip, write
from argodds_schemas.maps import Map
from argodds_schemas.problems import ReadError

__all__ = ["read", "strip", "write"]

_TYPES = {"atom": "I", "scheme": "RA", "inference": "RA", "support": "RA", "conflict": "CA"}
_CONFLICT = re.compile(r"(?i)(?:default\s+)?(?:conflict|attack|disagree|rebut(?:tal)?|undercut)")
_NO_SCHEME = re.compile(rf"{_CONFLICT.pattern}|(?:default\s+)?(?:support|inference)|default")


def read(file: InputFile) -> Map:
    json_file, graph = JsonFile(file), Graph("sadface", file.name)
    root = json_file.root()
    top = {member.key: member.value for member in root.members}
    if not isinstance(top.get("nodes"), list):
        raise ReadError(f"{file.name}: is not SADFace, which has a list of 'nodes'", fix="Leave out --format.")
    unread = other_keys(top, "nodes", "edges", "id")
    for node in items(json_file, root, "nodes"):
        written = node.text_in(node.fields, "type").strip().lower()
        kind, name = _TYPES.get(written, written or "?"), node.text_in(node.fields, "name").strip()
        kind = "CA" if written == "scheme" and _CONFLICT.match(name) else kind
        text = node.text_in(node.fields, "text") if kind == "I" else "" if _NO_SCHEME.fullmatch(name) else name
        graph.add_node(node.id_at("id"), kind, text, node.place)
        unread += other_keys(node.fields, "id", "type", "name", "text")
    for edge in items(json_file, root, "edges"):
        graph.add_edge(edge.id_at("source_id"), edge.id_at("target_id"), edge.place)
    metadata = top.get("metadata")
    core = metadata.get("core") if isinstance(metadata, dict) else None
    title = core.get("title") if isinstance(core, dict) else None
    return graph.map(title if isinstance(title, str) else "", unread)
