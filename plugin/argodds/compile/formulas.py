"""The formulas of tables: what a variable starts from, and what causes and reasons then do to it.

A formula that wraps another adds its inputs after the inner one's, and takes its parameters from the end. Each must
work on complex parameters too, since that is how derivatives are taken.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from argodds_schemas.network import Array

Input = tuple[int, int]  # the number of states of a variable, and the one that counts as true


@lru_cache(maxsize=256)
def truths(inputs: tuple[Input, ...]) -> Array:
    """Whether each input is true, of shape (input, row, 1), with the last input varying fastest."""
    sizes = [size for size, _ in inputs]
    states = np.indices(sizes, dtype=np.int32).reshape(len(inputs), int(np.prod(sizes)), 1)
    true: Array = states == np.array([state for _, state in inputs], dtype=np.int32).reshape(-1, 1, 1)
    return true


def binary(chance: Array) -> Array:
    return np.stack([chance, 1 - chance], axis=-2)


def inverse(strength: Array) -> Array:
    is_absolute = np.isinf(strength)
    return np.where(is_absolute, 0, 1 / np.where(is_absolute, 1, strength))


class Chances(ABC):
    """A conditional distribution whose entries are large enough to be computed without logarithms."""

    @abstractmethod
    def table(self, parameters: Array) -> Array:
        """The chances, of shape (row, state, batch)."""

    def log_table(self, parameters: Array) -> Array:
        logs: Array = np.log(self.table(parameters))
        return logs


@dataclass(frozen=True)
class Prior(Chances):
    """Parameter: the chance of the first state. The others share the rest."""

    size: int = 2

    def table(self, parameters: Array) -> Array:
        is_first = np.arange(self.size)[None, :, None] == 0
        table: Array = np.where(is_first, parameters[0], (1 - parameters[0]) / (self.size - 1))
        return table


@dataclass(frozen=True)
class Stated(Chances):
    """Parameters: every entry, row by row."""

    rows: int
    size: int

    def table(self, parameters: Array) -> Array:
        return parameters.reshape(self.rows, self.size, -1)


@dataclass(frozen=True)
class Copy(Chances):
    """The same state as its one input."""

    size: int

    def table(self, parameters: Array) -> Array:
        return np.eye(self.size)[:, :, None].repeat(parameters.shape[1], axis=2)


@dataclass(frozen=True)
class Negated(Chances):
    """A table that was stated for the contradictory."""

    inner: Chances

    def table(self, parameters: Array) -> Array:
        return self.inner.table(parameters)[:, ::-1]


@dataclass(frozen=True)
class Gate(Chances):
    """True if all that is needed is true, the link holds, and each blocker is false or fails.

    Parameters: the switch, the chance that it holds, and the strength of each blocker.
    """

    needed: tuple[Input, ...]
    blockers: int = 0

    def table(self, parameters: Array) -> Array:
        true = truths(self.needed + ((2, 0),) * self.blockers)
        chance = true[: len(self.needed)].all(axis=0) * parameters[0] * parameters[1]
        for blocks, strength in zip(true[len(self.needed) :], parameters[2:], strict=True):
            chance = np.where(blocks, chance * inverse(strength), chance)
        return binary(chance)


@dataclass(frozen=True)
class NotBoth:
    """The constraint of a strict contrary. Parameter: the switch."""

    inputs: tuple[Input, Input]

    def log_table(self, parameters: Array) -> Array:
        return np.where(truths(self.inputs).all(axis=0) & (parameters[0].real != 0), -np.inf, 0.0)


@dataclass(frozen=True)
class Conditional(Chances):
    """A `chance` pair. Parameters: the pair, and the switch."""

    cause: Input

    def table(self, parameters: Array) -> Array:
        if_on, if_off, switch = parameters
        return binary(np.where(truths((self.cause,))[0] & (switch.real != 0), if_on, if_off))


@dataclass(frozen=True)
class Likelihoods:
    """How three parameters give a link's pair, and the prior of its conclusion."""

    key: str
    is_attack: bool
    prior_is_negated: bool

    def __call__(self, first: Array, second: Array, prior: Array) -> tuple[Array, Array, Array]:
        if self.key != "likelihood":
            right = first if self.key == "reliability" else 1 / (1 + inverse(first))
            wrong = 1 - first if self.key == "reliability" else right * inverse(first)
            first, second = (wrong, right) if self.is_attack else (right, wrong)
        return first, second, 1 - prior if self.prior_is_negated else prior


@dataclass(frozen=True)
class BackwardPremise(Chances):
    """The chance of a cause whose numbers are known backwards. Parameters: those of its Likelihoods."""

    likelihoods: Likelihoods

    def table(self, parameters: Array) -> Array:
        a, b, prior = self.likelihoods(*parameters)
        table: Array = prior * binary(a) + (1 - prior) * binary(b)
        return table[None]


@dataclass(frozen=True)
class BackwardConclusion(Chances):
    """The effect of such a cause, by Bayes' rule. Parameters: those of its Likelihoods, and the switch."""

    likelihoods: Likelihoods
    cause: Input

    def table(self, parameters: Array) -> Array:
        a, b, prior = self.likelihoods(*parameters[:3])
        is_on = truths((self.cause,))[0] & (parameters[3].real != 0)
        joint = np.stack([prior * np.where(is_on, a, 1 - a), (1 - prior) * np.where(is_on, b, 1 - b)], axis=1)
        total = joint.sum(axis=1, keepdims=True)
        return np.where(total == 0, binary(prior), joint / total)


