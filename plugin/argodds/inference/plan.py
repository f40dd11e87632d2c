"""A plan for summing a product of factors. It needs only their scopes, so its cost is known before any table."""

import math
from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from argodds.inference.ordering import elimination_order
from argodds_schemas.network import Array, Factor

# How two tables line up: the shape of their product, how many of its leading axes are the left table's,
# which axes are the right table's, and which are summed out.
Layout = tuple[tuple[int, ...], int, tuple[int, ...], tuple[int, ...]]
Step = tuple[int, int, int, Layout]  # the left node, the right node, the node of the result

_PARTNERS_TRIED = 8


@dataclass
class Plan:
    """A forest of tables. The factors are the first nodes, and any other leaf is a table of ones."""

    cells: list[int] = field(default_factory=list)  # by node
    steps: list[Step] = field(default_factory=list)
    entries: dict[int, Array] = field(default_factory=dict)  # of the sparse factors
    marginals: list[int] = field(default_factory=list)  # by variable: a node over that variable alone
    roots: dict[int, int] = field(default_factory=dict)  # by part
    largest: tuple[int, ...] = ()  # the variables of the largest table

    def __str__(self) -> str:
        return f"{len(self.steps):,} steps over {sum(self.cells):,} cells, the largest table having {max(self.cells):,}"

    @cached_property
    def consumers(self) -> dict[int, Step]:
        """The step that takes each node."""
        return {node: step for step in self.steps for node in step[:2]}


def make_plan(sizes: Sequence[int], factors: Sequence[Factor], max_cells: float, parts: Sequence[int] = ()) -> Plan:
    """Plan a total for each part, given by variable. With no parts, each independent group of factors has its own.

    Raises TooCostlyError as soon as it is clear that the plan would pass `max_cells`.
    """
    planner = _Planner(sizes, factors)
    planner.peel()
    remaining = {node for nodes in planner.joint if nodes for node in nodes}
    for variable in elimination_order(sizes, (planner.scopes[node] for node in remaining), max_cells):
        planner.eliminate(variable)
    plan = planner.plan
    totals: dict[int, list[int]] = {}
    for variable, node in planner.totals:
        totals.setdefault(parts[variable] if parts else variable, []).append(node)
    plan.roots = {part: planner.product(nodes) for part, nodes in totals.items()}
    if plan.cells:
        plan.largest = planner.scopes[plan.cells.index(max(plan.cells))]
    return plan


