"""Mistakes in the text itself, and input that is far too large or deep."""

import pytest

import argodds
from argodds_schemas.problems import ArgoddsError, LimitError, ReadError


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("", "1:1", "no statements"),
        ("===\ntitle: t\n===\n\n// c\n", "1:1", "no statements"),
        ("===\ntitle: t\n===\n[A]\n", "4:1", "blank line must follow"),
        ("[A]: a\n- b\n", "2:1", "not indented"),
        ("[A]: a\n\n  + b\n", "3:3", "no statement right above"),
        ("[A]: a\n    + b\n  + c\n", "3:3", "indented less"),
        ("[A]: a\n[B]: b\n", "2:1", "not set apart"),
        ("a < b and c > d\n", "1:3", "< opens a title"),
        ("[A] text\n", "1:5", "without a colon"),
        ("[A]\ntext\n", "2:1", "has no colon"),
        ("[A]: a {x: 1} b\n", "1:15", "cannot follow a data block"),
        ("[A]: {x: 1}\n", "1:6", "text is missing"),
        ("[A]: a {x: [1}\n", "1:14", "not valid YAML"),
        ("snake_case\n", "1:6", "never closed"),
        ("a\\\n", "1:2", "backslash"),
        ("[A]\n  >< <X>\n", "2:6", "is an argument"),
        ("(1) p\n---\n(2) c\n", "2:1", "four dashes"),
        ("(1) p\n(2) c\n", "2:5", "does not end in a conclusion"),
        ("(1) p\n----\n  + s\n(2) c\n", "3:3", "only an undercut"),
        ("<X>\n\n(1) p\n----\n(2) c\n\n<X>\n\n(1) p\n----\n(2) c\n", "9:1", "has a structure already"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_mistakes(text, place, message, ending):
    with pytest.raises(ReadError, match=message) as caught:
        argodds.loads(text.replace("\n", ending), path="map.argdown")
    error = caught.value
    assert str(error.place) == f"map.argdown:{place}"
    assert error.place.excerpt == text.split("\n")[error.place.line - 1]
    assert error.fix


@pytest.mark.parametrize(
    ("text", "kind"),
    [("# Heading\nA claim.\n\nb\n", "heading"), ("see http://a.b\n", "address"), ("a\r\rb\r", "misread")],
)
def test_lost_text_gets_a_note(text, kind):
    assert [note.kind for note in argodds.loads(text).notes] == [kind]


def test_a_block_with_windows_line_breaks_is_data():
    statement = argodds.loads("\ufeff[A]: a {\r\n  prior: 0.3\r\n}\r\n").statements["A"]
    assert (statement.text, statement.keys.prior) == ("a", 0.3)


def test_nesting_limit():
    lines = ["a", *(f"{' ' * depth}+ a" for depth in range(1, 1002))]
    assert len(argodds.loads("\n".join(lines[:-1])).links) == 1000
    with pytest.raises(LimitError, match="1,000 levels"):
        argodds.loads("\n".join(lines))


@pytest.mark.parametrize("data", ["{x: " + "[" * 5000 + "]" * 5000 + "}", "{\n" + "- " * 5000 + "x\n}"], ids=len)
def test_nesting_limit_in_data(data):
    with pytest.raises(LimitError, match="1,000 levels"):
        argodds.loads(f"a {data}\n")


def test_aliases_cannot_blow_up_a_value():
    levels = "".join(f"x{n + 1}: &x{n + 1} [*x{n}, *x{n}], " for n in range(60))
    with pytest.raises(ArgoddsError, match="nested too deeply"):
        argodds.loads(f"a {{x0: &x0 [1], {levels}table: *x60}}\n")
    assert list(argodds.loads(f"a {{x0: &x0 [1], {levels}? *x60 : 1}}\n").statements) == ["a"]


@pytest.mark.parametrize("piece", ["[", "<", "{", ".", "#(", "@[", "<!--", "@include("])
def test_a_long_run_of_openers_is_text(piece):
    text = f"a {piece * (100_000 // len(piece))}"
    assert list(argodds.loads(f"{text}\n").statements) == [text]
