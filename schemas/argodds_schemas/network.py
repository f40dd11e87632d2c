"""A compiled map: discrete variables, and factors whose tables are functions of a vector of parameters.

The joint distribution is the normalized product of the factors. Everything that can be asked about is a parameter:
each number, each link's switch and each finding. So every question of an analysis has the form
"what if these parameters had other values?".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from argodds_schemas.problems import Note, Place
from argodds_schemas.results import LinkKind

Array = NDArray[Any]
NumberKind = Literal["probability", "strength"]
Event = tuple[int, int]  # a variable, and the state that it is in

UNOBSERVED = -1.0


class Formula(Protocol):
    """The rule for a factor's table. Equal formulas are evaluated together, so they are hashable."""

    def log_table(self, parameters: Array) -> Array:
        """Map parameters of shape (count, batch), real or complex, to logs whose last axis is the batch."""


class Factor(NamedTuple):
    """A table over some variables. If it is a conditional distribution, it is that of the last one."""

    formula: Formula
    scope: tuple[int, ...]
    parameters: Sequence[int]
    entries: Array | None = None  # for a sparse table, the states (entry, variable) of each cell that is not 0

    def widened(self, variable: int, size: int) -> "Factor":
        """The same factor with one more axis, along which it is constant."""
        return Factor(_Widened(self.formula, size), (*self.scope, variable), self.parameters)


@dataclass(frozen=True)
class _Widened:
    inner: Formula
    size: int

    def log_table(self, parameters: Array) -> Array:
        return self.inner.log_table(parameters).reshape(-1, parameters.shape[1]).repeat(self.size, axis=0)


@dataclass(frozen=True)
class Verbatim:
    """The formula of a table whose entries are its parameters, which are consecutive."""

    def log_table(self, parameters: Array) -> Array:
        logs: Array = np.log(parameters)
        return logs


@dataclass(frozen=True)
class Observation:
    """The formula of a finding. Its one parameter is the observed state, or UNOBSERVED."""

    size: int

    def log_table(self, parameters: Array) -> Array:
        state = parameters[0].real
        return np.where((state == UNOBSERVED) | (state == np.arange(self.size)[:, None]), 0.0, -np.inf)


class Number(NamedTuple):
    """A parameter that the author stated, or could state."""

    id: str
    parameter: int
    kind: NumberKind
    value: float  # the parameter itself is NaN if its formula derives it from others
    default: bool
    statement: str  # a statement in the same part of the map
    source: str | None = None
    lifts: int | None = None  # a parameter of `Network.earning` that stating this number would set to 0


class Switch(NamedTuple):
    """How a link was compiled. Setting the parameter to 0 switches it off. A link with no weight has none."""

    kind: LinkKind
    conclusion: str
    parameter: int | None


class Finding(NamedTuple):
    statement: str
    state: str
    parameter: int  # of its Observation
    place: Place | None


class Term(NamedTuple):
    """What one link adds to a tally while its gate variable is true."""

    gate: int
    parameter: int
    scale: float
    is_power: bool = False

    def amount(self, value: Array | float) -> Array:
        with np.errstate(divide="ignore"):
            amount: Array = self.scale * (-np.log1p(-np.asarray(value)) if self.is_power else np.log(value))
        return amount


class Tally(NamedTuple):
    """A running sum of many links. Its states depend on their numbers, so those are no factor's parameters."""

    terms: tuple[Term, ...]
    offset: int  # a parameter, normally 0, that is added to the total


class StatedTable(NamedTuple):
    """A table that the author wrote out. Its entries are consecutive parameters, row by row."""

    statement: str
    id: str
    parameters: range
    given: tuple[tuple[str, ...], ...]  # the states of each parent
    states: tuple[str, ...]
    source: str | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.parameters) // len(self.states), len(self.states)

    def entry_ids(self, state: int) -> list[str]:
        """For each row, the id of its entry for a state."""
        rows = (f"[{','.join(row)}]" for row in product(*self.given)) if self.given else [""]
        return [f"{self.id}{row}.{self.states[state]}" for row in rows]


@dataclass(frozen=True, repr=False)
class Network:
    sizes: Sequence[int]  # the number of states of each variable
    about: Sequence[str]  # the statement that each variable is, or helps to compute
    helpers: Mapping[int, str]  # what each variable that is no statement stands for
    factors: Sequence[Factor]
    values: Array  # of the parameters
    statements: Mapping[str, Event]  # when each is true
    numbers: Sequence[Number]
    floors: Mapping[int, float]  # strengths below which a duplicate link would take over, by parameter
    tables: Sequence[StatedTable]
    tallies: Sequence[Tally]
    switches: Mapping[str, Switch]
    findings: Mapping[int, Finding]  # by variable
    earning: Mapping[int, int]  # by variable: a parameter that is 1 while the variable has to be earned
    exact: bool
    notes: tuple[Note, ...]
