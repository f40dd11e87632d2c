"""A running total of many links, whose states are the distinct partial sums. Its tables grow with those, not as 2^n."""

import math
from collections.abc import Sequence

import numpy as np

from argodds.compile.builder import Builder
from argodds.compile.formulas import Weights
from argodds_schemas.network import Array, Tally, Term
from argodds_schemas.problems import LimitError

_UNIT = math.log(2)  # the named strengths are whole numbers of these
_ALWAYS_EXACT = 2**14  # states
# On a grid, each amount goes to one of its two neighbors by chance, which keeps its mean. If the variances add up
# to v, the chances in the table are off by a factor within 1 + v/2, and a belief by less than v/7.
_GRID_VARIANCE = 6e-3
_CELLS_PER_STATE = 16  # what one state of a tally costs by the time that it is in a circuit

_Outcomes = list[tuple[float, float]]  # what a link adds while it is on, and with what chance
_Step = tuple[Array, Array, int]  # entries (total before, gate, total after), their chances, the number of totals


def add_tally(builder: Builder, about: str, terms: Sequence[Term]) -> tuple[int, Array, int]:
    """Returns the variable of the total, what each of its states stands for, and the parameter of its offset."""
    amounts = {term: float(term.amount(builder.values[term.parameter])) / _UNIT for term in terms}
    terms = sorted(terms, key=lambda term: abs(amounts[term]))
    finite = [amount for amount in amounts.values() if math.isfinite(amount)]
    off_grid = sum(not math.isclose(amount, round(amount)) for amount in finite)
    cuts = math.ceil(_UNIT * math.sqrt(off_grid / 4 / _GRID_VARIANCE))
    may_use_grid = off_grid and not terms[0].is_power
    most = max(_ALWAYS_EXACT, cuts * sum(map(abs, finite))) if may_use_grid else math.inf
    totals, steps = _steps(builder, about, [[(amounts[term], 1.0)] for term in terms], most)
    if not steps:
        totals, steps = _steps(builder, about, [_on_grid(amounts[term] * cuts) for term in terms], math.inf)
        totals, builder.exact = totals / cuts, False
        message = (
            f"'{builder.name(about)}' has so many different strengths that they are added on a grid. Beliefs are "
            "within 0.001. Named strengths would keep them exact."
        )
        builder.note("approximate", message, builder.map.statements[about].place)

    before: list[int] = []
    for term, (entries, chances, size) in zip(terms, steps, strict=True):
        after = builder.helper(about, f"A running total of the links into {builder.name(about)}", size)
        builder.factor(Weights(chances), [*before, term.gate, after], (), entries[:, 1 - len(before) :])
        before = [after]
    builder.tallies.append(Tally(tuple(terms), builder.parameter(0.0)))
    return before[0], totals * _UNIT, builder.tallies[-1].offset


def _on_grid(amount: float) -> _Outcomes:
    if math.isinf(amount) or math.isclose(amount, round(amount)):
        return [(float(np.round(amount)), 1.0)]
    below = math.floor(amount)
    return [(below, below + 1 - amount), (below + 1, amount - below)]


def _steps(builder: Builder, about: str, links: list[_Outcomes], most_states: float) -> tuple[Array, list[_Step]]:
    """The final totals and the steps to them. There are no steps if it would take too many states."""
    totals, steps, states = np.zeros(1), [], 0
    for outcomes in links:
        amounts, chances = np.array([(0.0, 1.0), *outcomes]).T
        with np.errstate(invalid="ignore"):
            sums = totals + amounts[:, None]
        outcome, before = np.nonzero(~np.isnan(sums))  # an absolute support and an absolute attack cannot both be on
        _, first, after = np.unique(sums[outcome, before].round(10), return_index=True, return_inverse=True)
        totals = sums[outcome, before][first]
        states += len(totals)
        if len(totals) > most_states:
            return totals, []
        if states * _CELLS_PER_STATE > builder.max_cells:
            message = f"adding up the {len(links):,} links of '{builder.name(about)}' passes the memory budget"
            fix = "Group them under intermediate claims, or raise the budget with --memory."
            raise LimitError(message, builder.map.statements[about].place, fix)
        steps.append((np.column_stack([before, outcome == 0, after]).astype(np.int32), chances[outcome], len(totals)))
    return totals, steps
