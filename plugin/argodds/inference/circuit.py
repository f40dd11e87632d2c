"""A plan laid out in one array, with a row for each cell of each table and a column for each case of a batch.

Steps that do not depend on each other form a level. All the small steps of a level run as one indexed operation, so
the number of NumPy calls grows with the depth of the plan and not with its size.
"""

import math
from typing import NamedTuple

import numpy as np

from argodds.inference.kernels import contract, dense_indices, spans, sparse_indices
from argodds.inference.plan import Plan, Step
from argodds_schemas.network import Array

_LARGE_STEP = 1024  # cells in the product


class _Level(NamedTuple):
    indices: Array  # three rows: the positions of left, right and result
    large: list[Step]


class Circuit:
    def __init__(self, plan: Plan):
        self.plan = plan
        self.cells = np.array(plan.cells, dtype=np.intp)
        self.starts = np.cumsum(self.cells) - self.cells
        self.size = int(self.cells.sum())
        self._levels = [self._compile(steps) for steps in _by_level(plan)]
        self._is_result = np.zeros(len(plan.cells), dtype=bool)
        self._is_result[[step[2] for step in plan.steps]] = True

    def rows(self, node: int) -> slice:
        start = self.starts[node]
        return slice(start, start + self.cells[node])

    def rows_of(self, nodes: Array) -> Array:
        return spans(self.starts[nodes], self.cells[nodes])

    def blank(self, columns: int) -> Array:
        """Values for `forward`: ones at every leaf, for the caller to replace."""
        values = np.empty((self.size, columns))
        values[:] = np.repeat(np.where(self._is_result, -np.inf, 0.0), self.cells)[:, None]
        return values

    def forward(self, values: Array) -> None:
        """Fill in every table from the leaves."""
        for (left, right, result), large in self._levels:
            np.logaddexp.at(values, result, values.take(left, 0) + values.take(right, 0))
            for step in large:
                a, b, out = map(self.rows, step[:3])
                shape, a_axes, b_axes, out_axes = _axes(step)
                values[out] = contract(shape, values[a], a_axes, values[b], b_axes, out_axes)

    def backward(self, values: Array, root_rows: Array, root_gradients: Array) -> Array:
        """The gradient of the total with respect to every cell of every table, given those of the roots."""
        gradients = np.full_like(values, -np.inf)
        gradients[root_rows] = root_gradients
        for (left, right, result), large in reversed(self._levels):
            outer = gradients.take(result, 0)
            np.logaddexp.at(gradients, left, outer + values.take(right, 0))
            np.logaddexp.at(gradients, right, outer + values.take(left, 0))
            for step in large:
                a, b, out = map(self.rows, step[:3])
                shape, a_axes, b_axes, out_axes = _axes(step)
                gradients[a] = contract(shape, gradients[out], out_axes, values[b], b_axes, a_axes)
                gradients[b] = contract(shape, gradients[out], out_axes, values[a], a_axes, b_axes)
        return gradients

    def _compile(self, steps: list[Step]) -> _Level:
        entries = self.plan.entries
        large, patterns = [], []
        nodes: list[int] = []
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
        if not patterns:
            return _Level(np.empty((3, 0), dtype=np.intp), large)
        indices: Array = np.concatenate(patterns, axis=1)
        indices += self.starts[nodes].reshape(-1, 3).T.repeat([pattern.shape[1] for pattern in patterns], axis=1)
        return _Level(indices, large)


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


def _axes(step: Step) -> tuple[tuple[int, ...], list[int], list[int], list[int]]:
    shape, rank, right_axes, summed = step[3]
    return shape, list(range(rank)), list(right_axes), [axis for axis in range(len(shape)) if axis != summed]
