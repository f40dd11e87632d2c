"""Holds every result of an analysis to the oracle."""

import math

import numpy as np
import pytest

import argodds
from meaning.oracle import Oracle, bayes_factor
from meaning.sketches import argdown

PROBABILITIES = [1e-7, 1e-4, *np.linspace(0.01, 0.99, 24), 1 - 1e-4, 1 - 1e-7]
STRENGTHS = [1 + 1e-7, *np.geomspace(1.1, 200, 22), 1e3, 1e5, 1e7]


def same(expected):
    return None if expected is None else pytest.approx(expected, rel=1e-9, abs=1e-9)


def assert_agrees(sketch, threshold=0.5, **suppose):
    """Checks every result, and returns the analysis."""
    argument_map, oracle = argodds.loads(argdown(sketch)), Oracle(sketch, **suppose)
    result, worlds = argodds.analyze(argument_map, threshold=threshold, **suppose), oracle.worlds()
    assert result.exact
    assert {title: found.thesis for title, found in result.statements.items()} == oracle.theses, "theses"
    assert sorted(result.theses) == sorted(set(oracle.theses.values()))
    beliefs = {title: worlds.belief(title) for title in oracle.theses}
    assert argodds.beliefs(argument_map, **suppose) == same(beliefs), "beliefs"
    for title, found in result.statements.items():
        _check_statement(oracle, worlds, title, found)
    _check_links(oracle, worlds, result.links)
    _check_findings(oracle, worlds, result.findings)
    listed = {number.id for number in result.numbers}
    stated = {id for id, (_, default) in worlds.numbers.items() if not default and ".table" not in id}
    assert stated <= listed, "a stated number is not listed"
    for number in result.numbers:
        if number.id in worlds.numbers:
            value, default = worlds.numbers[number.id]
            assert (number.value, number.default) == (same(float(value)), default), f"value of {number.id}"
        _check_number(oracle, number, threshold)
    return result


def _check_statement(oracle, worlds, title, found):
    states = {state: worlds.chance(event) for state, event in worlds.states(title).items()}
    assert found.states == same(states), f"states of {title}"
    assert found.belief == same(worlds.belief(title)), f"belief of {title}"
    assert found.information == same(worlds.information(title, found.thesis)), f"information of {title}"
    supposed = [oracle.worlds(oracle.replacing(title, state)).belief(found.thesis) for state in states]
    possible = [belief for belief in supposed if belief is not None]
    if len(states) == 2:
        assert [found.if_true, found.if_false] == [same(belief) for belief in supposed], (
            f"if_true and if_false of {title}"
        )
        sensitivity = supposed[0] - supposed[1] if len(possible) == 2 else None
    else:
        assert found.if_true == same(supposed[0]), f"if_true of {title}"
        sensitivity = max(possible) - min(possible)
    assert found.sensitivity == same(sensitivity), f"sensitivity of {title}"


def _check_links(oracle, worlds, results):
    links = {link.id: link for link in oracle.structure.links}
    weighed = [found for found in results if found.kind not in ("contradiction", "table")]
    assert sorted((found.id, found.kind) for found in weighed) == sorted((id, links[id].kind) for id in links), "links"
    for found in weighed:
        off, thesis = oracle.worlds(without=[found.id]), oracle.theses[found.conclusion]
        assert sorted(found.premises) == sorted(links[found.id].premises)
        assert found.thesis_without == same(off.belief(thesis)), f"thesis_without of {found.id}"
        expected = bayes_factor(found.conclusion, worlds, off)
        if expected is None and found.bayes_factor == 1:
            assert not _has_weight(oracle.structure, links[found.id]), f"bayes_factor of {found.id}"
        else:
            assert found.bayes_factor == same(expected), f"bayes_factor of {found.id}"


def _has_weight(structure, link):
    if link.kind == "undercut":
        return any(link in structure.undercuts(other) and _has_weight(structure, other) for other in structure.links)
    return bool(link.aims)


def _check_findings(oracle, worlds, results):
    assert {found.statement: found.state for found in results} == oracle.findings, "findings"
    for found in results:
        title, thesis = found.statement, oracle.theses[found.statement]
        others = oracle.worlds({other: state for other, state in oracle.findings.items() if other != title})
        assert found.bayes_factor == same(bayes_factor(thesis, worlds, others)), f"bayes_factor of finding {title}"
        alone = bayes_factor(thesis, oracle.worlds({title: found.state}), oracle.worlds({}))
        assert found.bayes_factor_alone == same(alone), f"bayes_factor_alone of finding {title}"


def _check_number(oracle, number, threshold):
    value, flip = number.value, number.flips_at
    scan = STRENGTHS if number.kind == "strength" else PROBABILITIES
    step = 1e-6 * (value if number.kind == "strength" else 1 if value < 0.5 else -1)
    near = [value, value + step, value + 2 * step, value if flip is None else flip]
    curve = oracle.curve(number.thesis, number.id, [*near, *scan])
    if oracle.structure.duplicates and number.kind == "strength":
        curve = np.array([*curve[:3], *(oracle.edited(number.thesis, number.id, x) for x in [near[3], *scan])])
    (here, next_to, beyond, at_flip), gaps = curve[:4], curve[4:] - threshold

    # An absolute link against a certainty can make the belief jump, and a jump has no derivative.
    if abs(here - 2 * next_to + beyond) < 1e-8:
        slope = 0 if value == math.inf else (4 * next_to - 3 * here - beyond) / (2 * step)
        assert number.derivative == pytest.approx(slope, rel=1e-5, abs=1e-7), f"derivative of {number.id}"

    if flip is not None:
        assert at_flip == pytest.approx(threshold, abs=1e-8), f"flips_at of {number.id} is off the threshold"
    reach = math.inf if flip is None or value == math.inf else abs(flip - value)
    nearer = [gap for x, gap in zip(scan, gaps, strict=True) if flip is None or abs(x - value) < reach]
    if flip is not None and value == math.inf:
        nearer = [gap for x, gap in zip(scan, gaps, strict=True) if x > flip]
    crosses = any(gap > 1e-9 for gap in nearer) and any(gap < -1e-9 for gap in nearer)
    assert not crosses, f"flips_at of {number.id} misses a crossing"
