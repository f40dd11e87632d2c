"""Where each node goes in the picture: in rows, with parents above their children, and no two overlapping."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache

import pygraphviz

from argodds.compile.graphs import strong_components
from argodds_schemas.belief_networks import Box, Node

_POINTS = 72  # to the inch, in which Graphviz takes sizes
_WIDTH = 220
_CHARACTERS_IN_A_LINE = 30
_LINE_HEIGHT = 15
_MARGIN = 40
_PAGE_WIDTH = 1400


def boxes(nodes: Mapping[str, Node]) -> dict[str, Box]:
    """Each connected part is laid out by itself, and the parts are then set in rows like words on a page."""
    parts = [_part_boxes({key: nodes[key] for key in part}) for part in _parts(nodes)]
    extents = [
        [max(box[axis] + box[axis + 2] // 2 for box in part.values()) + _MARGIN for axis in (0, 1)] for part in parts
    ]
    page_width = max(_PAGE_WIDTH, 1.3 * math.sqrt(sum(width * height for width, height in extents)))
    placed, left, top, bottom = {}, _MARGIN, _MARGIN, 0
    for part, (width, height) in zip(parts, extents, strict=True):
        if left > _MARGIN and left + width > page_width:
            left, top = _MARGIN, bottom
        placed |= {key: (x + left, y + top, w, h) for key, (x, y, w, h) in part.items()}
        left, bottom = left + width, max(bottom, top + height)
    return {key: placed[key] for key in nodes}


def _parts(nodes: Mapping[str, Node]) -> Iterator[list[str]]:
    neighbors: dict[str, list[str]] = {key: list(node.parents) for key, node in nodes.items()}
    for key, node in nodes.items():
        for parent in node.parents:
            neighbors[parent].append(key)
    position = {key: index for index, key in enumerate(nodes)}
    return (sorted(part, key=position.__getitem__) for part in strong_components(neighbors, nodes))


def _part_boxes(nodes: Mapping[str, Node]) -> dict[str, Box]:
    # Graphviz only gets numbers, so no text of the user's can be taken for its syntax.
    index = {key: number for number, key in enumerate(nodes)}
    heights = tuple(map(_height, nodes.values()))
    arcs = tuple((index[parent], index[key]) for key, node in nodes.items() for parent in node.parents)
    return dict(zip(nodes, _layered(heights, arcs), strict=True))


@lru_cache(maxsize=64)
def _layered(heights: tuple[int, ...], arcs: tuple[tuple[int, int], ...]) -> list[Box]:
    lines = [f"{number} [height={height / _POINTS:.3f}]" for number, height in enumerate(heights)]
    lines += [f"{parent} -> {child}" for parent, child in arcs]
    effort = "nslimit=0.1 nslimit1=1 mclimit=0.1" if len(lines) > 1000 else ""
    graph_settings = f"graph [splines=none nodesep=0.4 ranksep=0.8 {effort}]"
    node_settings = f'node [shape=box fixedsize=true label="" width={_WIDTH / _POINTS:.3f}]'
    graph = pygraphviz.AGraph(string="\n".join(["digraph {", graph_settings, node_settings, *lines, "}"]))
    graph.layout("dot")
    centers = [[float(each) for each in graph.get_node(n).attr["pos"].split(",")] for n in range(len(heights))]
    left = min(x for x, _ in centers) - _WIDTH / 2
    top = max(y + height / 2 for (_, y), height in zip(centers, heights, strict=True))
    return [(round(x - left), round(top - y), _WIDTH, height) for (x, y), height in zip(centers, heights, strict=True)]


def _height(node: Node) -> int:
    title_lines = math.ceil(1.15 * len(node.title or node.id) / _CHARACTERS_IN_A_LINE)  # lines break at spaces
    return _LINE_HEIGHT * (title_lines + len(node.states) + 2)
