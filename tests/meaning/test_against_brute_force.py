"""Every result equals what enumerating all worlds gives."""

import itertools
import random

import pytest

from meaning.agreement import assert_agrees
from meaning.oracle import Oracle
from meaning.random_maps import FEATURES, WIDE, random_sketch, random_suppositions, wide_sketch
from meaning.sketches import Relation, Sketch, Statement, Step


def sketch_of(*relations, arguments=(), defaults=(), **statements):
    """Relations are written as "A + B", for A supporting B, or as that and its keys."""
    sketch = Sketch(statements, arguments=dict(arguments), defaults=dict(defaults))
    for relation in relations:
        text, keys = (relation, {}) if isinstance(relation, str) else relation
        sketch.relations.append(Relation(*text.split(), keys))
    titles = [end for relation in sketch.relations for end in (relation.target, relation.source)]
    titles += [title for steps in sketch.arguments.values() for s in steps for title in (*s.premises, s.conclusion)]
    for title in titles:
        if title not in sketch.arguments:
            sketch.statements.setdefault(title, Statement())
    return sketch


def test_the_oracle_gives_the_published_answer_for_smith():
    smith = sketch_of(
        ("Assault + Guilty", {"likelihood": [0.3, 0.03]}),
        ("Car + Guilty", {"likelihood": [0.85, 0.15]}),
        ("Witness + Car", {"likelihood": [0.8, 0.1]}),
        Guilty=Statement(0.38),
        Assault=Statement(observed="true"),
        Witness=Statement(observed="true"),
    )
    odds = 0.38 / 0.62 * 10 * (0.85 * 0.8 + 0.15 * 0.1) / (0.15 * 0.8 + 0.85 * 0.1)
    assert Oracle(smith).worlds().belief("Guilty") == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize("feature", FEATURES)
@pytest.mark.parametrize("seed", range(4))
def test_each_feature_alone(feature, seed):
    assert_agrees(random_sketch(seed, [feature]))


@pytest.mark.parametrize("seed", range(120))
def test_mixed_features(seed):
    assert_agrees(random_sketch(seed))


@pytest.mark.parametrize("seed", range(1000, 1080))
def test_suppositions(seed):
    sketch = random_sketch(seed)
    assert_agrees(sketch, **random_suppositions(sketch, seed))


@pytest.mark.parametrize("shape", WIDE)
@pytest.mark.parametrize("seed", range(2))
def test_more_than_eight_inputs(shape, seed):
    assert_agrees(wide_sketch(shape, seed), threshold=[0.5, 0.3][seed])


def test_a_dense_map_whose_tables_pass_1024_cells():
    rng, titles = random.Random(0), [f"S{index}" for index in range(12)]
    sketch = Sketch({title: Statement(rng.randint(1, 9) / 10) for title in titles})
    sketch.statements["S1"].observed = "true"
    for target, source in itertools.combinations(titles, 2):
        sketch.relations.append(Relation(source, rng.choice("+-"), target, {"strength": rng.randint(11, 30) / 10}))
    assert_agrees(sketch, thesis="S4")


CORNERS = {
    "a circle through a contradictory": sketch_of("F + C", "C - A", "F >< A", C=Statement(thesis=True)),
    "a default prior beside a contradictory": sketch_of("A >< B", defaults={"prior": 0.3}),
    "contradictories count once beneath a thesis": sketch_of("E + A", "E + B", "F >< B"),
    "a flip on the way to a belief of 0": sketch_of(
        ("U _ B", {"strength": 4}),
        ("B + A", {"strength": "absolute"}),
        B=Statement(0.9, thesis=True),
        A=Statement(observed="false"),
    ),
    "a flip where the belief falls steeply": sketch_of(
        ("U _ B", {"strength": 2}),
        ("B + A", {"strength": "decisive"}),
        B=Statement(0.9, thesis=True),
        A=Statement(observed="false"),
    ),
    "a flip from 0 where both ends lie on one side": sketch_of(
        "E - B",
        ("B - E", {"chance": [0, 0.14]}),
        ("E - D", {"strength": "absolute", "holds": 0.47}),
        "D - E",
        "C + D",
        "E - F",
        C=Statement(thesis=True),
        F=Statement(observed="false"),
    ),
    "a flip from infinity where both ends lie on one side": sketch_of(
        ("C + B", {"strength": 18.6}), "C _ C", "B _ C", B=Statement(0.44, thesis=True), C=Statement(observed="true")
    ),
    "a flip in a key that serves both duplicates": sketch_of(
        "C + F", "C - B", "F >< B", F=Statement(0.2), C=Statement(0.9, keys={"strength": 16})
    ),
    "the default prior of pooled evidence for pooled evidence": sketch_of(
        ("E + A", {"likelihood": [0.9, 0.2]}),
        ("E + B", {"likelihood": [0.7, 0.3]}),
        ("F + E", {"likelihood": [0.7, 0.3]}),
        ("F + A", {"likelihood": [0.6, 0.4]}),
        "E + T",
        T=Statement(thesis=True),
    ),
    "a refuted first premise": sketch_of(
        arguments={"<P>": [Step(["A"], "B"), Step(["C"], "D")]}, A=Statement(observed="false")
    ),
}


@pytest.mark.parametrize("name", CORNERS)
def test_corners(name):
    assert_agrees(CORNERS[name])
