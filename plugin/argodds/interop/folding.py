"""A product of factors as a plain Bayesian network with the same joint distribution.

Most factors are conditional distributions already, and stay as they are. Cycles and constraints are not. They are
folded in by summing out only their ancestors, children before parents, which keeps most arrows. Each variable then
gets the table that its sum was taken from.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from argodds.inference.ordering import TooCostlyError, elimination_order
from argodds_schemas.graphs import distances, strong_components
from argodds_schemas.network import Array

LARGEST_FOLDED_TABLE = 65_536  # past this, arrows are turned round to get smaller tables
MAX_EXPORT_CELLS = 2**25

_ROUNDING = 1e-12


class Potential(NamedTuple):
    """A table of logarithms with an axis for each variable. A conditional distribution is of the last one."""

    scope: tuple[int, ...]
    logs: Array


def fold(sizes: Sequence[int], potentials: Sequence[Potential]) -> dict[int, Potential]:
    """A conditional distribution for each variable. Raises TooCostlyError if they would be too large to write."""
    conditionals: dict[int, Potential] = {}
    extras = []
    for each in potentials:
        is_normalized = np.abs(np.exp(each.logs).sum(axis=-1) - 1).max() < _ROUNDING
        if not is_normalized or conditionals.setdefault(each.scope[-1], each) is not each:
            extras.append(each)
    parents = {variable: each.scope[:-1] for variable, each in conditionals.items()}
    for circle in strong_components(parents, parents):
        extras += [conditionals.pop(variable) for variable in circle if len(circle) > 1]
    if not extras:
        return conditionals

    ancestors = distances(parents, (variable for each in extras for variable in each.scope))
    extras += [conditionals.pop(variable) for variable in ancestors if variable in conditionals]
    parents = {each.scope[-1]: each.scope[:-1] for each in extras} | parents
    order = [variable for circle in strong_components(parents, ancestors) for variable in circle][::-1]
    scopes = [each.scope for each in extras]
    largest_given = max(each.logs.size for each in extras)
    if _largest_table(sizes, scopes, order) > max(LARGEST_FOLDED_TABLE, largest_given):
        order = elimination_order(sizes, scopes, MAX_EXPORT_CELLS)
        if (cells := _largest_table(sizes, scopes, order)) > MAX_EXPORT_CELLS:
            raise TooCostlyError(order[-8:], cells)
    return conditionals | _eliminate(sizes, extras, order)


def _largest_table(sizes: Sequence[int], scopes: Iterable[Sequence[int]], order: list[int]) -> int:
    position = {variable: index for index, variable in enumerate(order)}
    buckets: list[set[int]] = [{index} for index in range(len(order))]
    for scope in scopes:
        buckets[min(map(position.__getitem__, scope))].update(map(position.__getitem__, scope))
    largest = 0
    for index, bucket in enumerate(buckets):
        largest = max(largest, math.prod(sizes[order[each]] for each in bucket))
        if largest > MAX_EXPORT_CELLS:
            break
        if rest := bucket - {index}:
            buckets[min(rest)] |= rest
    return largest


def _eliminate(sizes: Sequence[int], potentials: list[Potential], order: list[int]) -> dict[int, Potential]:
    position = {variable: index for index, variable in enumerate(order)}
    buckets: dict[int, list[Potential]] = {variable: [] for variable in order}
    for each in potentials:
        buckets[min(each.scope, key=position.__getitem__)].append(each)
    conditionals = {}
    for variable in order:
        bucket = buckets.pop(variable)
        parents = tuple(dict.fromkeys(other for each in bucket for other in each.scope if other != variable))
        scope = (*parents, variable)
        logs = np.zeros([sizes[each] for each in scope])
        for each in bucket:
            aligned = each.logs.transpose(np.argsort([scope.index(other) for other in each.scope]))
            logs += aligned.reshape([sizes[other] if other in each.scope else 1 for other in scope])
        totals = np.logaddexp.reduce(logs, axis=-1, keepdims=True)
        with np.errstate(invalid="ignore"):  # a row that cannot occur may have any numbers
            chances = np.where(np.isneginf(totals), -math.log(sizes[variable]), logs - totals)
        conditionals[variable] = Potential(scope, chances)
        rest = _without_idle_axes(Potential(parents, totals[..., 0]))
        if rest.scope:
            buckets[min(rest.scope, key=position.__getitem__)].append(rest)
    return conditionals


def _without_idle_axes(potential: Potential) -> Potential:
    scope, logs = potential
    for axis in reversed(range(len(scope))):
        if np.allclose(logs, logs.take([0], axis), rtol=0, atol=_ROUNDING):
            scope, logs = scope[:axis] + scope[axis + 1 :], logs.take(0, axis)
    return Potential(scope, logs)
