"""The joint chance of everything with the thesis, kept in a form that can answer "what if?"."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from argodds.analysis.compiled import Compiled
from argodds.analysis.model import Model, chances
from argodds.inference.arithmetic import Cells
from argodds.inference.kernels import log_sum, spans
from argodds.inference.regions import Regions
from argodds.inference.tables import CELLS_AT_ONCE, batches
from argodds_schemas.changes import Changes
from argodds_schemas.network import UNOBSERVED, Array, Factor, Observation


class Propagation(NamedTuple):
    """Both passes, with a column for each state of the thesis. In the first, the thesis is true."""

    parameters: Array
    values: Cells
    gradients: Cells


def log_odds(totals: Array) -> Array:
    """Of the first along the last axis against the others. NaN where all are impossible."""
    with np.errstate(invalid="ignore"):
        odds: Array = totals[..., 0] - log_sum(totals[..., 1:])
    return odds


def belief(totals: Array) -> Array:
    return chances(totals[..., 0], log_sum(totals[..., 1:]))


class Study(Model):
    """The network with three additions that change no belief.

    Each thesis gets a factor that holds it in a state for each column. Each conclusion that must be earned, and each
    `observable` variable, gets one for a finding. The factor that switches a link gets an axis for its conclusion.
    """

    def __init__(self, compiled: Compiled, changes: Changes, memory: float, observable: Iterable[int] = ()):
        self.changes = changes
        self.memory = memory
        argument_map, network, self.theses = compiled
        self._thesis_events = [network.statements[key] for key in self.theses.keys]
        self.columns = max((network.sizes[variable] for variable, _ in self._thesis_events), default=2)

        factors = list(network.factors)
        conclusions = {
            switch.parameter: network.statements[switch.conclusion][0]
            for switch in network.switches.values()
            if switch.parameter is not None
        }
        self.switch_factors: dict[int, int] = {}
        self.finding_factors: dict[int, int] = {}  # by variable
        for index, factor in enumerate(factors):
            if isinstance(factor.formula, Observation):
                self.finding_factors[factor.scope[0]] = index
            for switch in conclusions.keys() & factor.parameters if conclusions else ():
                self.switch_factors[switch] = index
                if conclusions[switch] not in factors[index].scope:
                    factors[index] = factors[index].widened(conclusions[switch], network.sizes[conclusions[switch]])

        extra = len(network.values)
        observations = {size: Observation(size) for size in set(network.sizes)}
        unobserved = [v for v in dict.fromkeys([*network.earning, *observable]) if v not in network.findings]
        self.finding_factors.update(zip(unobserved, range(len(factors), len(factors) + len(unobserved)), strict=True))
        added = unobserved + [variable for variable, _ in self._thesis_events]
        factors += [Factor(observations[network.sizes[v]], (v,), (extra + i,)) for i, v in enumerate(added)]

        parts = [self.theses.part_of[network.statements[key][0]] for key in network.about]
        super().__init__(argument_map, network, factors, memory, self.columns, parts)
        self.parameters = np.append(network.values, np.full(len(added), UNOBSERVED))

    def part(self, key: str) -> int:
        return self.theses.part_of[self.network.statements[key][0]]

    def propagate(self, parameters: Array) -> Propagation:
        leaves = self.tables.leaves(parameters).repeat(self.columns, axis=1)
        if self._thesis_events:
            variables, states = np.array(self._thesis_events).T
            nodes, sizes = np.arange(len(self.factors) - len(variables), len(self.factors)), self.sizes[variables]
            held = spans(-states, sizes) % sizes.repeat(sizes)  # the column in which each of their states holds
            leaves[self.circuit.rows_of(nodes)] = np.where(held[:, None] == np.arange(self.columns), 0.0, -np.inf)
        return Propagation(parameters, *self.propagate_leaves(leaves))

    def thesis_totals(self, propagation: Propagation) -> Array:
        """By part and column."""
        rows = self.circuit.starts[[self.plan.roots[part] for part in range(len(self.theses.keys))]]
        totals: Array = propagation.values[rows] + propagation.gradients[rows]
        return totals

    def what_if(self, propagation: Propagation, changed: Array, to: Array) -> Array:
        """The totals (question, case, column) had the parameters changed[question] the values to[question, :, case].

        A question with fewer parameters than others is padded with -1.
        """
        users = self.tables.users
        groups = [sorted({factor for each in row for factor in users.get(each, ())}) for row in changed.tolist()]
        totals = np.empty((len(groups), to.shape[2], self.columns))
        if groups:
            self._answer(propagation, groups, changed, to, totals)
        return totals

    def _answer(
        self, propagation: Propagation, groups: Sequence[list[int]], changed: Array, to: Array, totals: Array
    ) -> None:
        regions = Regions(self.circuit, groups)
        cases_at_once = CELLS_AT_ONCE // (regions.size * self.columns)
        if cases_at_once < to.shape[2] and len(groups) > 1:
            del regions
            for half in (slice(len(groups) // 2), slice(len(groups) // 2, None)):
                self._answer(propagation, groups[half], changed[half], to[half], totals[half])
            return
        question = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        factors = np.array([factor for group in groups for factor in group], dtype=np.intp)
        for cases in batches(to.shape[2], cases_at_once):
            values = to[question][:, :, cases]
            own = regions.leaves(propagation.values, values.shape[2])
            for some, tables in self.tables.edited(propagation.parameters, factors, changed[question], values):
                rows = regions.circuit.starts[regions.members[some]] + np.arange(len(tables))[:, None]
                own[rows] = tables.repeat(self.columns, axis=2)
            totals[:, cases] = regions.totals(own, propagation.gradients)
