"""Where a smooth response crosses zero, and its slope, for many numbers at once and in very few calls.

A probability moves in log-odds and a strength in its logarithm. Every number tries the same shifts from where it is.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from argodds_schemas.network import Array

Response = Callable[[Array, Array], Array]  # which numbers, and values (number, case), to log-odds (number, case)

_SHIFTS = np.array([1, 2, 4, 8, 32, 740.0])
_LONGEST_SHARED_SHIFT = 100.0  # a factor of 1e43. A longer one would push a whole tally into logarithms
_LANDMARKS = np.array([-8, -4, -2, -1, -0.5, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 8])  # tried wherever a number starts
_NODES = -np.cos(np.linspace(0, np.pi, 17))
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))
_FIT = 1e-9  # in log-odds: the last coefficients of a polynomial that fits
_FLAT = 1e-3  # or the range of a response whose rounding noise no polynomial would fit
_MOST_ROUNDS = 10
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


def crossings(response: Response, numbers: Array, scale: Scale, level: float, only_shifts: bool = False) -> Array:
    """The nearest value of each number at which the response crosses a level, or NaN.

    With `only_shifts`, every number is tried at exactly the same shifts, even below its floor.
    """
    start = scale.position(scale.values)[:, None]
    shifts = np.minimum(_SHIFTS, _LONGEST_SHARED_SHIFT if only_shifts else np.inf)
    tried = start + np.concatenate([shifts, -shifts])
    if not only_shifts:
        lowest = np.where(scale.is_strength, np.log(scale.floors), -700.0)[:, None]
        highest = np.where(scale.is_strength[:, None], np.inf, np.maximum(start, 36.0))
        tried = np.clip(np.hstack([tried, np.tile(_LANDMARKS, (len(start), 1))]), lowest, highest)
    positions = np.hstack([start, tried])
    margins = response(numbers, scale.at(positions)) - level
    side = np.sign(margins[:, :1])
    is_on_level = np.abs(margins[:, 0]) <= _TOUCHING
    found = np.where(is_on_level & (np.abs(margins) > _TOUCHING).any(axis=1), scale.values, np.nan)
    with np.errstate(invalid="ignore"):
        has_crossed = (margins * side < -_TOUCHING) & ~is_on_level[:, None]

    for direction in (1, -1):
        distance = direction * (positions - start)
        far = np.where(has_crossed & (distance > 0), distance, np.inf).min(axis=1)
        near = np.where(distance < far[:, None], distance, 0).max(axis=1)
        some = np.flatnonzero(far < np.inf)
        ends = (start[some, 0] + direction * each[some] for each in (near, far))
        values = scale[some].at(_refined(response, numbers[some], scale[some], level, side[some], *ends)[:, None])[:, 0]
        is_allowed = ~scale.is_strength[some] | (values > scale.floors[some] * (1 + 1e-9))
        with np.errstate(invalid="ignore"):
            is_farther = np.abs(values - scale.values[some]) > np.abs(found[some] - scale.values[some])
        found[some] = np.where(is_allowed & ~is_farther & ~np.isnan(values), values, found[some])
    return found


def _refined(
    response: Response, numbers: Array, scale: Scale, level: float, side: Array, near: Array, far: Array
) -> Array:
    """Narrow each bracket until a polynomial fits the response on it, and take its root. A jump has none."""
    roots = np.full(len(numbers), np.nan)
    left = np.arange(len(numbers))
    for _ in range(_MOST_ROUNDS):
        if not len(left):
            break
        middle, half = (near + far) / 2, (far - near) / 2
        positions = middle[:, None] + half[:, None] * _NODES
        margins = (response(numbers[left], scale[left].at(positions)) - level) * side[left]
        crossed = np.maximum((margins < 0).argmax(axis=1), 1)
        with np.errstate(invalid="ignore"):
            coefficients = _TO_COEFFICIENTS @ margins.T
            fits = (np.abs(coefficients[-2:]).max(axis=0) < _FIT) | (np.ptp(margins, axis=1) < _FLAT)
        if fits.any():
            roots[left[fits]] = middle[fits] + half[fits] * _polynomial_roots(coefficients[:, fits], crossed[fits])
        rows = np.flatnonzero(~fits)
        left, near, far = left[rows], positions[rows, crossed[rows] - 1], positions[rows, crossed[rows]]
    return roots


@np.errstate(all="ignore")
def _polynomial_roots(coefficients: Array, crossed: Array) -> Array:
    low, high = _NODES[crossed - 1], _NODES[crossed]
    derivative = chebyshev.chebder(coefficients)
    roots: Array = (low + high) / 2
    for _ in range(8):
        values, slopes = (chebyshev.chebvander(roots, len(each) - 1).T * each for each in (coefficients, derivative))
        roots = np.clip(roots - np.nan_to_num(values.sum(axis=0) / slopes.sum(axis=0)), low, high)
    return roots