@dataclass(frozen=True)
class Sign:
    """One link of a piece of evidence. Its inputs are the conclusion and, if it has one, its gate."""

    likelihoods: Likelihoods
    conclusion: Input
    has_gate: bool
    is_negated: bool  # stated for the contradictory of the evidence


@dataclass(frozen=True)
class Evidence(Chances):
    """The pooled pairs of a piece of evidence.

    Parameters: for each link those of its Likelihoods, `otherwise` (NaN for the default) and the switch; then the base.
    """

    signs: tuple[Sign, ...]
    base: Literal["derived", "stated", "negated"]

    def table(self, parameters: Array) -> Array:
        inputs = tuple(each for sign in self.signs for each in [sign.conclusion, (2, 0)][: 1 + sign.has_gate])
        true = iter(truths(inputs))
        links, bases, off_chances = [], [], []
        for sign, own in zip(self.signs, parameters[:-1].reshape(len(self.signs), 5, -1), strict=True):
            a, b, prior = sign.likelihoods(*own[:3])
            states = slice(None, None, -1 if sign.is_negated else 1)
            chances = binary(np.where(next(true), a, b))[:, states]
            is_on = (next(true) if sign.has_gate else np.True_) & (own[4:].real != 0)
            links.append((chances, is_on[:, None]))
            bases.append(binary(a * prior + b * (1 - prior))[states])
            off_chances.append(binary(np.where(np.isnan(own[3]), (a + b) / 2, own[3]))[states])
        otherwise = np.mean(off_chances, axis=0)
        if len(links) == 1:
            return np.where(links[0][1], links[0][0], otherwise)
        stated = binary(parameters[-1])[:: -1 if self.base == "negated" else 1]
        base = np.mean(bases, axis=0) if self.base == "derived" else stated
        pooled, any_on = base, np.False_
        for chances, is_on in links:
            pooled = pooled * np.where(is_on, chances / base, 1)
            pooled, any_on = pooled / pooled.sum(axis=1, keepdims=True), any_on | is_on
        return np.where(any_on, pooled, otherwise)


@dataclass(frozen=True)
class Caused(Chances):
    """One step of a noisy-OR: the cause may force a state. Parameters: the power, and the switch."""

    inner: Chances
    cause: Input
    state: int

    def table(self, parameters: Array) -> Array:
        power = truths((self.cause,))[0] * parameters[-2] * parameters[-1]
        return _forced(self.inner.table(parameters[:-2]), self.state, power, 1 - power)


@dataclass(frozen=True, eq=False)
class CausedByTally(Chances):
    """Many causes at once, from a tally of -log(1 - power). Parameter: the tally's offset."""

    inner: Chances
    totals: Array
    state: int

    def table(self, parameters: Array) -> Array:
        total = np.maximum(self.totals[:, None] + parameters[-1].real, 0)
        return _forced(self.inner.table(parameters[:-1]), self.state, -np.expm1(-total), np.exp(-total))


def _forced(start: Array, state: int, chance: Array, rest: Array) -> Array:
    table: Array = start[:, None] * rest[:, None] + (np.arange(2) == state)[:, None] * chance[:, None]
    return table.reshape(-1, *start.shape[1:])


@dataclass(frozen=True)
class Reasons:
    """Reasons add in log-odds. Parameters: for each, its strength and the exponent that it has while it is on."""

    inner: Chances
    reasons: tuple[Input, ...]

    def log_table(self, parameters: Array) -> Array:
        count = 2 * len(self.reasons)
        strengths, exponents = parameters[-count::2], parameters[1 - count :: 2].real
        is_on = truths(self.reasons)[:, :, 0].T
        is_absolute = np.isinf(strengths)
        totals = is_on @ (exponents * np.log(np.where(is_absolute, 1, strengths)))
        start = self.inner.table(parameters[:-count])
        if not is_absolute.any():
            return _shifted(start, totals)
        return _shifted(
            start, totals, (is_on @ (is_absolute & (exponents > 0)), is_on @ (is_absolute & (exponents < 0)))
        )


@dataclass(frozen=True, eq=False)
class ReasonsByTally:
    """Many reasons at once, from a tally of their log strengths. Parameter: the tally's offset."""

    inner: Chances
    totals: Array

    def log_table(self, parameters: Array) -> Array:
        totals = self.totals[:, None]
        finite = np.where(np.isinf(totals), 0, totals) + parameters[-1]
        return _shifted(self.inner.table(parameters[:-1]), finite, (totals == np.inf, totals == -np.inf))


def _shifted(start: Array, totals: Array, absolute: tuple[Array, Array] | None = None) -> Array:
    """Add each total to the log-odds of the first state. An absolute reason for it, or against it, rules states out."""
    is_first = np.arange(start.shape[1])[:, None] == 0
    logs = np.log(start)[:, None] + is_first * totals[:, None]
    if absolute:
        logs = np.where(np.where(is_first, absolute[1][:, None], absolute[0][:, None]), -np.inf, logs)
    logs = logs - np.maximum(logs.real.max(axis=2, keepdims=True), -1e300)
    total = np.exp(logs).sum(axis=2, keepdims=True)
    shifted: Array = logs - np.log(np.where(total == 0, 1, total))
    return shifted


@dataclass(frozen=True, eq=False)
class Weights:
    """The entries of a sparse table that depends on no parameter."""

    weights: Array

    def log_table(self, parameters: Array) -> Array:
        logs: Array = np.log(self.weights)[:, None].repeat(parameters.shape[1], axis=1)
        return logs
