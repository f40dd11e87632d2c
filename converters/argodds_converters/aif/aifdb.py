"""AIFdb JSON, whichever dialect a map came in. Reading and stripping are as for any AIF."""

from typing import Any

from argodds_converters import aif
from argodds_converters.aif import read, reread, strip
from argodds_converters.aif.drawing import as_text
from argodds_converters.aif.graph import Graph, as_id
from argodds_converters.aif.json_text import JsonFile, depth_limited, whole_characters
from argodds_converters.aif.plain import plain_edges, plain_nodes, plain_participants, repeated_nodes
from argodds_converters.aif.reader import AifSource
from argodds_converters.aif.writer import has_graph_of
from argodds_converters.documents import Written
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, listing
from argodds_schemas.results import Analysis

__all__ = ["read", "reread", "strip", "write"]

_NO_PLACE = {"text": "text", "dialog": "", "ova": "layout", "analysis": "text"}  # and what each holds


@depth_limited()
def write(argument_map: Map, analysis: Analysis | None) -> Written:
    source, written = argument_map.source, aif.write(argument_map, analysis)
    if not isinstance(source, AifSource) or source.dialect == "AIFdb" or not has_graph_of(source, argument_map):
        return written
    return _converted(Graph(JsonFile(source.file._replace(text=written.text)), []))


def _converted(graph: Graph) -> Written:
    """Every node keeps its id, and every other key stays, but for the text and the layout."""
    document: dict[str, Any] = {"nodes": plain_nodes(graph), "edges": _edges(graph), "locutions": []}
    inner = graph.holder.members if graph.holder is not graph.root else []
    outer = [each for each in graph.root.members if each.value_start != graph.holder.start]
    own = [graph.holder.find("nodes"), graph.holder.find("edges")]
    lost = []
    for member in (each for each in inner + outer if each not in own and each.value is not None):
        name = member.key.lower()
        if name not in (*_NO_PLACE, "nodes", "edges") and not document.get(member.key):
            is_people = name == "participants" and graph.dialect == "OVA2"
            document[member.key] = plain_participants(member.value) if is_people else member.value
        elif member.value and (what := _NO_PLACE.get(name, "other data")):
            lost.append(f"left behind: the file's {what}, under {listing([whole_characters(member.key)])}.")
    return Written(as_text(document), (*(Note("not-carried", each) for each in lost), *repeated_nodes(graph)))


def _edges(graph: Graph) -> list[dict[str, Any]]:
    """Each edge has an id of its own, as text."""
    edges = plain_edges(graph)
    ids = [as_id(edge["edgeID"]) for edge in edges]
    are_usable = None not in ids and len(set(ids)) == len(ids)
    return [edge | {"edgeID": ids[index] if are_usable else str(index + 1)} for index, edge in enumerate(edges)]
