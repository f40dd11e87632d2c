"""Where results go, and what becomes of them when the author edits the file."""

import random
import re

import pytest

import argodds
from argdown.comparison import annotated, our_shape
from argdown.inputs import soup
from argodds_converters.argdown import writer
from argodds_schemas.problems import ArgoddsError, WriteError

STRAY = "[A]: a { brace\n  + [B]: b\n"


def outline(text):
    """The annotated text, with each set of results as a $."""
    return re.sub(r"computed: \{[^{}]*(\{[^{}]*\})?\}", "$", annotated(text))


def written(text):
    argument_map = argodds.loads(text)
    return argodds.render(argument_map, analysis=argodds.analyze(argument_map, numbers=False))


def test_results():
    assert annotated("[A]: a {prior: 0.2}\n  + [B]: b {strength: 4, observed: true}\n") == (
        "[A]: a {prior: 0.2, computed: {belief: 0.5}}\n"
        "  + [B]: b {strength: 4, observed: true, computed: {belief: 1, sensitivity: 0.3, bayes_factor: 4}}\n"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a", "a {$}"),
        ("a  // c\r\n", "a {$}  // c\r\n"),
        ("[A]\n\n[A]: a\n  b\n", "[A]\n\n[A]: a\n  b {$}\n"),
        ("[A] #tag\n", "[A] #tag {$}\n"),
        ("a {}\n", "a {$, }\n"),
        ("a { x: 1 }\n", "a { x: 1, $ }\n"),
        ("a {x: 1,\n  y: 2}\n", "a {$, x: 1,\n  y: 2}\n"),
        ("a {\n  x: 1\n}\n", "a {\n  computed:\n    belief: 0.5\n  x: 1\n}\n"),
        ("a http://b.c\n", "a http://b.c\n  {$}\n"),
        ("(1) p\n----\n(2) c\n", "(1) p {$}\n-- {$} --\n(2) c {$}\n"),
        ("(1) p\n-- rule --\n(2) c\n", "(1) p {$}\n-- rule {$} --\n(2) c {$}\n"),
        ("\ufeffa\r\rb\r", "\ufeffa {$}\r\rb {$}\r"),
    ],
)
def test_placement(text, expected):
    assert outline(text) == expected
    assert argodds.strip(annotated(text)) == text


def test_titled_statements_fall_back_on_a_trailer():
    assert outline(STRAY) == (
        f"{STRAY}\n<!-- argodds: results that have no room on their own lines --> <!-- }}  , -->\n\n"
        "[A] {$}\n\n[B] {$}\n\n<!-- argodds: end of results -->\n"
    )
    assert 'bayes_factors: {"B->A": ' in annotated(STRAY)


def test_untitled_statements_fall_back_on_a_note():
    text, (note,) = written("a { brace\n")
    assert (text, note.kind) == ("a { brace\n", "no-room")
    assert "belief 0.5" in note.message


@pytest.mark.parametrize(
    "theirs", ["computed: yes", "computed: {by: me}", "computed: {belief: high}", "x: &x {belief: 1}, computed: *x"]
)
def test_another_tools_computed_key_stays(theirs):
    text = f"[A]: a {{{theirs}}}\n"
    assert annotated(text).startswith(text)
    assert "[A] {computed: {belief: 0.5}}" in annotated(text)
    assert argodds.strip(text) == argodds.strip(annotated(text)) == text


@pytest.mark.parametrize(
    ("text", "old", "new", "edited"),
    [
        ("a\n", "{computed", "{prior: 0.3, computed", "a {prior: 0.3}\n"),
        ("a\n", "}}", "}, prior: 0.3}", "a {prior: 0.3}\n"),
        ("a {x: 1}\n", "}}", "}, prior: 0.3}", "a {x: 1, prior: 0.3}\n"),
        ("a {\n  x: 1\n}\n", "  computed", "  prior: 0.3\n  computed", "a {\n  prior: 0.3\n  x: 1\n}\n"),
        ("a\n  + b\n", "\n", "\r\n", "a\r\n  + b\r\n"),
        ("[A]: a {\n  x: 1\n}\n", "\n", "\r\n", "[A]: a {\r\n  x: 1\r\n}\r\n"),
        (STRAY, "\n", "\r\n", STRAY.replace("\n", "\r\n")),
        (STRAY, "  + [B]: b\n", "", "[A]: a { brace\n"),
        (STRAY, "end of results -->\n", "end of results -->\n\n[C]: c\n", f"{STRAY}\n[C]: c\n"),
        (STRAY, "end of results -->\n", "end of results -->\n[C]: c\n", f"{STRAY}\n[C]: c\n"),
        (STRAY, ": b\n\n", ": b\n  - [C]: c\n", f"{STRAY}  - [C]: c\n"),
    ],
)
def test_an_edit_to_an_annotated_file_acts_as_an_edit_to_the_plain_one(text, old, new, edited):
    changed = annotated(text).replace(old, new)
    assert argodds.strip(changed) == edited
    assert annotated(changed) == annotated(edited)


def test_what_the_author_writes_into_a_trailer_is_kept():
    changed = annotated(STRAY).replace("}}\n\n[B]", "}, prior: 0.1, x: {y: 1}}\n\n[B]")
    assert "[A] {prior: 0.1, x: {y: 1}}" in argodds.strip(annotated(changed))


def test_a_trailer_between_an_argument_and_its_structure_is_refused():
    with pytest.raises(WriteError, match="middle of an argument"):
        annotated(annotated(f"{STRAY}\n<X>: x\n\n[A]\n") + "\n(1) p\n----\n(2) c\n")


@pytest.mark.parametrize(
    ("text", "placed"),
    [
        ("a\n\n, b\n\n" * 100 + "c", 101),
        ("[A] {x: 1}// c\n" + "".join(f"  + [{n}]\n" for n in range(100)), 101),
        ("a\n\n" * 50 + "(1) p\n--r:--\n(2) c\n" + "\nb\n" * 50, 102),
        ("(1) p\n--r:--\n(2) c\n\n" * 100, 0),
    ],
    ids=["commas", "a comment touches a block", "one unforeseen", "many unforeseen"],
)
def test_hazards_take_few_readings(text, placed, monkeypatch):
    readings, parse = [], writer.parse
    monkeypatch.setattr(writer, "parse", lambda file: readings.append(file) or parse(file))
    output = annotated(text)
    assert len(readings) < 40
    assert output.count("computed") >= placed
    assert argodds.strip(output) == text


def test_random_maps_survive_annotating():
    rng, count = random.Random(2), 0
    for text in (soup(rng) for _ in range(150)):
        try:
            output = annotated(text)
        except ArgoddsError:
            continue
        count += output != text
        assert our_shape(argodds.loads(output)) == our_shape(argodds.loads(text))
        assert argodds.strip(output) == text
        assert annotated(output) == output
    assert count > 40
