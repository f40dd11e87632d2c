"""Where each node goes in the picture: in rows, with parents above their children, and no two overlapping."""

import math
from collections.abc import Mapping

import pygraphviz

from argodds_schemas.belief_networks import Box, Node

_POINTS = 72  # to the inch, in which Graphviz takes sizes
_WIDTH = 220
_CHARACTERS_IN_A_LINE = 30
_LINE_HEIGHT = 15
_MARGIN = 40


def boxes(nodes: Mapping[str, Node]) -> dict[str, Box]:
    sizes = [(_WIDTH, _height(node)) for node in nodes.values()]
    # Graphviz only gets numbers, so no text of the user's can be taken for its syntax.
    index = {key: number for number, key in enumerate(nodes)}
    lines = [f"{n} [width={w / _POINTS:.3f} height={h / _POINTS:.3f}]" for n, (w, h) in enumerate(sizes)]
    lines += [f"{index[parent]} -> {index[key]}" for key, node in nodes.items() for parent in node.parents]
    effort = "nslimit=0.1 nslimit1=1 mclimit=0.1" if len(lines) > 1000 else ""
    settings = f'graph [splines=none nodesep=0.4 ranksep=0.8 pack=30 {effort}] node [shape=box fixedsize=true label=""]'
    graph = pygraphviz.AGraph(string="\n".join(["digraph {", settings, *lines, "}"]))
    graph.layout("dot")
    centers = [[float(each) for each in graph.get_node(number).attr["pos"].split(",")] for number in range(len(nodes))]
    left = min(x for x, _ in centers) - _WIDTH / 2 - _MARGIN
    top = max(y + height / 2 for (_, y), (_, height) in zip(centers, sizes, strict=True)) + _MARGIN
    return {
        key: (round(x - left), round(top - y), *size) for key, (x, y), size in zip(nodes, centers, sizes, strict=True)
    }


def _height(node: Node) -> int:
    title_lines = math.ceil(1.15 * len(node.title or node.id) / _CHARACTERS_IN_A_LINE)  # lines break at spaces
    return _LINE_HEIGHT * (title_lines + len(node.states) + 2)
