"""What a reader may take for granted about any map."""

import random
import re

import pytest

import argodds
from meaning.agreement import same
from meaning.oracle import Oracle
from meaning.random_maps import FEATURES, random_sketch
from meaning.sketches import Relation, Sketch, Statement, argdown


def beliefs(sketch, **suppose):
    return argodds.beliefs(argodds.loads(argdown(sketch)), **suppose)


def random_tree(seed):
    """Twenty statements. The one relation from statement i is the relation i - 1."""
    rng = random.Random(seed)
    sketch = Sketch({f"S{index}": Statement(rng.randint(5, 95) / 100) for index in range(20)})
    for index in range(1, 20):
        keys = {"strength": rng.randint(11, 99) / 10}
        sketch.relations.append(Relation(f"S{index}", rng.choice("+-"), f"S{rng.randrange(index)}", keys))
    return sketch


@pytest.mark.parametrize("seed", range(10))
def test_a_statement_that_nothing_bears_on_keeps_its_prior(seed):
    rng, sketch = random.Random(seed), random_tree(seed)
    for relation in sketch.relations[::3]:
        relation.keys = {"power": rng.randint(5, 95) / 100, "holds": 0.8}
    sketch.relations += [Relation(f"S{index}", rng.choice("+-"), "Top") for index in rng.sample(range(20), 12)]
    sketch.statements["Top"] = Statement()
    leaves = sketch.statements.keys() - {relation.target for relation in sketch.relations}
    found = beliefs(sketch)
    assert leaves
    assert {leaf: found[leaf] for leaf in leaves} == same({leaf: sketch.statements[leaf].prior for leaf in leaves})


@pytest.mark.parametrize("seed", range(5))
def test_in_a_tree_a_support_raises_its_conclusion_and_an_attack_lowers_it(seed):
    sketch = random_tree(seed)
    whole = beliefs(sketch)
    for index, relation in enumerate(sketch.relations):
        pruned = random_tree(seed)
        del pruned.relations[index]
        change = whole[relation.target] - beliefs(pruned)[relation.target]
        assert change > 0 if relation.sign == "+" else change < 0


@pytest.mark.parametrize("seed", range(10))
def test_a_refuted_or_undercut_reason_has_no_effect(seed):
    sketch, pruned = random_tree(seed), random_tree(seed)
    relation = pruned.relations.pop(random.Random(seed).randrange(19))
    expected = same(beliefs(pruned)[relation.target])
    assert beliefs(sketch)[relation.target] != expected
    assert beliefs(sketch, observe={relation.source: False})[relation.target] == expected
    sketch.statements["U"] = Statement(observed="true")
    sketch.relations.append(Relation("U", "_", relation.source))
    assert beliefs(sketch)[relation.target] == expected


@pytest.mark.parametrize("seed", range(10))
def test_attacking_an_attacker_restores_belief_in_part(seed):
    sketch, claim = random_tree(seed), f"S{seed}"
    sketch.statements |= {"Attacker": Statement(), "Defender": Statement()}
    untouched = beliefs(sketch)[claim]
    sketch.relations.append(Relation("Attacker", "-", claim))
    attacked = beliefs(sketch)[claim]
    sketch.relations.append(Relation("Defender", "-", "Attacker"))
    assert attacked < beliefs(sketch)[claim] < untouched


@pytest.mark.parametrize("text", ["[U]\n  - [V]\n    - [U]", "[U]\n  _ [V]\n    _ [U]"], ids=["attack", "undercut"])
def test_two_statements_that_oppose_each_other_gain_no_belief_by_it(text):
    found = argodds.beliefs(argodds.loads(f"[T]\n  + [U]\n  + [V]\n\n{text}\n"))
    assert found["U"] == same(found["V"])
    assert found["U"] <= 0.5 + 1e-9


def test_undercuts_in_a_circle_all_stay_on():
    text = "[T]\n  + [U]\n  + [V]\n\n[U]\n  _ [V]\n    _ [W]\n      _ [U]\n"
    assert argodds.beliefs(argodds.loads(text), observe=dict.fromkeys("UVW", True))["T"] == same(0.5)


def every_number(text, thesis, rename=str):
    """The results by name. Those of priors go by size alone, as either of two contradictories may hold the prior."""
    result = argodds.analyze(argodds.loads(text), thesis=thesis)
    numbers = {(rename(title), "belief"): found.belief for title, found in result.statements.items()}
    for title, found in result.statements.items():
        if found.thesis == thesis:
            numbers |= {(rename(title), key): getattr(found, key) for key in ("if_true", "if_false", "information")}
    for link in result.links:
        if link.kind in ("reason", "evidence", "cause"):
            numbers[rename(link.id), "bayes_factor"] = link.bayes_factor
    slopes = sorted(abs(number.derivative) for number in result.numbers if number.thesis == thesis)
    return numbers, slopes


@pytest.mark.parametrize("seed", range(40))
def test_the_order_of_lines_and_the_titles_change_no_number(seed):
    rng = random.Random(seed)
    features = [feature for feature in FEATURES if rng.random() < 0.5]
    structures = (Oracle(random_sketch(1000 * seed + attempt, features)).structure for attempt in range(1000))
    # Of two equally strong duplicates, the first is the one that counts.
    sketch = next(each.sketch for each in structures if not each.circular and not each.duplicates)

    def rename(text):  # its own inverse, and it reverses the alphabetical order
        return re.sub(r"\b[A-G]\b", lambda title: "GFEDCBA"["ABCDEFG".index(title[0])], text)

    numbers, slopes = every_number(argdown(sketch), "A")
    other_numbers, other_slopes = every_number(rename(argdown(sketch, shuffle=seed)), "G", rename)
    assert other_numbers == {name: same(value) for name, value in numbers.items()}
    assert other_slopes == pytest.approx(slopes, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("first", ["A", "B"])
def test_the_order_of_lines_does_not_decide_what_an_undercutter_is_beneath(first):
    links = sorted(["[A]\n  + [S]", "[B]\n  + [S]\n  + [X]"], reverse=first == "B")
    text = "\n\n".join([*links, "[S]\n  _ [U]\n    + [V]"])
    assert argodds.analyze(argodds.loads(text)).theses == ("B",)
