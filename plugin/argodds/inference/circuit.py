"""A plan laid out in one array, with a row for each cell of each table and a column for each case of a batch.

Steps that do not depend on each other form a level. All the small steps of a level run as one indexed operation, so
the number of NumPy calls grows with the depth of the plan and not with its size.
"""

import math
from typing import NamedTuple

import numpy as np

from argodds.inference.arithmetic import LOGS, PLAIN, Arithmetic, Cells
from argodds.inference.kernels import contract, dense_indices, spans, sparse_indices
from argodds.inference.plan import Plan, Step
from argodds_schemas.network import Array

_LARGE_STEP = 2048  # cells in the product


class _Level(NamedTuple):
    small: slice  # of the circuit's indices
    large: list[Step]


class Circuit:
    def __init__(self, plan: Plan):
        self.plan = plan
        self.cells = np.array(plan.cells, dtype=np.intp)
        is_result = np.zeros(len(plan.cells), dtype=bool)
        is_result[[step[2] for step in plan.steps]] = True
        order = is_result.argsort(kind="stable")  # the leaves come first
        self.starts = np.empty_like(self.cells)
        self.starts[order] = self.cells[order].cumsum() - self.cells[order]
        self.size = sum(plan.cells)
        self.leaves = order[: len(order) - len(plan.steps)]
        self.leaf_size = int(self.cells[self.leaves].sum())
        self._levels, self._indices = self._schedule()

    def rows(self, node: int) -> slice:
        start = self.starts[node]
        return slice(start, start + self.cells[node])

    def rows_of(self, nodes: Array) -> Array:
        return spans(self.starts[nodes], self.cells[nodes])

    def forward(self, leaves: Array) -> Cells:
        """Every table, from the logs of the leaves."""
        if PLAIN.can_take(leaves) and (values := self._forward(PLAIN, leaves)).is_exact():
            return values
        return self._forward(LOGS, leaves)

    def backward(self, values: Cells, root_rows: Array, root_logs: Array) -> Cells:
        """The gradient of the total with respect to every cell of every table, given those of the roots."""
        is_plain = values.arithmetic is PLAIN and PLAIN.can_take(root_logs)
        if is_plain and (gradients := self._backward(PLAIN, values.array, root_rows, root_logs)).is_exact():
            return gradients
        return self._backward(LOGS, values[:], root_rows, root_logs)

    @np.errstate(all="ignore")
    def _forward(self, arithmetic: Arithmetic, leaves: Array) -> Cells:
        values = arithmetic.zeros((self.size, leaves.shape[1]))
        values[: self.leaf_size] = arithmetic.from_logs(leaves)
        for small, large in self._levels:
            indices = self._indices[:, small]
            left, right = values.take(indices[:2], axis=0)
            arithmetic.add_at(values, indices[2], arithmetic.times(left, right))
            for step in large:
                a, b, out = (values[self.rows(node)] for node in step[:3])
                contract(arithmetic, step[3], [a, b, out], wanted=2)
        return Cells(arithmetic, values)

    @np.errstate(all="ignore")
    def _backward(self, arithmetic: Arithmetic, values: Array, root_rows: Array, root_logs: Array) -> Cells:
        gradients = arithmetic.zeros(values.shape)
        gradients[root_rows] = arithmetic.from_logs(root_logs)
        for small, large in reversed(self._levels):
            indices = self._indices[:, small]
            terms = arithmetic.times(values.take(indices[1::-1], axis=0), gradients.take(indices[2], axis=0))
            arithmetic.add_at(gradients, indices[:2], terms)
            for step in large:
                a, b, out = map(self.rows, step[:3])
                contract(arithmetic, step[3], [gradients[a], values[b], gradients[out]], wanted=0)
                contract(arithmetic, step[3], [values[a], gradients[b], gradients[out]], wanted=1)
        return Cells(arithmetic, gradients)

    def _schedule(self) -> tuple[list[_Level], Array]:
        """The levels, and for each cell of each small step its position in the left table, the right and the result."""
        entries = self.plan.entries
        levels, patterns, lengths = [], [np.empty((3, 0), dtype=np.intp)], []
        nodes: list[int] = []
        end = 0
        for steps in _by_level(self.plan):
            start, large = end, []
            for step in steps:
                left, _, _, layout = step
                if left in entries:
                    patterns.append(sparse_indices(layout, entries[left]))
                elif math.prod(layout[0]) <= _LARGE_STEP:
                    patterns.append(dense_indices(layout))
                else:
                    large.append(step)
                    continue
                nodes += step[:3]
                lengths.append(patterns[-1].shape[1])
                end += lengths[-1]
            levels.append(_Level(slice(start, end), large))
        indices: Array = np.concatenate(patterns, axis=1)
        del patterns
        for row, starts in zip(indices, self.starts[nodes].reshape(-1, 3).T, strict=True):
            row += starts.repeat(lengths)
        return levels, indices


def bytes_needed(plan: Plan, columns: int) -> float:
    """For both passes: values, gradients, the copies that the largest step makes, and the small steps' indices."""
    indexed = 0
    for left, _, _, (shape, rank, _, _) in plan.steps:
        cells = plan.cells[left] * math.prod(shape[rank:])
        indexed += cells if cells <= _LARGE_STEP or left in plan.entries else 0
    return columns * (19 * sum(plan.cells) + 24 * max(plan.cells)) + 48 * indexed


def _by_level(plan: Plan) -> list[list[Step]]:
    height = [0] * len(plan.cells)
    levels: list[list[Step]] = []
    for step in plan.steps:
        left, right = height[step[0]], height[step[1]]
        level = left if left > right else right
        height[step[2]] = level + 1
        if level == len(levels):
            levels.append([])
        levels[level].append(step)
    return levels
