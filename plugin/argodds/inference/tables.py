"""Factors' formulas to tables. All the factors that share a formula are evaluated in one call."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from argodds.inference.circuit import Circuit
from argodds_schemas.network import Array, Factor, Formula, Verbatim

CELLS_AT_ONCE = 2**21


def batches(count: int, at_once: int) -> list[slice]:
    return [slice(start, start + max(at_once, 1)) for start in range(0, count, max(at_once, 1))]


def evaluate(formula: Formula, parameters: Array) -> Array:
    """Log tables of shape (cell, *batch) for parameters of shape (count, *batch)."""
    batch = parameters.shape[1:]
    with np.errstate(all="ignore"):
        tables = formula.log_table(parameters.reshape(len(parameters), int(np.prod(batch))))
    return tables.reshape(-1, *batch)


class Tables:
    def __init__(self, factors: Sequence[Factor], circuit: Circuit):
        self._factors = factors
        self._circuit = circuit
        members: dict[Formula, list[int]] = {}
        self._verbatim = []
        for index, factor in enumerate(factors):
            if type(factor.formula) is Verbatim:
                self._verbatim.append(index)
            else:
                members.setdefault(factor.formula, []).append(index)
        self._groups = [
            (formula, np.array(indices), np.array([factors[i].parameters for i in indices], dtype=np.intp).T)
            for formula, indices in members.items()
        ]

    @np.errstate(all="ignore")
    def leaves(self, parameters: Array) -> Array:
        """The logs of a circuit's leaves, as one column."""
        leaves, starts = np.zeros(self._circuit.leaf_size), self._circuit.starts.tolist()
        for index in self._verbatim:
            entries = self._factors[index].parameters
            np.log(parameters[entries[0] : entries[-1] + 1], out=leaves[starts[index] : starts[index] + len(entries)])
        for formula, indices, slots in self._groups:
            tables = formula.log_table(parameters[slots]).reshape(-1, len(indices))
            leaves[self._circuit.starts[indices] + np.arange(len(tables))[:, None]] = tables
        return leaves[:, None]

    @cached_property
    def users(self) -> dict[int, list[int]]:
        """The factors that depend on each parameter. Of a verbatim table's, only the first is listed."""
        users: dict[int, list[int]] = {}
        for index, factor in enumerate(self._factors):
            for parameter in set(factor.parameters[: 1 if type(factor.formula) is Verbatim else None]):
                users.setdefault(parameter, []).append(index)
        return users

    def edited(self, parameters: Array, factors: Array, changed: Array, to: Array) -> Iterator[tuple[Array, Array]]:
        """The table of each factors[i], had the parameters changed[i, :] the values to[i, :, case].

        Yields some of the i at a time, with their tables in the shape (cell, i, case).
        """
        group_of, position_of = self._places
        for group in np.flatnonzero(np.bincount(group_of[factors])):
            formula, indices, slots = self._groups[group]
            asked = np.flatnonzero(group_of[factors] == group)
            at_once = CELLS_AT_ONCE // (self._circuit.cells[indices[0]] * to.shape[2])
            for some in (asked[batch] for batch in batches(len(asked), at_once)):
                own = slots[:, position_of[factors[some]], None]
                values = parameters[own]
                for edit in range(changed.shape[1]):
                    values = np.where(own == changed[some, edit, None], to[some, edit], values)
                yield some, evaluate(formula, values)

    @cached_property
    def _places(self) -> Array:
        places = np.empty((2, len(self._factors)), dtype=np.intp)
        for group, (_, indices, _) in enumerate(self._groups):
            places[0, indices], places[1, indices] = group, np.arange(len(indices))
        return places
