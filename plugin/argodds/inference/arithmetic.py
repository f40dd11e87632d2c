"""Two ways to compute a circuit. Plain numbers are several times as fast, and logarithms can never underflow.

A pass is made in plain numbers first. If all its values stay so far from the ends of a float's range that any product
of two is still exact, it stands. If not, it is made again in logarithms, which rescale at every sum.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from argodds_schemas.network import Array

_SMALLEST = 1e-150
_LOG_RANGE = -math.log(_SMALLEST)


class Arithmetic(NamedTuple):
    plus: np.ufunc
    times: np.ufunc
    zeros: Callable[[tuple[int, ...]], Array]
    from_logs: Callable[[Array], Array]
    matmul: Callable[[Array, Array], Array]

    def can_take(self, logs: Array) -> bool:
        return not ((np.abs(logs) > _LOG_RANGE) & (logs != -np.inf)).any()

    def add_at(self, target: Array, rows: Array, terms: Array) -> None:
        columns = target.shape[1]  # NumPy only scatters quickly into one dimension
        cells = rows if columns == 1 else rows[..., None] * columns + np.arange(columns)
        self.plus.at(target.ravel(), cells.ravel(), terms.ravel())


def _log_matmul(x: Array, y: Array) -> Array:
    product: Array = x[..., :1] + y[..., :1, :]
    for inner in range(1, x.shape[-1]):
        np.logaddexp(product, x[..., inner, None] + y[..., inner, None, :], out=product)
    return product


PLAIN = Arithmetic(np.add, np.multiply, np.zeros, np.exp, np.matmul)
LOGS = Arithmetic(np.logaddexp, np.add, lambda shape: np.full(shape, -np.inf), np.asarray, _log_matmul)


class Cells:
    """The outcome of a pass. Indexing it gives logarithms, in whichever way it was computed."""

    def __init__(self, arithmetic: Arithmetic, array: Array):
        self.arithmetic = arithmetic
        self.array = array
        self.columns = array.shape[1]

    @np.errstate(divide="ignore")
    def __getitem__(self, rows: Array | slice) -> Array:
        logs: Array = self.array[rows] if self.arithmetic is LOGS else np.log(self.array[rows])
        return logs

    def is_exact(self) -> bool:
        array = self.array
        return bool(array.max() < 1 / _SMALLEST and not ((array < _SMALLEST) & (array > 0)).any())
