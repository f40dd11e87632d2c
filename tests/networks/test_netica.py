"""Netica's own syntax and real files. Round trips and damaged files are in test_bif.py, for all text formats."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import argodds
from argodds_converters.documents import InputFile
from argodds_converters.networks import netica
from argodds_converters.networks.netica.syntax import parse
from argodds_schemas.problems import LimitError, ReadError

CORPUS = sorted((Path(__file__).parents[3] / "shared" / "corpus").glob("dne/*/*.dne"))
UNDECIDED = {"CostOfTesting.dne": {"Test", "Screening", "Instruction", "Skill2"}}  # open decisions and their effects
TWO = "states = (yes, no);"


def file(fields, more=""):
    """A network whose node B is on line 4, with its fields on line 5."""
    text = f"// ~->[DNET-1]->~\nbnet N {{\nnode A {{ {TWO} probs = (0.3, 0.7); }};\nnode B {{\n\t{fields}\n\t}};\n"
    return InputFile(f"{text}{more}}};\n", "net.dne")


def node(fields):
    return netica.read(file(fields)).nodes["B"]


def messages(network, kind):
    return " ".join(note.message for note in network.notes if note.kind == kind)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("probs = (0.9, 0.1, 2e-1, .8);", [0.9, 0.2]),
        ('probs = // "a\n ((0.9, 0.1), /* ; */ (0.2, 0.8)); // no ;', [0.9, 0.2]),
        ("probs = (0.9, 0.1, @imposs, @imposs);", [0.9, 0.5]),
        ("functable = (no, #0);", [0, 1]),
        ("functable = (@imposs, yes);", [0.5, 1]),
        ("levels = (5, 7); functable = (7, 5);", [0, 1]),
        ("discrete = FALSE; levels = (0, 1, 2); functable = (0.5, 2);", [1, 0]),
        ("", [0.5, 0.5]),
    ],
)
def test_tables(table, expected):
    assert node(f"{TWO} parents = (A); {table}").table[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("fields", "states", "finding"),
    [
        ("numstates = 2; evidence = #1;", ("state0", "state1"), "state1"),
        ("discrete = TRUE; levels = (0.5, -1); value = -1;", ("0.5", "-1"), "-1"),
        (
            "discrete = FALSE; levels = (-INFINITY, 0, 6, INFINITY); value = 6;",
            ("below 0", "0 to 6", "6 or more"),
            "6 or more",
        ),
        (f"{TWO} evidence = no;", ("yes", "no"), "no"),
    ],
)
def test_states_and_findings(fields, states, finding):
    assert (node(fields).states, node(fields).finding) == (states, finding)


@pytest.mark.parametrize(
    ("literal", "text"),
    [
        (r'"a \"b\";\n// c"', 'a "b";\n// c'),
        ('"one \\\r\n\t\ttwo\\\r\t\t\\| three"', "one two three"),
        (r'"\FF\FEH\00\E9\000\00"', "Hé0"),
        (r'"\E2\80\93"', "\N{EN DASH}"),
    ],
)
def test_strings(literal, text):
    assert node(f"{TWO} comment = {literal};").comment == text


def test_an_empty_slot_keeps_its_place():
    assert node(f'{TWO} statetitles = (, "No, (never)");').state_titles == ("yes", "No, (never)")


def test_whatever_is_left_out_is_named():
    more = f"""node D {{ kind = DECISION; {TWO} }}; node U {{ kind = UTILITY; parents = (D); functable = (1, -1); }};
        node T {{ kind = ASSUME; }}; param P {{ {TWO} }}; NodeSet Targets {{Nodes = (A);}};"""
    fields = r'probs = ((1, 0); equation = "x"; EqnDirty = TRUE; title = "\B1"; user U1 { theirs = "1"; };'
    network = netica.read(file(TWO + fields, more))
    assert list(network.nodes) == ["A", "B", "P"]
    assert re.findall("'(.)'", messages(network, "left-out")) == ["D", "U", "T"]
    assert "'B'" in messages(network, "stale-table")
    assert "'B'" in messages(network, "brackets")
    assert "'P'" in messages(network, "disconnected")
    assert all(name in messages(network, "not-carried") for name in ("'theirs'", "'Targets'", "'equation'", "UTF-8"))


@pytest.mark.parametrize(
    ("fields", "problem", "line"),
    [
        ('equation = "B (A) = A";', "equation but no table", 5),
        ("parents = (A); delays = ((1));", "time-delay", 5),
        ("probs = (@undef, @undef);", "@undef", 5),
        ("likelihood = (0.2, 1);", "likelihood finding", 5),
        ("}; node B (A) {", "inheritance", 5),
        ("}; define node B {", "inheritance", 5),
        ("}; nod B { kind = NATURE;", "fields of a node", 5),
        ("parents = (A;", "brackets", 5),
        ("probs = (0.5, 0.5, 0);", "has 3 entries, but needs 2", 4),
        ("probs = (0.5, 0.6);", "adds up to 1.1", 4),
        ("probs = (0.5 0.5);", "is not a number", 5),
        ("probs = (1, 0); probs = (0, 1);", "twice", 5),
        ("functable = (maybe);", "'maybe'", 5),
        ("evidence = #2;", "'#2'", 5),
        ("parents = (Z);", "unknown parent 'Z'", 4),
        ("parents = (B);", "cycle", 4),
        ("title = x comment = y;", "';'", 5),
        ("title = x;", "not text", 5),
        ("probs = " + "(" * 1001 + ")" * 1001 + ";", "1,000 levels", 5),
        ("visual V {" * 1001, "1,000 levels", 5),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_name_the_node_and_line(fields, problem, line):
    with pytest.raises((ReadError, LimitError), match=problem) as caught:
        node(TWO + fields)
    assert "B" in caught.value.message
    assert (caught.value.place.line, bool(caught.value.fix)) == (line, True)


@pytest.mark.parametrize(
    "comment", ["", 'comment = "";', 'comment = "a\\\n\t" /* b */ ;', r'comment = "\FF\FE\E9\00";', 'comment="\udcb1";']
)
def test_results_are_found_wherever_netica_breaks_the_line(comment):
    source = file(f"{TWO} {comment}")
    annotated = netica.annotate(source, {"B": "belief 0.5"})
    assert netica.strip(source._replace(text=annotated)) == source.text
    start = annotated.index('"') + 1
    units = re.findall(r"\\[0-9A-F]{2}|\\\n\t|\\.|.", annotated[start : annotated.rindex('"')])
    rewrapped = source._replace(text=annotated.replace("".join(units), "\\\r\n\t\t\\|".join(units)))
    text = netica.read(source).nodes["B"].comment
    for version, results in (rewrapped, "belief 0.5"), (source._replace(text=netica.strip(rewrapped)), ""):
        found = netica.read(version).nodes["B"]
        assert (found.comment, found.results) == (text, results)


def test_the_picture_and_the_case_file():
    network = netica.read(file(f"{TWO} evidence = no;"))
    wide = replace(network.nodes["B"], title="word " * 9 + "end", is_helper=True, box=(3000, 2000, 160, 70))
    text = netica.write(replace(network, nodes={**network.nodes, "B": wide})).text
    assert r'title = "word word word word word\nword word word word end";' in text
    assert "drawingbounds = (3140, 2095);" in text
    assert "NodeSet argodds_helpers {Color" in text
    assert netica.cases(network) == "// ~->[CASE-1]->~\n\nIDnum\tB\n1\tno\n"


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path.name)
def test_real_files_give_the_beliefs_that_netica_stored(path):
    source = InputFile(path.read_bytes().decode(), path.name)
    network = netica.read(source)
    annotated = netica.annotate(source, dict.fromkeys(network.nodes, "belief 0.5"))
    assert netica.strip(source._replace(text=annotated)) == source.text
    stored = {block.name: block.entries("belief") for block in parse(source)[1].nodes if "belief" in block.fields}
    statements = argodds.analyze(argodds.read(path), numbers=False).statements if stored else {}
    for name in stored.keys() - UNDECIDED.get(path.name, set()):
        beliefs = list(statements[name].states.values())[: len(stored[name])]  # a single state gets a second
        assert beliefs == pytest.approx(list(map(float, stored[name])), abs=2e-6)
