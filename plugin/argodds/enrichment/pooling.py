"""Several people's answers as one number: the mean of log-odds for probabilities, and of logs for strengths."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from argodds.enrichment.answers import Answer, is_same, is_strength
from argodds_schemas.maps import Origin
from argodds_schemas.problems import MeaningError, Note

_CERTAINTY = math.log(1000)  # what 0, 1 and absolute count as beside other answers, or one would overrule them all
_DIGITS = 4


class Vote(NamedTuple):
    value: float
    answer: Answer


class Value(NamedTuple):
    number: float
    origin: Origin
    is_pooled: bool = False


class Pool(NamedTuple):
    value: Value
    spread: float = 0.0  # between the furthest answers, as a difference of logs
    note: Note | None = None


def pool(number_id: str, key: str, votes: Sequence[Vote]) -> Pool:
    by_sheet: dict[str, Vote] = {}
    for vote in votes:
        first = by_sheet.setdefault(vote.answer.sheet, vote)
        if not is_same(first.value, vote.value):
            fix = "Keep one of the two. To pool them, give each person a sheet of their own."
            raise MeaningError(
                f"one sheet has two answers for '{number_id}'", vote.answer.place, fix, [first.answer.place]
            )
    votes = list(by_sheet.values())
    sources = dict.fromkeys(vote.answer.source for vote in votes if vote.answer.source)
    origin = Origin(votes[0].answer.place, "; ".join(sources) or None)
    if all(is_same(vote.value, votes[0].value) for vote in votes):
        return Pool(Value(votes[0].value, origin))

    logs = [math.log(vote.value) if is_strength(key) else _log_odds(vote.value) for vote in votes]
    bound = max([_CERTAINTY, *(abs(each) for each in logs if math.isfinite(each))])
    bounded = [max(-bound, min(bound, each)) for each in logs]
    mean, spread = fmean(bounded), max(bounded) - min(bounded)
    number = _short(math.exp(mean)) if is_strength(key) else _probability(mean)
    answers = ", ".join(f"{vote.value:.6g} ({vote.answer.sheet})" for vote in votes)
    factor = math.exp(min(spread, 700))
    message = f"'{number_id}' is pooled to {number:.12g} from {answers}. "
    message += f"{'They' if is_strength(key) else 'Their odds'} differ by a factor of {factor:,.1f}."
    if bounded != logs:
        message += f" A certainty counts as {math.exp(min(bound, 700)):,.0f} to 1 here."
    return Pool(Value(number, origin, is_pooled=True), spread, Note("disagreement", message))


def _log_odds(chance: float) -> float:
    return math.log(chance) - math.log1p(-chance) if 0 < chance < 1 else math.copysign(math.inf, chance - 0.5)


def _probability(log_odds: float) -> float:
    """With as many digits near 1 as near 0."""
    odds = math.exp(-abs(log_odds))
    smaller = _short(odds / (1 + odds))
    return smaller if log_odds < 0 else complement(smaller)


def complement(chance: float) -> float:
    """1 - chance, without the noise of binary fractions."""
    exact = 1 - chance
    short = round(exact, 15)
    return short if 0 < short < 1 and (exact > 1e-6 or math.isclose(short, exact, rel_tol=1e-6)) else exact


def _short(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")
