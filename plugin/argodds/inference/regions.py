"""Totals with a few tables changed, from only the steps that join those tables.

Everything outside such a region is summed up in the values at its other leaves and the gradient at its root, which the
full passes have left behind. Any number of regions run side by side as one small circuit.
"""

import heapq
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from argodds.inference.arithmetic import Cells
from argodds.inference.circuit import Circuit
from argodds.inference.plan import Plan
from argodds_schemas.network import Array


class Regions:
    """A copy of the smallest subtree that joins each group of nodes."""

    def __init__(self, whole: Circuit, groups: Iterable[Sequence[int]]):
        self._whole = whole
        self._plan = Plan()
        self._originals: list[int] = []
        copied = [self._copy(group) for group in groups]
        self.members = np.array([node for members, _ in copied for node in members], dtype=np.intp)
        self.roots = np.array([root for _, root in copied], dtype=np.intp)
        self.size = sum(self._plan.cells)

    @cached_property
    def circuit(self) -> Circuit:
        return Circuit(self._plan)

    def leaves(self, values: Cells, cases: int) -> Array:
        """The regions' leaves before any change, with each column of the whole repeated for each case."""
        return self._from_whole(values, self.circuit.leaves, cases)

    def totals(self, leaves: Array, gradients: Cells) -> Array:
        """Each region's total, of shape (region, case, column of the whole)."""
        cells = self.circuit.cells[self.roots]
        outer = self._from_whole(gradients, self.roots, leaves.shape[1] // gradients.columns)
        terms = self.circuit.forward(leaves)[self.circuit.rows_of(self.roots)] + outer
        totals: Array = np.logaddexp.reduceat(terms, np.cumsum(cells) - cells, axis=0)
        return totals.reshape(len(cells), -1, gradients.columns)

    def shares(self, leaves: Array, gradients: Cells, rows: Array) -> Array:
        """The part of its region's total that goes through each of some cells."""
        values = self.circuit.forward(leaves)
        outer = self._from_whole(gradients, self.roots, leaves.shape[1] // gradients.columns)
        shares: Array = values[rows] + self.circuit.backward(values, self.circuit.rows_of(self.roots), outer)[rows]
        return shares

    def _from_whole(self, cells: Cells, nodes: Array, cases: int) -> Array:
        return np.tile(cells[self._whole.rows_of(np.array(self._originals)[nodes])], cases)

    def _copy(self, group: Sequence[int]) -> tuple[list[int], int]:
        whole, plan = self._whole.plan, self._plan
        copies: dict[int, int] = {}

        def copy(node: int) -> int:
            if node not in copies:
                copies[node] = len(plan.cells)
                plan.cells.append(whole.cells[node])
                self._originals.append(node)
                if node in whole.entries:
                    plan.entries[copies[node]] = whole.entries[node]
            return copies[node]

        members = [copy(node) for node in group]
        # A result has a higher number than its operands, so climbing from the lowest node ends where all paths meet.
        frontier, steps = sorted(set(group)), {}
        while len(frontier) > 1:
            step = whole.consumers[heapq.heappop(frontier)]
            if step[2] not in steps and step[2] not in frontier:
                heapq.heappush(frontier, step[2])
            steps[step[2]] = step
        for left, right, result, layout in sorted(steps.values(), key=lambda step: step[2]):
            plan.steps.append((copy(left), copy(right), copy(result), layout))
        return members, copy(frontier[0])