class _Planner:
    def __init__(self, sizes: Sequence[int], factors: Sequence[Factor]):
        self.sizes = sizes
        self.plan = Plan(marginals=[-1] * len(sizes))
        self.scopes: list[tuple[int, ...]] = []
        self.shapes: list[tuple[int, ...]] = []
        # The nodes that are still to be multiplied, by variable: those over it alone, and those over more.
        self.alone: list[list[int]] = [[] for _ in sizes]
        self.joint: list[set[int]] = [set() for _ in sizes]
        self.totals: list[tuple[int, int]] = []
        for factor in factors:
            node = self._node(factor.scope, tuple([sizes[variable] for variable in factor.scope]))
            self._enlist(node, factor.scope[0])
            if factor.entries is not None:
                self.plan.entries[node] = factor.entries
                self.plan.cells[node] = len(factor.entries)

    def peel(self) -> None:
        """Sum out every variable that only one table ties to others. That solves all that hangs like a tree."""
        joint, marginals, sparse = self.joint, self.plan.marginals, self.plan.entries
        waiting = list(range(len(joint)))
        while waiting:
            variable = waiting.pop()
            nodes = joint[variable]
            if marginals[variable] < 0 and len(nodes) <= 1 and not (sparse and sparse.keys() & nodes):
                scope = self._sum_out(variable)
                if len(scope) == 1:
                    waiting.append(scope[0])

    def eliminate(self, variable: int) -> None:
        """Multiply the tables over a variable two at a time, keeping each product small, until it is summed out."""
        sparse, cells, scopes = self.plan.entries, self.plan.cells, self.scopes
        queue = sorted((node in sparse, cells[node], node) for node in self.joint[variable])
        while len(queue) > 1:
            first = queue.pop(0)[2]
            partner = queue[0]
            if len(queue) > 1:
                partner = min(queue[:_PARTNERS_TRIED], key=lambda each: (each[0], self._cells(first, each[2])))
            queue.remove(partner)
            result = self._join(first, partner[2])
            if len(scopes[result]) > 1:
                insort(queue, (False, cells[result], result))
        if self.plan.marginals[variable] < 0:
            self._sum_out(variable)

    def product(self, nodes: list[int]) -> int:
        """Multiply in pairs, so that many nodes make a shallow tree."""
        for first in range(0, 2 * len(nodes) - 2, 2):
            nodes.append(self._multiply(nodes[first], nodes[first + 1], ()))
        return nodes[-1]

    def _sum_out(self, variable: int) -> tuple[int, ...]:
        """For a variable that at most one table ties to others. Returns the scope of the result."""
        node = self.joint[variable].pop() if self.joint[variable] else self._ones(variable)
        self._discharge(node)
        scope, shape, marginal = self.scopes[node], self.shapes[node], self._marginal(variable)
        axis = scope.index(variable)
        rest = scope[:axis] + scope[axis + 1 :]
        result = self._node(rest, shape[:axis] + shape[axis + 1 :])
        self.plan.steps.append((node, marginal, result, (shape, len(shape), (axis,), (axis,))))
        self._enlist(result, variable)
        return rest

    def _join(self, small: int, large: int) -> int:
        """Multiply two tables, and sum out at once every variable that only they tie to others."""
        self._discharge(small)
        self._discharge(large)
        shared = [variable for variable in self.scopes[small] if variable in self.scopes[large]]
        summed = [variable for variable in shared if not self.joint[variable]]
        if small in self.plan.entries and not summed:  # only the left table of a step may be sparse
            small = self._multiply(small, self._ones(shared[0]), ())
        for variable in summed:
            small = self._multiply(small, self._marginal(variable), ())
        result = self._multiply(large, small, summed)
        self._enlist(result, shared[0])
        return result

    def _marginal(self, variable: int) -> int:
        """The product of the tables over a variable alone. Its value and gradient will give the marginal."""
        alone = self.alone[variable]
        node = alone[0] if len(alone) == 1 else self.product(alone) if alone else self._ones(variable)
        self.plan.marginals[variable] = node
        return node

    def _multiply(self, left: int, right: int, summed: Sequence[int]) -> int:
        scope, shape, right_scope = self.scopes[left], self.shapes[left], self.scopes[right]
        rank = len(scope)
        for variable in right_scope:
            if variable not in scope:
                scope += (variable,)
                shape += (self.sizes[variable],)
        layout = (shape, rank, tuple(map(scope.index, right_scope)), tuple(map(scope.index, summed)))
        for variable in summed:
            axis = scope.index(variable)
            scope, shape = scope[:axis] + scope[axis + 1 :], shape[:axis] + shape[axis + 1 :]
        result = self._node(scope, shape)
        self.plan.steps.append((left, right, result, layout))
        return result

    def _cells(self, one: int, other: int) -> int:
        return math.prod([self.sizes[variable] for variable in {*self.scopes[one], *self.scopes[other]}])

    def _ones(self, variable: int) -> int:
        return self._node((variable,), (self.sizes[variable],))

    def _node(self, scope: tuple[int, ...], shape: tuple[int, ...]) -> int:
        self.scopes.append(scope)
        self.shapes.append(shape)
        self.plan.cells.append(math.prod(shape))
        return len(self.scopes) - 1

    def _enlist(self, node: int, origin: int) -> None:
        """Make a node wait to be multiplied. `origin` is a variable of the same part."""
        scope = self.scopes[node]
        if len(scope) == 1:
            self.alone[scope[0]].append(node)
        elif not scope:
            self.totals.append((origin, node))
        else:
            for variable in scope:
                self.joint[variable].add(node)

    def _discharge(self, node: int) -> None:
        for variable in self.scopes[node]:
            self.joint[variable].discard(node)
