"""Array operations on tables of logarithms."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from argodds.inference.plan import Layout
from argodds_schemas.network import Array

_SAFE_RANGE = -330.0  # two values this far below their tables' largest still have a product that a float can hold


def log_sum(logs: Array, axis: int = -1) -> Array:
    total: Array = np.logaddexp.reduce(logs, axis=axis)
    return total


def spans(starts: Array, lengths: Array) -> Array:
    """The concatenation of range(start, start + length) for each pair."""
    ends = np.cumsum(lengths)
    positions: Array = np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum())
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
    for row, axes in enumerate((right_axes, [axis for axis in range(len(shape)) if axis != summed])):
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


def contract(
    shape: Sequence[int], x: Array, x_axes: Sequence[int], y: Array, y_axes: Sequence[int], kept: Sequence[int]
) -> Array:
    """Multiply two large tables and sum out the axes that are not kept, without ever holding their whole product."""
    shared = [axis for axis in x_axes if axis in y_axes and axis in kept]
    summed = [axis for axis in x_axes if axis not in kept]
    x_only = [axis for axis in x_axes if axis not in y_axes]
    y_only = [axis for axis in y_axes if axis not in x_axes]
    batch = x.shape[-1]

    def as_matrices(table: Array, axes: Sequence[int], rows: list[int], columns: list[int]) -> Array:
        order = [len(axes), *map(axes.index, shared + rows + columns)]
        stacked = table.reshape(*[shape[axis] for axis in axes], batch).transpose(order)
        return stacked.reshape(batch, *[math.prod(shape[axis] for axis in group) for group in (shared, rows, columns)])

    product = _log_matmul(as_matrices(x, x_axes, x_only, summed), as_matrices(y, y_axes, summed, y_only))
    axes = shared + x_only + y_only
    order = [*(1 + axes.index(axis) for axis in kept), 0]
    return product.reshape(batch, *[shape[axis] for axis in axes]).transpose(order).reshape(-1, batch)


def _log_matmul(x: Array, y: Array) -> Array:
    if x.shape[-1] == 1:
        product: Array = x + y
        return product
    tops = [np.maximum(table.max(axis=(1, 2, 3), keepdims=True), -1e300) for table in (x, y)]
    scaled = [x - tops[0], y - tops[1]]
    if any(((table < _SAFE_RANGE) & (table > -np.inf)).any() for table in scaled):
        product = x[..., :1] + y[..., :1, :]
        for inner in range(1, x.shape[-1]):
            product = np.logaddexp(product, x[..., inner, None] + y[..., inner, None, :])
        return product
    product = np.exp(scaled[0], out=scaled[0]) @ np.exp(scaled[1], out=scaled[1])
    with np.errstate(divide="ignore"):
        np.log(product, out=product)
    product += tops[0] + tops[1]
    return product
