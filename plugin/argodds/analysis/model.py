"""A network with a plan that fits the memory budget, ready to run with any parameters."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from argodds.analysis.conflicts import explain_conflict
from argodds.inference.arithmetic import Cells
from argodds.inference.circuit import Circuit, bytes_needed
from argodds.inference.ordering import TooCostlyError
from argodds.inference.plan import make_plan
from argodds.inference.tables import Tables
from argodds_schemas.maps import Map
from argodds_schemas.network import UNOBSERVED, Array, Factor, Network
from argodds_schemas.problems import LimitError, listing

_GIGABYTE = 2**30
_MOST_BYTES_PER_CELL = 2_500  # so that a plan far within the budget need not be costed in detail


def max_cells(memory: float, columns: int = 1) -> float:
    """At most this many cells, each with a value and a gradient, fit a budget in gigabytes."""
    return memory * _GIGABYTE / (16 * columns)


def chances(logs: Array, complements: Array) -> Array:
    """Probabilities from the logs of both sides. Only what is certain comes out as 0 or 1."""
    with np.errstate(invalid="ignore"):
        chance = np.exp(logs - np.logaddexp(logs, complements))
    low, high = np.where(logs > -np.inf, 5e-324, 0), np.where(complements > -np.inf, 1 - 2**-53, 1)
    kept_apart: Array = np.clip(chance, low, high)
    return kept_apart


class Model:
    def __init__(
        self,
        argument_map: Map,
        network: Network,
        factors: Sequence[Factor],
        memory: float,
        columns: int = 1,
        parts: Sequence[int] = (),
    ):
        self.map = argument_map
        self.network = network
        self.factors = factors
        self.parameters = network.values
        try:
            self.plan = make_plan(network.sizes, factors, max_cells(memory, columns), parts)
        except TooCostlyError as error:
            raise self._refusal(error.variables, error.cells / max_cells(1, columns), memory) from None
        if sum(self.plan.cells) * columns * _MOST_BYTES_PER_CELL > memory * _GIGABYTE:
            needed = bytes_needed(self.plan, columns) / _GIGABYTE
            if needed > memory:
                raise self._refusal(self.plan.largest, needed, memory)
        self.circuit = Circuit(self.plan)
        self.tables = Tables(factors, self.circuit)
        self.sizes = np.array(network.sizes, dtype=np.intp)
        self.first_states = self.sizes.cumsum() - self.sizes  # of each variable, in a list of all states
        self.state_rows = self.circuit.rows_of(np.array(self.plan.marginals, dtype=np.intp))
        self.root_rows = self.circuit.starts[list(self.plan.roots.values())]

    def propagate_leaves(self, leaves: Array) -> tuple[Cells, Cells]:
        """Both passes: the values, and gradients that are scaled to make each part's columns add up to 1."""
        values = self.circuit.forward(leaves)
        totals = np.logaddexp.reduce(values[self.root_rows], axis=1, keepdims=True)
        if totals.min() == -np.inf:
            raise explain_conflict(self.map, self.network, self._is_possible)
        return values, self.circuit.backward(values, self.root_rows, -totals)

    def marginals(self, parameters: Array) -> Array:
        """The log chance of every state of every variable."""
        values, gradients = self.propagate_leaves(self.tables.leaves(parameters))
        logs: Array = values[self.state_rows] + gradients[self.state_rows]
        return logs[:, 0]

    def state_chances(self, logs: Array) -> Array:
        """Those logs as probabilities."""
        possible = np.add.reduceat(logs > -np.inf, self.first_states, dtype=np.intp).repeat(self.sizes)
        totals = np.logaddexp.reduceat(logs, self.first_states).repeat(self.sizes)
        chance = np.minimum(np.maximum(np.exp(logs - totals), 5e-324), 1 - 2**-53)
        return np.where(logs == -np.inf, 0.0, np.where(possible == 1, 1.0, chance))

    def keeping(self, kept: Collection[int]) -> Array:
        """The parameters with every finding retracted but those on these variables."""
        parameters = self.parameters.copy()
        for variable in self.network.findings.keys() - set(kept):
            parameters[self.network.findings[variable].parameter] = UNOBSERVED
            if variable in self.network.earning:
                parameters[self.network.earning[variable]] = 1
        return parameters

    def _is_possible(self, kept: Collection[int]) -> bool:
        values = self.circuit.forward(self.tables.leaves(self.keeping(kept)))
        return not np.isneginf(values[self.root_rows]).any()

    def _refusal(self, variables: Sequence[int], needed: float, memory: float) -> LimitError:
        keys = [key for key, _ in Counter(self.network.about[each] for each in variables).most_common()]
        message = (
            f"exact inference needs at least {needed:.3g} GB, more than the memory budget of {memory:g} GB, because "
            f"{listing(self.map.statements[key].name for key in keys)} are all tied to each other"
        )
        fix = "Remove some of the links among them, or raise the budget with --memory."
        return LimitError(message, self.map.statements[keys[0]].place, fix)
