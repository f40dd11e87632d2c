"""Where each box of a picture goes: in rows, with parents above their children, and no two overlapping."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import pygraphviz

from argodds_schemas.belief_networks import Box
from argodds_schemas.graphs import strong_components

Size = tuple[int, int]

_POINTS = 72  # to the inch, in which Graphviz takes sizes
_MARGIN = 40
_PAGE_WIDTH = 1400


def boxes(sizes: Mapping[str, Size], parents: Mapping[str, Sequence[str]]) -> dict[str, Box]:
    """Each connected part is laid out by itself, and the parts are then set in rows like words on a page."""
    parts = []
    for keys in _parts(parents):
        # Graphviz only gets numbers, so no text of the user's can be taken for its syntax.
        index = {key: number for number, key in enumerate(keys)}
        arcs = tuple((index[parent], index[key]) for key in keys for parent in parents[key])
        parts.append((keys, *_layered(tuple(sizes[key] for key in keys), arcs)))
    page_width = max(_PAGE_WIDTH, 1.3 * math.sqrt(sum(width * height for _, _, (width, height) in parts)))
    placed: dict[str, Box] = {}
    left, top, bottom = _MARGIN, _MARGIN, 0
    for keys, centers, (width, height) in parts:
        if left > _MARGIN and left + width > page_width:
            left, top = _MARGIN, bottom
        placed |= {key: (x + left, y + top, *sizes[key]) for key, (x, y) in zip(keys, centers, strict=True)}
        left, bottom = left + width, max(bottom, top + height)
    return placed


def _parts(parents: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    neighbors = {key: list(each) for key, each in parents.items()}
    for key, each in parents.items():
        for parent in each:
            neighbors[parent].append(key)
    position = {key: index for index, key in enumerate(parents)}
    return (sorted(part, key=position.__getitem__) for part in strong_components(neighbors, parents))


@lru_cache(maxsize=64)
def _layered(sizes: tuple[Size, ...], arcs: tuple[tuple[int, int], ...]) -> tuple[list[tuple[int, int]], Size]:
    """The centers, and the size of the whole with a margin to its right and below."""
    lines = [f"{number} [width={w / _POINTS:.3f} height={h / _POINTS:.3f}]" for number, (w, h) in enumerate(sizes)]
    lines += [f"{parent} -> {child}" for parent, child in arcs]
    effort = "nslimit=0.1 nslimit1=1 mclimit=0.1" if len(lines) > 1000 else ""
    settings = f'graph [splines=none nodesep=0.4 ranksep=0.8 {effort}] node [shape=box fixedsize=true label=""]'
    graph = pygraphviz.AGraph(string="\n".join(["digraph {", settings, *lines, "}"]))
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))
    centers = (map(float, graph.get_node(number).attr["pos"].split(",")) for number in range(len(sizes)))
    extent = round(right - left) + _MARGIN, round(top - bottom) + _MARGIN
    return [(round(x - left), round(top - y)) for x, y in centers], extent
