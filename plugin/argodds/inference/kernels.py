"""Array operations on tables."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from argodds.inference.arithmetic import Arithmetic
from argodds.inference.plan import Layout
from argodds_schemas.network import Array


def log_sum(logs: Array, axis: int = -1) -> Array:
    total: Array = np.logaddexp.reduce(logs, axis=axis)
    return total


def spans(starts: Array, lengths: Array) -> Array:
    """The concatenation of range(start, start + length) for each pair."""
    ends = lengths.cumsum()
    positions: Array = (starts - ends + lengths).repeat(lengths) + np.arange(lengths.sum())
    return positions


@lru_cache(maxsize=4096)
def dense_indices(layout: Layout) -> Array:
    """For each cell of a product, its position in the left table, the right table and the result."""
    shape, rank = layout[:2]
    return sparse_indices(layout, _all_states(shape[:rank]).T)


def sparse_indices(layout: Layout, entries: Array) -> Array:
    """The same for a left table that has only these cells."""
    shape, rank, right_axes, summed = layout
    strides = np.zeros((2, len(shape)), dtype=np.intp)
    for row, axes in enumerate((right_axes, [axis for axis in range(len(shape)) if axis not in summed])):
        stride = 1
        for axis in reversed(axes):
            strides[row, axis] = stride
            stride *= shape[axis]
    others = _all_states(shape[rank:])
    indices = np.empty((3, len(entries), others.shape[1]), dtype=np.intp)
    indices[0] = np.arange(len(entries))[:, None]
    indices[1:] = (strides[:, :rank] @ entries.T)[:, :, None] + (strides[:, rank:] @ others)[:, None, :]
    return indices.reshape(3, -1)


@lru_cache(maxsize=256)
def _all_states(shape: tuple[int, ...]) -> Array:
    return np.indices(shape).reshape(len(shape), math.prod(shape))


class _Matrices(NamedTuple):
    """A table seen as a stack of matrices."""

    shape: tuple[int, ...]
    order: tuple[int, ...]  # of its axes and the batch
    stack: tuple[int, ...]


def contract(arithmetic: Arithmetic, layout: Layout, tables: list[Array], wanted: int) -> None:
    """Of a large step's left table, right table and result, compute one from the other two, as a matrix product."""
    views = _as_matrices(layout, wanted)
    tables.append(tables.pop(wanted))
    x, y, out = (table.reshape(view.shape).transpose(view.order) for table, view in zip(tables, views, strict=True))
    x, y = x.reshape(views[0].stack), y.reshape(views[1].stack)
    out[...] = (arithmetic.times if x.shape[-1] == 1 else arithmetic.matmul)(x, y).reshape(out.shape)


@lru_cache(maxsize=4096)
def _as_matrices(layout: Layout, wanted: int) -> list[_Matrices]:
    shape, rank, right_axes, summed_axes = layout
    axes = [list(range(rank)), list(right_axes), [axis for axis in range(len(shape)) if axis not in summed_axes]]
    out = axes.pop(wanted)
    x, y = axes
    larger = max(x, y, out, key=lambda each: math.prod(shape[axis] for axis in each))
    # Within each group the axes keep their order in the largest table, so that moving it takes long runs.
    order = larger + [axis for axis in range(len(shape)) if axis not in larger]
    shared = [axis for axis in order if axis in x and axis in y and axis in out]
    inner = [axis for axis in order if axis not in out]
    rows, columns = [axis for axis in order if axis not in y], [axis for axis in order if axis not in x]

    def view(own: list[int], first: list[int], second: list[int]) -> _Matrices:
        stack = (math.prod(shape[axis] for axis in group) for group in (shared, first, second))
        return _Matrices(
            (*(shape[axis] for axis in own), -1), (len(own), *map(own.index, shared + first + second)), (-1, *stack)
        )

    return [view(x, rows, inner), view(y, inner, columns), view(out, rows, columns)]
