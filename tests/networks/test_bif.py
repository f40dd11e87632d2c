"""BIF, and the promises that it shares with the other two text formats, Hugin's and Netica's."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyagrum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.readwrite import BIFReader, NETReader

from argodds_converters.documents import InputFile
from argodds_converters.networks import bif, hugin, netica
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.problems import ArgoddsError, LimitError, ReadError

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
each_format = pytest.mark.parametrize("module", [bif, hugin, netica], ids=["bif", "hugin", "netica"])

AWKWARD = [
    *'"\\;{}()%=|,\t\r\n é±中😀\0',
    *["\n\n", "[argodds] ", "//", "/*", "*/", "%41", "\\n", "\\FF\\FE", "\\|", "a long stretch of words "],
    *["node X ", "states = (a);", "data = 1", "potential (A)", "variable X {", "probability ( A ) {", "}\n", "table "],
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=12).map("".join)
ROWS = np.array([[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [1 / 3, 2 / 3], [1e-12, 1 - 1e-12], [0, 1]])
SOURCE = """network N {}
variable A { type discrete [ 2 ] { yes, no }; }
variable B { type discrete [ 3 ] { <5, 5-12, 12+ }; }
variable C { type discrete [ 2 ] { yes, no }; }
probability ( A ) { table 0.3, 0.7; }
probability ( B ) { table 0.2 0.5 0.3; }
probability ( C | A, B ) {
  %s
}
"""


def sample(text="Some text", results=""):
    title, field = f"T{text}.".replace("\n", "-"), ascii(text)
    wordy = {"title": title, "comment": text, "fields": {"data": field, "empty": ""}}
    nodes = [
        Node("my_node", ("yes", "no"), (), np.array([[0.3, 0.7]]), is_helper=True, box=(90, 50, 160, 70)),
        Node("B", ("x", "y", "z"), (), np.array([[0.2, 0.5, 0.3]]), results=results, box=(400, 60, 160, 70)),
        Node("C", ("yes", "no"), ("my_node", "B"), ROWS, results=results, box=(2000, 900, 160, 70), **wordy),
    ]
    nodes[2] = replace(nodes[2], state_titles=(title, "No"), finding="no")
    return BeliefNetwork("Net", {node.id: node for node in nodes}, **wordy)


def facts(network):
    nodes = [vars(node) | {"table": node.table.tolist(), "place": None} for node in network.nodes.values()]
    return network.name, network.title, network.comment, network.fields, nodes


def file(text):
    return InputFile(text, "net")


def assert_pgmpy_agrees(network, path):
    model = (BIFReader if path.suffix == ".bif" else NETReader)(str(path)).get_model()
    assert set(model.nodes) == set(network.nodes)
    for node in network.nodes.values():
        cpd = model.get_cpds(node.id)
        assert (tuple(cpd.variables[1:]), tuple(cpd.state_names[node.id])) == (node.parents, node.states)
        np.testing.assert_allclose(cpd.get_values().T, node.table, atol=1e-6)


def assert_pyagrum_agrees(network, path):
    model = pyagrum.loadBN(str(path))
    assert model.names() == set(network.nodes)
    for node in network.nodes.values():
        table = model.cpt(node.id).reorganize([node.id, *reversed(node.parents)]).toarray().reshape(node.table.shape)
        np.testing.assert_allclose(table / table.sum(axis=1, keepdims=True), node.table, atol=1e-6)


@each_format
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(text=texts, results=st.sampled_from(["", 'belief = 50%; "x" \\ 100%25 // {node }']))
def test_any_text_comes_back_and_annotating_is_undone(module, text, results):
    plain, annotated = module.write(sample(text)).text, module.write(sample(text, results)).text
    assert facts(module.read(file(annotated))) == facts(sample(text, results))
    assert module.annotate(file(plain), {"B": results, "C": results}) == annotated
    assert module.annotate(file(annotated), {"B": "new"}) == module.annotate(file(plain), {"B": "new"})
    assert module.strip(file(annotated)) == plain


@each_format
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(module, line_end):
    network, results = sample("long " * 50), {"B": "b", "C": "c"}
    plain = module.write(network).text
    source = "\ufeff" + plain.replace("\n", line_end)
    assert facts(module.read(file(source))) == facts(network)
    assert module.read(file(source)).nodes["C"].place == module.read(file(plain)).nodes["C"].place
    annotated = module.annotate(file(source), results)
    assert annotated == "\ufeff" + module.annotate(file(plain), results).replace("\n", line_end)
    assert module.strip(file(annotated)) == source


@each_format
def test_a_damaged_file_is_read_or_refused(module):
    source, generator = module.write(sample("é", "old")).text, random.Random(0)
    pieces = [*AWKWARD, "", "\udcff", "1e999", "-1", "nan", "#9", "@imposs", "B", "9" * 5000]
    damaged = [source[:end] for end in range(0, len(source), 5)]
    for start in generator.choices(range(len(source)), k=300):
        damaged.append(source[:start] + generator.choice(pieces) + source[start + generator.randrange(4) :])
    refusals = []
    for text in damaged:
        try:
            network = module.read(file(text))
            annotated = module.annotate(file(text), dict.fromkeys(network.nodes, "new"))
        except ArgoddsError as error:
            refusals.append(str(error).encode())
        else:
            assert {node.results for node in module.read(file(annotated)).nodes.values()} == {"new"}
    assert 200 < len(refusals) < len(damaged)


@pytest.mark.parametrize(("module", "name"), [(bif, "out.bif"), (hugin, "out.net")])
def test_pgmpy_and_pyagrum_read_what_we_write(module, name, tmp_path):
    network = sample("".join(AWKWARD), "belief = 50%; node X")
    written = module.write(network)
    (tmp_path / name).write_text(written.text, encoding="utf-8")
    assert_pgmpy_agrees(network, tmp_path / name)
    assert_pyagrum_agrees(network, tmp_path / name)
    assert [note.kind for note in written.notes] == ["not-carried"]


def test_a_keyword_as_a_state_gets_a_note():
    node = Node("Loan", ("default", "repaid"), (), np.array([[0.1, 0.9]]))
    written = bif.write(BeliefNetwork("Bank", {"Loan": node}))
    assert "'default'" in written.notes[0].message
    assert bif.read(file(written.text)).nodes["Loan"].states == node.states


@pytest.mark.parametrize(
    "rows",
    [
        "table 0.9 0.8 0.5 0.5 0.5 0.1 0.1 0.2 0.5 0.5 0.5 0.9;",
        "(no, 12+) 0.1, 0.9; default 0.5, 0.5; (yes, 5-12) 0.8, /* ; */ 0.2; (yes, <5) 0.9, 0.1; // (",
    ],
)
def test_tables_are_put_in_our_order(rows):
    assert bif.read(file(SOURCE % rows)).nodes["C"].table[:, 0].tolist() == [0.9, 0.8, 0.5, 0.5, 0.5, 0.1]


def test_the_dialect_of_javabayes():
    network = bif.read(
        file("""network "Dog" { property "credal-set x" ; }
        variable "out" { type discrete[2] { "far away" "home" }; property "position = (112, 69)" ; }
        variable "light" { type discrete[2] { on, switched off }; }
        probability ( "light" "out" ) { table 0.6 0.05 0.4 0.95 ; } probability ( "out" ) {}""")
    )
    out, light = network.nodes.values()
    assert (out.states, out.box[:2], light.states) == (("far away", "home"), (112, 69), ("on", "switched off"))
    assert light.table.tolist() == [[0.6, 0.4], [0.05, 0.95]]
    assert [note.kind for note in network.notes] == ["no-table", "not-carried"]


@pytest.mark.parametrize(
    ("rows", "problem", "line"),
    [
        ("(yes, <5) 0.9, 0.1;", r"'C'.*\(yes, 5-12\) is missing", 7),
        ("property function max; (yes, <5) 0.9, 0.1;", "'C'.*function 'max'", 7),
        ("(yes, <5) 1, 0; (yes, <5) 1, 0;", "'C'.*twice", 8),
        ("(yes, 7) 1, 0;", "'7' is not a state of 'B'", 8),
        ("(yes) 1, 0;", "'C'.*1 labels", 8),
        ("default 1, 0, 0;", "'C'.*3 numbers", 8),
        ("default nan, nan;", "'C'.*'nan' is not a number", 8),
        ("default 0.5, 0.7;", "'C' adds up to 1.2", 7),
        ("default 1e308, 1e308;", "'C'", 7),
        ("table 0.5, 0.5;", "'C' has 2 entries, but needs 12", 7),
        ("} probability ( D ) {", "unknown variable 'D'", 8),
        ("} probability ( C ) {", "'C'.*second table", 8),
        ("(" * 2000, "'C'.*expected", 8),
    ],
)
def test_errors_name_the_node_and_line(rows, problem, line):
    with pytest.raises(ReadError, match=problem) as caught:
        bif.read(file(SOURCE % rows))
    assert (caught.value.place.line, bool(caught.value.fix)) == (line, True)


@each_format
def test_a_file_cut_off_between_blocks_is_refused(module):
    text = module.write(sample()).text
    with pytest.raises(ReadError, match="cut off"):
        module.read(file(text[: text.rindex({bif: "probability (", hugin: "potential (", netica: "node C"}[module])]))


def test_a_default_row_cannot_fill_the_memory():
    names = [f"P{number}" for number in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in ["C", *names])
    with pytest.raises(LimitError, match="'C' passes the limit"):
        bif.read(file(f"{text} probability ( C | {', '.join(names)} ) {{ default 1, 0; }}"))


@pytest.mark.parametrize(
    "path", sorted(CORPUS.glob("bif/*/*.bif")) + sorted(CORPUS.glob("net/*/*.net")), ids=lambda path: path.name
)
def test_real_files_read_as_in_other_tools(path):
    refused = {"BIFReader_file3.bif": "'n6' has 10 entries, but needs 12", "carpo.bif": "function 'max'"}
    decision_networks = {"car_buyer.net": ["C7"], "mildew3.net": ["M", "OM", "OQ", "Q"]}
    module, source = bif if path.suffix == ".bif" else hugin, file(path.read_bytes().decode())
    if path.name in refused:
        with pytest.raises(ReadError, match=refused[path.name]):
            module.read(source)
        return
    network = module.read(source)
    if path.name in decision_networks:
        assert sorted(network.nodes) == decision_networks[path.name]
    elif path.name in ("child.bif", "asia.bif"):  # pyAgrum cannot read the first
        assert_pgmpy_agrees(network, path)
    else:
        assert_pyagrum_agrees(network, path)
    if len(source.text) < 200_000:
        assert module.strip(file(module.annotate(source, dict.fromkeys(network.nodes, "50%")))) == source.text
