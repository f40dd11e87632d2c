"""For every number: the derivative of the thesis's belief, and the value at which the thesis would flip."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from argodds.analysis import responses
from argodds.analysis.crossings import Response, Scale, crossings, slopes
from argodds.analysis.study import Propagation, Study, log_odds
from argodds.inference.kernels import log_sum
from argodds_schemas.network import Array, Number, StatedTable
from argodds_schemas.results import NumberResult

_Measured = tuple[Sequence[Number], Array, Array]  # numbers, their derivatives and their flipping points


def number_results(study: Study, posterior: Propagation, threshold: float) -> tuple[NumberResult, ...]:
    measure = _Measure(study, posterior, math.log(threshold / (1 - threshold)))
    rows = [
        row
        for numbers, derivatives, flips in measure.everything()
        for row in zip(numbers, derivatives.tolist(), flips.tolist(), strict=True)
    ]
    return tuple(
        NumberResult(
            id=number.id,
            kind=number.kind,
            value=number.value,
            default=number.default,
            source=number.source,
            thesis=study.theses.keys[study.part(number.statement)],
            derivative=derivative,
            flips_at=None if math.isnan(flips_at) else flips_at,
        )
        for number, derivative, flips_at in sorted(rows, key=lambda row: row[0].parameter)
    )


class _Measure:
    def __init__(self, study: Study, posterior: Propagation, level: float):
        self._study = study
        self._posterior = posterior
        self._level = level
        totals = study.thesis_totals(posterior)
        self._sides = np.exp(np.column_stack([totals[:, 0], log_sum(totals[:, 1:])]))  # by part: true, and not
        # Whatever one table is changed to, the thesis's belief is a mixture of its beliefs given each cell.
        margins = log_odds(posterior.gradients[: study.circuit.leaf_size]) - level
        starts = study.circuit.starts[study.circuit.leaves]
        self._could_flip = (np.fmin.reduceat(margins, starts) < 1e-9) & (np.fmax.reduceat(margins, starts) > -1e-9)

    def everything(self) -> Iterator[_Measured]:
        study, posterior, network = self._study, self._posterior, self._study.network
        in_tallies = Counter(term.parameter for tally in network.tallies for term in tally.terms)
        tallied = {each.parameter: each for each in network.numbers if each.parameter in in_tallies}
        if plain := [each for each in network.numbers if each.parameter not in tallied]:
            yield self._plain(plain)
        for tally in network.tallies:
            terms = [
                term
                for term in tally.terms
                if in_tallies[term.parameter] == 1 and term.parameter not in study.tables.users
                if np.isfinite(term.amount(network.values[term.parameter]))
            ]
            if numbers := [tallied.pop(term.parameter) for term in terms]:
                response, scale = responses.of_terms(study, posterior, tally, terms), self._scale(numbers)
                every = np.arange(len(numbers))
                yield numbers, slopes(response, every, scale), crossings(response, every, scale, self._level, True)
        if tallied:
            yield self._recompiled(list(tallied.values()))
        for table in network.tables:
            yield from self._entries(table)

    def _plain(self, numbers: list[Number]) -> _Measured:
        study, scale = self._study, self._scale(numbers)
        users = [study.tables.users[each.parameter] for each in numbers]
        owner = np.repeat(np.arange(len(numbers)), [len(factors) for factors in users])
        factors = np.array([factor for each in users for factor in each], dtype=np.intp)
        changed = np.array([each.parameter for each in numbers])[owner, None]
        steps = _imaginary_steps(scale.values)
        changes = np.zeros((len(numbers), study.columns))
        for some, tables in study.tables.edited(
            self._posterior.parameters, factors, changed, (scale.values + 1j * steps)[owner, None, None]
        ):
            rows = study.circuit.starts[factors[some]] + np.arange(len(tables))[:, None]
            np.add.at(changes, owner[some], _imaginary_sum(tables + self._posterior.gradients[rows], axis=0))
        derivatives = self._belief_change(changes, [study.part(each.statement) for each in numbers]) / steps

        response = responses.of_parameters(study, self._posterior, numbers)
        lifts = np.array([each.lifts is not None for each in numbers])
        if len(lifting := np.flatnonzero(lifts)):  # stating such a prior changes more than one table's numbers
            derivatives[lifting] = slopes(response, lifting, scale[lifting])
        uses = np.bincount(owner)
        hopeful = lifts | (uses > 1) | self._could_flip[factors[np.cumsum(uses) - 1]]
        return numbers, derivatives, self._crossings_among(hopeful, response, scale)

    def _recompiled(self, numbers: list[Number]) -> _Measured:
        """Each evaluation is a whole run here, so only numbers whose two extremes straddle the level are searched."""
        response, scale = responses.by_compiling(self._study, numbers), self._scale(numbers)
        derivatives, finite = np.zeros(len(numbers)), np.flatnonzero(np.isfinite(scale.values))
        if len(finite):
            derivatives[finite] = slopes(response, finite, scale[finite])
        extremes = np.where(scale.is_strength[:, None], np.column_stack([scale.floors, scale.floors * np.inf]), [0, 1])
        margins = response(np.arange(len(numbers)), extremes) - self._level
        hopeful: Array = ~np.asarray((margins > 0).all(axis=1) | (margins < 0).all(axis=1))
        return numbers, derivatives, self._crossings_among(hopeful, response, scale)

    def _entries(self, table: StatedTable) -> Iterator[_Measured]:
        rows = responses.TableRows(self._study, self._posterior, table)
        count, size = rows.entries.shape
        for state in range(size if size > 2 else 1):  # of two entries, the second follows from the first
            values = rows.entries[:, state]
            entries = zip(table.entry_ids(state), table.parameters[state::size], values.tolist(), strict=True)
            numbers = [
                Number(entry_id, parameter, "probability", value, False, table.statement, table.source)
                for entry_id, parameter, value in entries
            ]
            steps = _imaginary_steps(values)
            changes = _imaginary_sum(rows.terms(state, (values + 1j * steps)[:, None])[:, :, 0], axis=1)
            derivatives = self._belief_change(changes, [self._study.part(table.statement)]) / steps
            hopeful = np.full(count, self._could_flip[rows.node])
            yield numbers, derivatives, self._crossings_among(hopeful, rows.response(state), self._scale(numbers))

    def _crossings_among(self, hopeful: Array, response: Response, scale: Scale) -> Array:
        flips, some = np.full(len(hopeful), np.nan), np.flatnonzero(hopeful)
        if len(some):
            flips[some] = crossings(response, some, scale[some], self._level)
        return flips

    def _belief_change(self, changes: Array, parts: list[int]) -> Array:
        """The change in the thesis's belief, from small changes in the total of each column."""
        true, untrue = self._sides[parts].T
        with np.errstate(invalid="ignore"):
            change = changes[:, 0] * untrue - changes[:, 1:].sum(axis=1) * true
        return np.where(np.isnan(change), 0.0, change)

    def _scale(self, numbers: Sequence[Number]) -> Scale:
        floors = self._study.network.floors
        return Scale(
            np.array([each.value for each in numbers]),
            np.array([each.kind == "strength" for each in numbers]),
            np.array([floors.get(each.parameter, 1.0) for each in numbers]),
        )


def _imaginary_steps(values: Array) -> Array:
    """f(x + ih) has the imaginary part h f'(x), with none of the cancellation of a finite difference."""
    return np.clip(values * 1e-20, 1e-200, 1e-40)


def _imaginary_sum(logs: Array, axis: int) -> Array:
    with np.errstate(all="ignore"):
        total: Array = np.nansum(np.exp(logs.real) * np.sin(logs.imag), axis=axis)
    return total
