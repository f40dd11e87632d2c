"""Maps too large to enumerate, against sums and closed forms."""

import math
import random

import numpy as np
import pytest

import argodds
from meaning.agreement import same
from meaning.sketches import Relation, Sketch, Statement, argdown

PRIOR = 0.3
LOG_2 = math.log(2)


def logit(chance):
    return math.log(chance) - math.log1p(-chance)


def sigmoid(log_odds):
    return np.exp(-np.logaddexp(0, -log_odds))


def closely(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=0)


def claim_with(reasons):
    """Each reason is its premise's prior and the log of its strength, negative for an attack."""
    sketch = Sketch({"C": Statement(PRIOR)})
    for index, (prior, weight) in enumerate(reasons):
        sketch.statements[f"R{index}"] = Statement(prior)
        keys = {"strength": round(math.exp(abs(weight)), 12)}
        sketch.relations.append(Relation(f"R{index}", "+" if weight > 0 else "-", "C", keys))
    return argodds.loads(argdown(sketch))


def convolved(reasons, unit, start=PRIOR):
    """The claim's belief, where every weight is a whole number of units."""
    chances, lowest = np.ones(1), 0
    for prior, weight in reasons:
        padding = np.zeros(round(abs(weight) / unit))
        low, high = np.append(chances, padding), np.append(padding, chances)
        chances = (1 - prior) * low + prior * high if weight > 0 else prior * low + (1 - prior) * high
        lowest -= len(padding) * (weight < 0)
    return float(chances @ sigmoid(logit(start) + unit * (lowest + np.arange(len(chances)))))


def named_reasons(count):
    rng = random.Random(0)
    return [(rng.randint(5, 95) / 100, (-1) ** index * rng.choice([1, 2, 3, 4, 7]) * LOG_2) for index in range(count)]


def while_on(reasons, index, weight):
    """The claim's belief while one reason is on, had it this weight."""
    return convolved(reasons[:index] + reasons[index + 1 :], LOG_2, sigmoid(logit(PRIOR) + weight))


def test_two_hundred_reasons_of_named_strengths_are_exact():
    reasons = named_reasons(200)
    result, belief = argodds.analyze(claim_with(reasons), numbers=False), convolved(reasons, LOG_2)
    links = {link.id: link for link in result.links}
    assert result.exact
    assert result.statements["C"].belief == same(belief)
    for index, (prior, weight) in enumerate(reasons):
        on, off, found = while_on(reasons, index, weight), while_on(reasons, index, 0), result.statements[f"R{index}"]
        assert (found.belief, found.if_true, found.if_false) == same((prior, on, off))
        assert links[f"R{index}->C"].thesis_without == same(off)
        assert links[f"R{index}->C"].bayes_factor == same(math.exp(logit(belief) - logit(off)))


def test_derivatives_and_flips_among_forty_reasons():
    reasons = named_reasons(40)
    threshold = convolved(reasons, LOG_2) + 0.01
    numbers = {number.id: number for number in argodds.analyze(claim_with(reasons), threshold=threshold).numbers}
    assert convolved(reasons, LOG_2, numbers["C.prior"].flips_at) == same(threshold)
    for index, (prior, weight) in enumerate(reasons):
        on, off = while_on(reasons, index, weight), while_on(reasons, index, 0)
        number, flip = numbers[f"R{index}.prior"], (threshold - off) / (on - off)
        assert number.derivative == same(on - off)
        assert number.flips_at == same(flip if 0 < flip < 1 else None)

        number, sign = numbers[f"R{index}->C.strength"], math.copysign(1, weight)
        slope = prior * (while_on(reasons, index, weight + 1e-4) - while_on(reasons, index, weight - 1e-4)) / 2e-4
        assert number.derivative == closely(sign * slope / number.value, 1e-6)
        highest = prior + (1 - prior) * off if sign > 0 else off
        assert (number.flips_at is None) == (highest < threshold)
        if number.flips_at is not None:
            on = while_on(reasons, index, sign * math.log(number.flips_at))
            assert prior * on + (1 - prior) * off == same(threshold)


