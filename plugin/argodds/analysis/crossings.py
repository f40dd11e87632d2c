"""Where a smooth response crosses zero, and its slope, for many numbers at once and in very few calls.

A probability moves in log-odds and a strength in its logarithm. Every number tries the same shifts from where it is.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from argodds_schemas.network import Array

Response = Callable[[Array, Array], Array]  # which numbers, and values (number, case), to log-odds (number, case)

_SHIFTS = np.array([0, 1, 2, 4, 6, 8, 16, 64, 740.0])
_NODES = -np.cos(np.linspace(0, np.pi, 17))
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))
_WIDEST_TO_INTERPOLATE = 2.0 + 1e-9
_TOUCHING = 1e-10  # to come this close to the threshold is not yet to cross it
_STEP = 4e-3
_FORWARD_DIFFERENCE = np.array([-25, 48, -36, 16, -3]) / (12 * _STEP)


@dataclass(frozen=True)
class Scale:
    """The values of some numbers, and how far down they may go."""

    values: Array
    is_strength: Array
    floors: Array

    def __getitem__(self, some: Array) -> "Scale":
        return Scale(self.values[some], self.is_strength[some], self.floors[some])

    def position(self, values: Array, infinity: float = 36.0) -> Array:
        with np.errstate(divide="ignore"):
            position: Array = np.log(values) - np.log1p(-np.where(self.is_strength, 0, values))
        return np.nan_to_num(position, posinf=infinity, neginf=-infinity)

    def at(self, positions: Array) -> Array:
        """The values at positions of shape (number, case)."""
        odds = np.exp(np.clip(positions, -700, 700))
        values: Array = np.where(self.is_strength[:, None], odds, odds / (1 + odds))
        return values


def slopes(response: Response, numbers: Array, scale: Scale) -> Array:
    """The derivative of the belief, by finite differences."""
    start = scale.position(scale.values, infinity=12.0)
    values = scale.at(start[:, None] + _STEP * np.arange(len(_FORWARD_DIFFERENCE)))
    odds = response(numbers, values)
    with np.errstate(invalid="ignore", over="ignore"):
        slope = odds @ _FORWARD_DIFFERENCE / (2 + 2 * np.cosh(odds[:, 0]))
    per_value = slope / (values[:, 0] * np.where(scale.is_strength, 1, 1 - values[:, 0]))
    return np.where(np.isinf(scale.values) | np.isnan(per_value), 0.0, per_value)


def crossings(response: Response, numbers: Array, scale: Scale, level: float, may_overshoot: bool = False) -> Array:
    """The nearest value of each number at which the response crosses a level, or NaN.

    With `may_overshoot`, the response is also asked about strengths below their floor, which keeps all shifts equal.
    """
    start = scale.position(scale.values)
    lowest = np.where(scale.is_strength & (not may_overshoot), np.log(scale.floors), -700.0)
    highest = np.where(scale.is_strength, np.inf, np.maximum(start, 36.0))
    positions = np.clip(start[:, None] + np.concatenate([_SHIFTS, -_SHIFTS[1:]]), lowest[:, None], highest[:, None])
    margins = response(numbers, scale.at(positions)) - level
    side = np.sign(margins[:, :1])
    is_on_level = np.abs(margins[:, 0]) <= _TOUCHING
    found = np.where(is_on_level & (np.abs(margins) > _TOUCHING).any(axis=1), scale.values, np.nan)

    upward = np.arange(len(_SHIFTS))
    for columns in (upward, np.append(0, upward[1:] + upward[-1])):
        with np.errstate(invalid="ignore"):
            has_crossed = margins[:, columns] * side < -_TOUCHING
        some = np.flatnonzero(has_crossed.any(axis=1) & ~is_on_level)
        far = has_crossed[some].argmax(axis=1)
        ends = positions[some, columns[far - 1]], positions[some, columns[far]]
        roots = _refined(response, numbers[some], scale[some], level, side[some], *ends)
        values = scale[some].at(roots[:, None])[:, 0]
        is_allowed = ~scale.is_strength[some] | (values > scale.floors[some] * (1 + 1e-9))
        with np.errstate(invalid="ignore"):
            is_farther = np.abs(values - scale.values[some]) > np.abs(found[some] - scale.values[some])
        found[some] = np.where(is_allowed & ~is_farther & ~np.isnan(values), values, found[some])
    return found


def _refined(
    response: Response, numbers: Array, scale: Scale, level: float, side: Array, near: Array, far: Array
) -> Array:
    """Narrow each bracket until a polynomial fits the response on it, and take that polynomial's root."""
    roots = np.full(len(numbers), np.nan)
    left = np.arange(len(numbers))
    while len(left):
        middle, half = (near + far) / 2, (far - near) / 2
        positions = middle[:, None] + half[:, None] * _NODES
        margins = (response(numbers[left], scale[left].at(positions)) - level) * side[left]
        crossed = np.maximum((margins < 0).argmax(axis=1), 1)
        done = np.abs(far - near) <= _WIDEST_TO_INTERPOLATE
        roots[left[done]] = middle[done] + half[done] * _polynomial_roots(margins[done], crossed[done])
        rows = np.flatnonzero(~done)
        left, near, far = left[rows], positions[rows, crossed[rows] - 1], positions[rows, crossed[rows]]
    return roots


def _polynomial_roots(margins: Array, crossed: Array) -> Array:
    if not len(margins):
        return np.empty(0)
    low, high = _NODES[crossed - 1], _NODES[crossed]
    with np.errstate(all="ignore"):
        coefficients = _TO_COEFFICIENTS @ margins.T
        derivative = chebyshev.chebder(coefficients)
        roots: Array = (low + high) / 2
        for _ in range(8):
            step = chebyshev.chebval(roots, coefficients, False) / chebyshev.chebval(roots, derivative, False)
            roots = np.clip(roots - step, low, high)
    return roots
