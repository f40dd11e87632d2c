"""Which statement or link a key belongs to, and what is done about keys that are nearly right."""

import pytest

import argodds
from argodds_schemas.keys import RESERVED_KEYS
from argodds_schemas.problems import ArgoddsError, MeaningError


def link_keys(text, key="strength"):
    return {link.id: getattr(link.keys, key) for link in argodds.loads(text).links.values()}


def with_settings(yaml):
    return argodds.loads(f"===\n{yaml}\n===\n\na\n")


def test_statement_keys_stand_on_any_occurrence():
    keys = argodds.loads("[A]: a {Prior: 30%}\n\n* [B]\n  + [A] {observed: TRUE, prior: 0.3}\n").statements["A"].keys
    assert (keys.prior, keys.observed.lower()) == (0.3, "true")


def test_link_keys_on_a_statement_serve_its_links_that_have_none():
    text = "[E]: e {strength: 8}\n  +> [A]\n  -> [B] {strength: 2}\n  +> [C] {holds: 0.5}\n"
    assert link_keys(text) == {"E->A": 8, "E->B": 2, "E->C": None}


def test_a_relation_written_twice_is_one_link():
    assert link_keys("[A]\n  + [E]\n\n[E]\n  +> [A] {strength: 3}\n") == {"E->A": 3}


def test_keys_of_an_argument_serve_its_steps():
    text = "<X> {strength: 3}\n\n(1) [P]\n----\n(2) [Q]\n-- {strength: 5} --\n(3) [C]\n"
    assert link_keys(text) == {"<X>->Q": 3, "<X>->C": 5}


def test_keys_of_a_redundant_relation_go_to_the_last_step():
    assert link_keys("[C]\n  + <X> {strength: 3}\n\n<X>\n\n(1) [P]\n----\n(2) [C]\n") == {"<X>->C": 3}


@pytest.mark.parametrize("step", ["----\n(2) [C] {inference: 0.7}", "-- {inference: 0.7} --\n(2) [C]"])
def test_vargdown_keys(step):
    text = f"<X>\n\n(1) [P] {{credence: 0.6}}\n{step}\n"
    assert link_keys(text, "holds") == {"<X>->C": 0.7}
    assert argodds.loads(text).statements["P"].keys.prior == 0.6


@pytest.mark.parametrize(("data", "premises"), [("", ("Q", "R")), ("{uses: [1, 3]}", ("P", "R"))])
def test_the_premises_of_a_step(data, premises):
    argument_map = argodds.loads(f"<X>\n\n(1) [P]\n----\n(2) [Q]\n(3) [R]\n-- {data} --\n(4) [C]\n")
    assert argument_map.links["<X>->C"].premises == premises


def test_a_source_belongs_to_its_line():
    statement = argodds.loads("[A] {prior: 0.3, source: p. 12}\n\n[A] {observed: true}\n").statements["A"]
    assert {key: origin.source for key, origin in statement.origins.items()} == {"prior": "p. 12", "observed": None}


@pytest.mark.parametrize(
    ("data", "prior"),
    [
        ("{prior:0.3}", 0.3),
        ("{prior=0.3}", 0.3),
        ("{\n  prior:0.3\n}", 0.3),
        ("{prior: 0,85}", 0.85),
        ("{prior:0,85, x: 1}", 0.85),
        ("{prior: 1 in 8,543}", 1 / 8543),
    ],
)
def test_mendings(data, prior):
    argument_map = argodds.loads(f"[A]: a {data}\n")
    assert argument_map.statements["A"].keys.prior == prior
    assert [note.kind for note in argument_map.notes] == ["mended"]


@pytest.mark.parametrize("key", ["proir", "belief", "probability", "confidence", "priors", "strenght"])
def test_near_misses_get_a_note(key):
    (note,) = argodds.loads(f"[A]: a {{{key}: 0.3}}\n").notes
    assert (note.kind, note.place.column) == ("near-miss", 9)


def test_other_tools_keys_are_left_alone():
    assert argodds.loads("[A]: a {color: '#ff0000', reason: x, inference: [a], y: {prior: 7}}\n").notes == ()


@pytest.mark.parametrize("key", sorted(RESERVED_KEYS))
def test_reserved_keys_are_errors(key):
    with pytest.raises(MeaningError, match=f"'{key}' is not supported"):
        argodds.loads(f"[A]: a\n  + [B] {{{key.upper()}: 0.5}}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[A] {prior: 0.3}\n\n[A] {credence: 0.4}", "two different values, on line 1 and line 3"),
        ("[A] {prior: 0.3, Prior: 0.3}", "given twice"),
        ("[A] {prior: 0, 85}", "comma has cut"),
        ("[A] {prior: }", "no value"),
        ("[A] {observed}", "no value"),
        ("[A] {role: report}", "not supported"),
        ("[A] {x: &x {prior: 0.3}, <<: *x}", "merge keys"),
        ("[A] {strength: 4}", "no outgoing link"),
        ("[A] {inference: 0.5}", "no effect here"),
        ("# H {prior: 0.3}\n\na", "no effect here"),
        ("(1) p\n-- {prior: 0.3} --\n(2) c", "no effect here"),
        ("(1) p\n-- {uses: [7]} --\n(2) c", "names a line that the argument lacks"),
        ("[A]: see http://a.b {prior: 0.3}", "swallows 'prior'"),
        ("[A]: a {prior: 0.3", "reads this block as text"),
        ("[A]: so.{prior:0.3}", "reads this block as text"),
    ],
)
def test_a_key_is_never_lost_in_silence(text, message):
    with pytest.raises(ArgoddsError, match=message) as caught:
        argodds.loads(f"{text}\n")
    assert caught.value.place
    assert caught.value.fix


def test_settings():
    defaults = with_settings("Argodds:\n  Defaults: {Prior: 30%, tags: {Pro: {strength: strong}}}").settings.defaults
    assert (defaults.prior, defaults.tags["Pro"].strength) == (0.3, 8)


@pytest.mark.parametrize(
    ("yaml", "message", "line"),
    [
        ("argodds:\n  defaults:\n    proir: 0.3", "Did you mean 'prior'", 4),
        ("argodds:\n  defaults:\n    prior: 3", "not a probability", 4),
        ("argodds:\n  defaults:\n    as: sign", "reason, evidence or cause", 4),
        ("argodds:\n  defaults:\n    prior: 0.3\n    prior: 0.4", "given twice", 5),
        ("argodds:\n  prior: 0.3", "under 'defaults:'", 3),
        ("argodds: 7", "cannot have this value", 2),
        ("title: a: b", "not valid YAML", 2),
    ],
)
def test_errors_in_settings(yaml, message, line):
    with pytest.raises(ArgoddsError, match=message) as caught:
        with_settings(yaml)
    assert caught.value.place.line == line


@pytest.mark.parametrize("yaml", ["defaults: {prior: 0.3}", "argodds: {}\ndefaults: {prior: 0.3}"])
def test_settings_in_the_wrong_place_get_a_note(yaml):
    assert [note.kind for note in with_settings(yaml).notes] == ["near-miss"]
