"""The nodes and edges of any dialect, as AIFdb JSON and xAIF both write them."""

from typing import Any

from argodds_converters.aif.graph import Graph, as_id
from argodds_schemas.problems import Note


def plain_nodes(graph: Graph) -> list[dict[str, Any]]:
    nodes = [
        {"nodeID": node_id, **node.fields} | {"nodeID": node_id, "text": node.text, "type": node.type}
        for node_id, node in graph.nodes.items()
    ]
    for node in nodes if graph.dialect == "OVA2" else ():
        del node["id"]
        if (scheme := as_id(node.get("scheme"))) and scheme.isdigit():
            del node["scheme"]
            node |= {"schemeID": scheme} if scheme != "0" else {}
    return nodes


def plain_edges(graph: Graph) -> list[dict[str, Any]]:
    member = graph.holder.find("edges")
    return [
        {"edgeID": number, **{k: v for k, v in edge.items() if k not in ("from", "to")}, "fromID": start, "toID": end}
        for number, (edge, (start, end)) in enumerate(
            zip((member and member.value) or (), graph.edges(), strict=True), 1
        )
    ]


def plain_participants(people: object) -> object:
    """Those of OVA2."""
    if not isinstance(people, list):
        return people
    return [
        {"participantID": each["id"], **each} if isinstance(each, dict) and "id" in each else each for each in people
    ]


def repeated_nodes(graph: Graph) -> list[Note]:
    listed = graph.holder.find("nodes")
    repeats = len((listed and listed.value) or ()) - len(graph.nodes)
    return [Note("not-carried", f"left behind: the nodes that repeat another's id ({repeats}).")] if repeats else []