def test_forty_arbitrary_strengths_are_within_a_thousandth_and_say_so():
    rng, unit = random.Random(0), 1e-4
    reasons = [(rng.randint(5, 95) / 100, (-1) ** index * rng.randint(500, 20000) * unit) for index in range(40)]
    result = argodds.analyze(claim_with(reasons), numbers=False)
    assert not result.exact
    assert result.statements["C"].belief == pytest.approx(convolved(reasons, unit), abs=1e-3)
    for index in (0, 13, 39):
        (_, weight), others = reasons[index], reasons[:index] + reasons[index + 1 :]
        expected = [convolved(others, unit, start) for start in (sigmoid(logit(PRIOR) + weight), PRIOR)]
        found = result.statements[f"R{index}"]
        assert [found.if_true, found.if_false] == pytest.approx(expected, abs=1e-3)


def hypothesis_with(prior, pairs):
    sketch = Sketch({"H": Statement(prior)})
    for index, (a, b) in enumerate(pairs):
        sketch.statements[f"E{index}"] = Statement(observed="true")
        sketch.relations.append(Relation(f"E{index}", "+" if a > b else "-", "H", {"likelihood": [a, b]}))
    return argodds.loads(argdown(sketch))


@pytest.mark.parametrize(
    ("prior", "pairs"),
    [
        (0.4, [(0.02, 0.01)] * 1001 + [(0.01, 0.02)] * 1000),
        (1e-21, [(0.5, 0.005)] * 11),
        (1e-21, [(0.8, 0.1)]),
        (1e-21, [(0.3, 0.1)] * 244 + [(0.1, 0.3)] * 200),
        (0.5, [(0.9, 0.1)] * 100),
    ],
    ids=[
        "thousands of findings",
        "a tiny prior overcome",
        "a tiny belief",
        "a tiny prior and hundreds",
        "all but sure",
    ],
)
def test_nothing_underflows(prior, pairs):
    result = argodds.analyze(hypothesis_with(prior, pairs))
    links, numbers = ({each.id: each for each in results} for results in (result.links, result.numbers))
    findings = {finding.statement: finding for finding in result.findings}
    weight = math.fsum(math.log(a / b) for a, b in pairs)
    log_odds = logit(prior) + weight
    spread = sigmoid(log_odds) * sigmoid(-log_odds)
    assert result.statements["H"].states == closely({"true": sigmoid(log_odds), "false": sigmoid(-log_odds)}, 1e-8)
    assert numbers["H.prior"].derivative == closely(spread / prior / (1 - prior), 1e-6)
    assert numbers["H.prior"].flips_at == closely(sigmoid(-weight), 1e-6)
    for index, (a, b) in enumerate(pairs):
        finding, link, rest = findings[f"E{index}"], links[f"E{index}->H"], log_odds - math.log(a / b)
        assert (finding.bayes_factor, finding.bayes_factor_alone, link.bayes_factor) == closely((a / b,) * 3, 1e-8)
        assert link.thesis_without == closely(sigmoid(rest), 1e-8)
        assert result.statements[f"E{index}"].if_false == closely(sigmoid(rest + math.log((1 - a) / (1 - b))), 1e-8)
        number, flip = numbers[f"E{index}->H.likelihood.if_true"], b * math.exp(-rest)
        assert number.derivative == closely(spread / a, 1e-6)
        assert number.flips_at == (closely(flip, 1e-6) if flip < 1 else None)


def test_odds_past_the_range_of_a_float_keep_their_bayes_factors():
    result = argodds.analyze(hypothesis_with(0.5, [(0.9, 0.1)] * 1000), numbers=False)
    assert result.statements["H"].belief == same(1)
    assert [finding.bayes_factor for finding in result.findings] == closely([9] * 1000, 1e-8)
    assert [link.bayes_factor for link in result.links] == closely([9] * 1000, 1e-8)
