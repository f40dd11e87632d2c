"""Numbers and settings that Argdown or YAML would lose or change without a word."""

import pytest

import argodds

STRICT = "===\nmodel: {mode: strict}\n===\n\n"
STEP = "<A>\n\n(1) [P] {observed: true}\n-- modus ponens --\n(2) [C]\n"


def beliefs(text):
    return argodds.beliefs(argodds.loads(text))


@pytest.mark.parametrize("written", ["1 in 8,543 people", "1 in 2,5 million", "0,3-0,5", "0,3 (guess)", "0,85?"])
def test_a_number_cut_by_a_comma_is_not_read_in_part(written):
    with pytest.raises(argodds.MeaningError, match="prior"):
        beliefs(f"[A]: a {{prior: {written}}}\n")


def test_a_decimal_comma_before_an_exponent():
    assert beliefs("[A]: a {prior: 1,5e-3}\n")["A"] == pytest.approx(0.0015)


def test_an_address_that_swallows_the_start_of_a_block():
    with pytest.raises(argodds.ReadError, match="swallows 'prior'"):
        beliefs("[A]: a http://x.org {\n  prior: 0.3\n}\n")


def test_the_arrow_of_a_table_is_no_contrary():
    text = STRICT + "(1) [P]\n----\n(2) [C]\n\n[N] {given: [P], table: [[0.2, 0.8], [0.6, 0.4]]}\n"
    assert beliefs(text + "  - [P]\n") == pytest.approx(beliefs(text))


def test_the_arrow_of_a_table_does_not_hide_a_contrary():
    blocks = ["[T] {given: [A], table: [[0.1, 0.9], [0.8, 0.2]]}\n  - [A]\n", "[A]\n  - [T]\n"]
    for order in (blocks, blocks[::-1]):
        assert beliefs(STRICT + "\n".join(order))["T"] == pytest.approx(0.4 / 0.95)


@pytest.mark.parametrize("key", ["inference", "strength"])
def test_a_default_for_a_deductive_scheme_applies(key):
    settings = f"===\nargodds: {{defaults: {{schemes: {{ModusPonens: {{{key}: weak}}}}}}}}\n===\n\n"
    assert beliefs(settings + STEP)["C"] == pytest.approx(2 / 3)


def test_defaults_that_nothing_uses():
    notes = argodds.loads("===\nargodds: {defaults: {tags: {mesured: {prior: 0.9}}}}\n===\n\na #measured\n").notes
    assert [(note.kind, note.place.line) for note in notes] == [("idle-default", 2)]
    with pytest.raises(argodds.MeaningError, match="no effect under a scheme"):
        argodds.loads("===\nargodds: {defaults: {schemes: {sign: {premise: 0.2}}}}\n===\n\na\n")
