"""The thesis's log-odds as a function of one number at a time. The cheapest way depends on where the number is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from argodds.analysis.crossings import Response
from argodds.analysis.model import Model, max_cells
from argodds.analysis.study import Propagation, Study, log_odds
from argodds.compile import compile_map
from argodds.compile.stated_tables import with_entry
from argodds.inference.kernels import log_sum
from argodds.inference.regions import Regions
from argodds.inference.tables import CELLS_AT_ONCE, batches, evaluate
from argodds_schemas.network import Array, Number, StatedTable, Tally, Term
from argodds_schemas.problems import MeaningError


def of_parameters(study: Study, posterior: Propagation, numbers: Sequence[Number]) -> Response:
    """For numbers that are parameters of formulas."""
    changed = np.array([(each.parameter, -1 if each.lifts is None else each.lifts) for each in numbers], dtype=np.intp)

    def response(some: Array, values: Array) -> Array:
        return log_odds(study.what_if(posterior, changed[some], np.stack([values, np.zeros_like(values)], axis=1)))

    return response


def of_terms(study: Study, posterior: Propagation, tally: Tally, terms: Sequence[Term]) -> Response:
    """For numbers that each give one term of a tally.

    Changing a term is the same as offsetting the total while that term's gate is true. So one propagation through the
    tally, for each offset, serves all of its terms.
    """
    final = study.tables.users[tally.offset][0]
    gates = [study.plan.marginals[term.gate] for term in terms]
    regions = Regions(study.circuit, [[final, *gates]])
    on_rows = regions.circuit.starts[regions.members[1:]]
    off_rows = study.circuit.starts[gates] + 1
    while_off = posterior.values[off_rows] + posterior.gradients[off_rows]

    def while_on(offsets: Array) -> Array:
        own = regions.leaves(posterior.values, len(offsets))
        edit = np.array([final]), np.array([[tally.offset]]), offsets[None, None]
        for _, table in study.tables.edited(posterior.parameters, *edit):
            own[regions.circuit.rows(regions.members[0])] = table[:, 0].repeat(study.columns, axis=1)
        return regions.shares(own, posterior.gradients, on_rows).reshape(len(terms), len(offsets), study.columns)

    def response(some: Array, values: Array) -> Array:
        now = [terms[index].amount(posterior.parameters[terms[index].parameter]) for index in some]
        changes = [terms[index].amount(row) - amount for index, row, amount in zip(some, values, now, strict=True)]
        offsets, which = np.unique(np.round(changes, 12), return_inverse=True)
        at_once = CELLS_AT_ONCE // (regions.size * study.columns)
        totals = np.concatenate([while_on(offsets[batch]) for batch in batches(len(offsets), at_once)], axis=1)
        return log_odds(np.logaddexp(totals[some[:, None], which.reshape(values.shape)], while_off[some, None]))

    return response


def by_compiling(study: Study, numbers: Sequence[Number]) -> Response:
    """For the rare number that a tally shares with another table, or that is infinite in one: run the map again."""

    def run(number: Number, value: float) -> float:
        changes = replace(study.changes, set={**study.changes.set, number.id: value})
        network = compile_map(study.map, changes, max_cells(study.memory))
        model = Model(study.map, network, network.factors, study.memory)
        variable, state = network.statements[study.theses.keys[study.part(number.statement)]]
        try:
            logs = model.marginals(network.values)[model.first_states[variable] :][: network.sizes[variable]]
        except MeaningError:
            return np.nan
        return float(log_odds(np.roll(logs, state)))

    def response(some: Array, values: Array) -> Array:
        return np.array(
            [[run(numbers[index], value) for value in row] for index, row in zip(some, values, strict=True)]
        )

    return response


class TableRows:
    """For the entries of a stated table. Each row has its own cells, so one evaluation tries a change in every row."""

    def __init__(self, study: Study, posterior: Propagation, table: StatedTable):
        self.node = study.tables.users[table.parameters[0]][0]
        factor = study.factors[self.node]
        self._formula = factor.formula
        self._parameters = posterior.parameters[list(factor.parameters)]
        self.entries = posterior.parameters[table.parameters.start : table.parameters.stop].reshape(table.shape)
        cells = study.circuit.rows(self.node)
        self.gradients = posterior.gradients[cells].reshape(table.shape[0], -1, 1, study.columns)
        by_row = log_sum(posterior.values[cells].reshape(self.gradients.shape) + self.gradients, axis=1)
        nothing = np.full_like(by_row[:1], -np.inf)
        before = np.logaddexp.accumulate(np.concatenate([nothing, by_row[:-1]]))
        after = np.logaddexp.accumulate(np.concatenate([nothing, by_row[:0:-1]]))[::-1]
        self._other_rows = np.logaddexp(before, after)

    def terms(self, state: int, values: Array) -> Array:
        """The terms (row, cell, case, column) of the total, with a state's entries at the values (row, case)."""
        parameters = np.repeat(self._parameters[:, None], values.shape[1], axis=1).astype(values.dtype)
        parameters[: self.entries.size] = with_entry(self.entries, state, values).reshape(self.entries.size, -1)
        terms: Array = evaluate(self._formula, parameters).reshape(len(values), -1, values.shape[1], 1) + self.gradients
        return terms

    def response(self, state: int) -> Response:
        def response(rows: Array, values: Array) -> Array:
            every_row = np.repeat(self.entries[:, state, None], values.shape[1], axis=1)
            every_row[rows] = values
            totals = [
                log_sum(self.terms(state, every_row[:, batch])[rows], axis=1)
                for batch in batches(values.shape[1], CELLS_AT_ONCE // self.gradients.size)
            ]
            return log_odds(np.logaddexp(np.concatenate(totals, axis=1), self._other_rows[rows]))

        return response
