"""What an AIF file holds beyond its map, which a conversion to another format leaves behind."""

from collections import Counter
from collections.abc import Iterator

from argodds_converters.aif.block import NAME
from argodds_converters.aif.graph import DEFAULT_SCHEMES, DIALOGUE_TYPES, Graph, some
from argodds_converters.aif.json_text import whole_characters
from argodds_schemas.problems import Note, listing

_READ_MEMBERS = {"nodes", "edges", NAME}
_READ_FIELDS = {"nodeID", "id", "type", "text", "scheme", "schemeID", "edgeID", "fromID", "toID", "from", "to"}


def left_behind(graph: Graph, unused: list[str], idle: list[str]) -> tuple[Note, ...]:
    """`unused` are the entries of the block that have no effect, and `idle` the RA, CA and MA nodes that have none."""
    return tuple(Note("not-carried", f"left behind: {what}.") for what in _leftovers(graph, unused, idle))


def _leftovers(graph: Graph, unused: list[str], idle: list[str]) -> Iterator[str]:
    counts = Counter(
        node.type for node in graph.nodes.values() if node.type != "I" and node.type not in DEFAULT_SCHEMES
    )
    if dialogue := [f"{count} {kind}" for kind, count in counts.items() if kind in DIALOGUE_TYPES]:
        yield f"the dialogue layer ({', '.join(dialogue)} nodes)"
    if others := [kind for kind in counts if kind not in DIALOGUE_TYPES]:
        yield f"nodes of the type {listing(others)}"
    if idle:
        yield f"the rephrases and other links that have no weight (nodes {some(idle)})"
    if unused:
        yield f"the numbers that have no effect (for nodes {some(unused)})"
    members = [each for each in graph.root.members if each.value_start != graph.holder.start]
    members += graph.holder.members if graph.holder is not graph.root else []
    if keys := [each.key for each in members if each.value and each.key.lower() not in _READ_MEMBERS]:
        yield f"the file's {listing(map(whole_characters, keys))}"
    edges = graph.holder.find("edges")
    objects = [*(node.fields for node in graph.nodes.values()), *((edges and edges.value) or ())]
    if fields := {key: None for each in objects for key, value in each.items() if value and key not in _READ_FIELDS}:
        yield f"the {listing(map(whole_characters, fields))} of nodes and edges"
