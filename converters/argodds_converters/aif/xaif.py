"""xAIF, with the text and the layout that OVA3 needs to open it. Reading and stripping are as for any AIF."""

import html
import math
from typing import Any

from argodds_converters import aif
from argodds_converters.aif import read, reread, strip
from argodds_converters.aif.block import NAME
from argodds_converters.aif.drawing import as_text, draw, redrawn
from argodds_converters.aif.graph import DIALOGUE_TYPES, Graph
from argodds_converters.aif.json_text import JsonFile, depth_limited
from argodds_converters.aif.plain import plain_edges, plain_nodes, plain_participants, repeated_nodes
from argodds_converters.aif.reader import AifSource
from argodds_converters.aif.writer import has_graph_of
from argodds_converters.documents import Written
from argodds_converters.layout import boxes
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, listing
from argodds_schemas.results import Analysis

__all__ = ["read", "reread", "strip", "write"]

_LISTS = ("schemefulfillments", "descriptorfulfillments", "cqdescriptorfulfillments", "participants", "locutions")
_WIDTH, _LINE_HEIGHT, _LINE_LENGTH = 220, 18, 30  # of a node's box: pixels, pixels and characters

_Objects = list[dict[str, Any]]


@depth_limited()
def write(argument_map: Map, analysis: Analysis | None) -> Written:
    source = argument_map.source
    if not isinstance(source, AifSource) or not has_graph_of(source, argument_map):
        nodes, edges, block = draw(argument_map, analysis)
        edges = [edge | {"edgeID": int(edge["edgeID"])} for edge in edges]
        notes = () if nodes else (Note("empty", "OVA3 does not open a map that has no nodes."),)
        return Written(as_text(_document(nodes, edges, {}) | {NAME: block}), (*redrawn(argument_map), *notes))
    annotated = aif.write(argument_map, analysis)
    if source.dialect == "xAIF":
        return annotated
    return _converted(Graph(JsonFile(source.file._replace(text=annotated.text)), []))


def _converted(graph: Graph) -> Written:
    """AIFdb JSON or OVA2 as xAIF. Every node keeps its id, and every key that xAIF has room for stays."""
    members = {each.key: each.value for each in graph.root.members if each.key.lower() not in ("nodes", "edges")}
    lists = {key: members.pop(key) for key in _LISTS if key in members}
    nodes, edges = plain_nodes(graph), plain_edges(graph)
    text = None
    if graph.dialect == "OVA2":
        lists["participants"] = plain_participants(lists.get("participants"))
        if isinstance(details := members.get("analysis"), dict) and isinstance(details.get("plain_txt"), str):
            text = _escaped(details["plain_txt"])
    if isinstance(members.get("text"), str):
        text = members.pop("text")
    document = _document(nodes, edges, lists, text)
    replaced = [key for key in members if key.upper() in map(str.upper, document)]
    notes = [Note("not-carried", f"left behind: the file's {listing(replaced)}.")] if replaced else []
    notes += repeated_nodes(graph)
    kept = {key: value for key, value in members.items() if key not in replaced}
    return Written(as_text(document | kept), tuple(notes))


def _document(nodes: _Objects, edges: _Objects, lists: dict[str, Any], text: str | None = None) -> dict[str, Any]:
    schemes = [{"nodeID": node["nodeID"], "schemeID": node["schemeID"]} for node in nodes if node.get("schemeID")]
    graph = {"nodes": nodes, "edges": edges} | {key: lists.get(key) or [] for key in _LISTS}
    graph["schemefulfillments"] = graph["schemefulfillments"] or schemes
    is_dialogue = any(node["type"] in DIALOGUE_TYPES for node in nodes)
    return {"AIF": graph, "text": text or _text(nodes), "dialog": is_dialogue, "OVA": _picture(nodes, edges)}


def _text(nodes: _Objects) -> str:
    """What was said, or else what is claimed, with each piece marked as its node's."""
    said = [node for node in nodes if node["type"] == "L"] or [node for node in nodes if node["type"] == "I"]
    return "<br><br>".join(
        f'<span class="highlighted" id="node{html.escape(node["nodeID"])}">{_escaped(node["text"])}</span>'
        for node in said
    )


def _escaped(text: str) -> str:
    return "<br>".join(html.escape(text).splitlines())


def _picture(nodes: _Objects, edges: _Objects) -> dict[str, Any]:
    """Conclusions stand above their premises, unless the file has placed every node itself."""
    above: dict[str, list[str]] = {node["nodeID"]: [] for node in nodes}
    ends = [(edge["fromID"], edge["toID"]) for edge in edges if edge["fromID"] in above and edge["toID"] in above]
    for start, end in ends:
        above[start].append(end)
    if all(isinstance(node.get(axis), int | float) for node in nodes for axis in "xy"):
        centers = {node["nodeID"]: (node["x"], node["y"]) for node in nodes}
    else:
        placed = boxes({node["nodeID"]: _size(node) for node in nodes}, above)
        centers = {node_id: (x, y) for node_id, (x, y, _, _) in placed.items()}
    shown = {node["nodeID"]: node.get("visible") is not False for node in nodes}
    return {
        "firstname": "",
        "surname": "",
        "url": "",
        "nodes": [
            {"nodeID": node_id, "visible": shown[node_id], "x": x, "y": y, "timestamp": ""}
            for node_id in above
            for x, y in [centers[node_id]]
        ],
        "edges": [{"fromID": start, "toID": end, "visible": shown[start] and shown[end]} for start, end in ends],
    }


def _size(node: dict[str, Any]) -> tuple[int, int]:
    lines = max(1, math.ceil(len(node["text"]) / _LINE_LENGTH))
    return _WIDTH, _LINE_HEIGHT * (min(lines, 100) + 1)
