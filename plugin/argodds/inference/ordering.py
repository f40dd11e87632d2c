"""In which order to sum out variables, so that the tables on the way stay small."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_Graph = dict[int, set[int]]
_Score = Callable[[int, _Graph, Sequence[int]], float]

_MAX_DEGREE_TO_SCORE = 48


class TooCostlyError(Exception):
    """Every order that was tried needs a table past the limit."""

    def __init__(self, variables: Iterable[int], cells: float):
        self.variables = sorted(variables)
        self.cells = cells


class _Order(NamedTuple):
    cells: float
    variables: list[int]


def elimination_order(sizes: Sequence[int], scopes: Iterable[Sequence[int]], max_cells: float) -> list[int]:
    """The best of a few greedy orders of the variables in these scopes."""
    graph: _Graph = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, neighbors in graph.items():
        neighbors.remove(variable)

    best: _Order | None = None
    refusals = []
    # With fewer cells for each variable than these, a better order would cost more to find than it could save.
    for score, worthwhile in ((None, 0), (_fill, 3_000), (_weighted_fill, 20_000)):
        if best and best.cells <= worthwhile * len(graph):
            break
        try:
            order = _greedy(
                {v: set(near) for v, near in graph.items()}, sizes, score, best.cells if best else max_cells
            )
        except TooCostlyError as refusal:
            refusals.append(refusal)
            continue
        best = order
    if best is None:
        raise min(refusals, key=lambda refusal: refusal.cells)
    return best.variables


def _fill(variable: int, graph: _Graph, sizes: Sequence[int]) -> float:
    neighbors = graph[variable]
    return sum(len(neighbors - graph[other]) - 1 for other in neighbors)


def _weighted_fill(variable: int, graph: _Graph, sizes: Sequence[int]) -> float:
    neighbors = graph[variable]
    return sum(sizes[a] * sizes[b] for a in neighbors for b in neighbors - graph[a] if a < b)


def _greedy(graph: _Graph, sizes: Sequence[int], score: _Score | None, max_cells: float) -> _Order:
    """Always take the variable with the lowest score, and among those the one that leaves the smallest table."""
    bits = {variable: round(math.log2(sizes[variable]) * 2**20) for variable in graph}
    table_bits = {variable: sum(map(bits.__getitem__, near)) for variable, near in graph.items()}

    def rank(variable: int) -> tuple[float, int, int]:
        if score is None:
            return 0, table_bits[variable], variable
        is_hub = len(graph[variable]) > _MAX_DEGREE_TO_SCORE
        return math.inf if is_hub else score(variable, graph, sizes), table_bits[variable], variable

    ranks = {variable: rank(variable) for variable in graph}
    queue = sorted(ranks.values())
    order, total = [], 0.0
    while queue:
        entry = heapq.heappop(queue)
        variable = entry[2]
        if ranks.get(variable) != entry:
            continue
        del ranks[variable]
        neighbors = graph.pop(variable)
        total += 2.0 ** min(entry[1] / 2**20, 1000)
        if total > max_cells:
            raise TooCostlyError([variable, *neighbors], total)
        order.append(variable)
        stale = set(neighbors)
        for other in neighbors:
            near = graph[other]
            near.remove(variable)
            table_bits[other] -= bits[variable]
            for added in neighbors - near:
                if added != other:
                    if score and other < added:  # a new edge lowers the fill of whatever touches both its ends
                        stale |= near & graph[added]
                    near.add(added)
                    table_bits[other] += bits[added]
        for other in stale:
            ranks[other] = rank(other)
            heapq.heappush(queue, ranks[other])
    return _Order(total, order)
