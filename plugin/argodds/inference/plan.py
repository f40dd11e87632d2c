"""A plan for summing a product of factors. It needs only their scopes, so its cost is known before any table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from argodds.inference.ordering import TooCostlyError, elimination_order
from argodds_schemas.network import Array, Factor

# How two tables line up: the shape of their product, how many of its leading axes are the left table's,
# which axes are the right table's, and the axis that is summed out (-1 for none).
Layout = tuple[tuple[int, ...], int, tuple[int, ...], int]
Step = tuple[int, int, int, Layout]  # the left node, the right node, the node of the result


@dataclass
class Plan:
    """A forest of tables. The factors are the first nodes, and any other leaf is a table of ones."""

    cells: list[int] = field(default_factory=list)  # by node
    steps: list[Step] = field(default_factory=list)
    entries: dict[int, Array] = field(default_factory=dict)  # of the sparse factors
    marginals: list[int] = field(default_factory=list)  # by variable: a node over that variable alone
    roots: dict[int, int] = field(default_factory=dict)  # by part

    def __str__(self) -> str:
        return f"{len(self.steps):,} steps over {sum(self.cells):,} cells, the largest table having {max(self.cells):,}"

    @cached_property
    def consumers(self) -> dict[int, Step]:
        """The step that takes each node."""
        return {node: step for step in self.steps for node in step[:2]}


def make_plan(sizes: Sequence[int], factors: Sequence[Factor], max_cells: float, parts: Sequence[int] = ()) -> Plan:
    """Plan a total for each part, given by variable. With no parts, each independent group of factors has its own."""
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
    if sum(plan.cells) > max_cells:
        raise TooCostlyError(planner.scopes[plan.cells.index(max(plan.cells))], sum(plan.cells))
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
            self._enlist(node)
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
                scope = self.eliminate(variable)
                if len(scope) == 1:
                    waiting.append(scope[0])

    def eliminate(self, variable: int) -> tuple[int, ...]:
        """Multiply the tables over a variable, smallest first, and sum it out. Returns the scope of the result."""
        plan, alone = self.plan, self.alone[variable]
        result = alone[0] if len(alone) == 1 else self.product(alone) if alone else self._ones(variable)
        plan.marginals[variable] = result
        nodes = list(self.joint[variable]) or [self._ones(variable)]
        if len(nodes) > 1:
            nodes.sort(key=lambda node: (node in plan.entries, plan.cells[node], node))
        for node in nodes:
            for other in self.scopes[node]:
                self.joint[other].discard(node)
            summed = variable if node == nodes[-1] else None
            if plan.cells[node] >= plan.cells[result] or node in plan.entries:
                result = self._multiply(node, result, summed)
            else:
                result = self._multiply(result, node, summed)
        if self.scopes[result]:
            self._enlist(result)
        else:
            self.totals.append((variable, result))
        return self.scopes[result]

    def product(self, nodes: list[int]) -> int:
        """Multiply in pairs, so that many nodes make a shallow tree."""
        for first in range(0, 2 * len(nodes) - 2, 2):
            nodes.append(self._multiply(nodes[first], nodes[first + 1], None))
        return nodes[-1]

    def _multiply(self, left: int, right: int, summed: int | None) -> int:
        scope, shape, right_scope = self.scopes[left], self.shapes[left], self.scopes[right]
        rank = len(scope)
        for variable in right_scope:
            if variable not in scope:
                scope += (variable,)
                shape += (self.sizes[variable],)
        axis = -1 if summed is None else scope.index(summed)
        layout = (shape, rank, tuple(map(scope.index, right_scope)), axis)
        if axis >= 0:
            scope, shape = scope[:axis] + scope[axis + 1 :], shape[:axis] + shape[axis + 1 :]
        result = self._node(scope, shape)
        self.plan.steps.append((left, right, result, layout))
        return result

    def _ones(self, variable: int) -> int:
        return self._node((variable,), (self.sizes[variable],))

    def _node(self, scope: tuple[int, ...], shape: tuple[int, ...]) -> int:
        self.scopes.append(scope)
        self.shapes.append(shape)
        self.plan.cells.append(math.prod(shape))
        return len(self.scopes) - 1

    def _enlist(self, node: int) -> None:
        scope = self.scopes[node]
        if len(scope) == 1:
            self.alone[scope[0]].append(node)
        else:
            for variable in scope:
                self.joint[variable].add(node)
