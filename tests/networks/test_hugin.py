"""Hugin's own syntax. Round trips, damaged files and real files are in test_bif.py, for all text formats at once."""

import pytest

from argodds_converters.documents import InputFile
from argodds_converters.networks import hugin
from argodds_schemas.problems import LimitError, ReadError

SOURCE = r"""net { name = "Lawn"; HR_Grid_X = "10"; HR_Group = ""; }
discrete node A { label = "It \"rains\"\nhard"; states = ("a lot" ""); position = (10 300); }
node B { HR_Desc = "50% wet; or {so}"; states = ("yes" "no"); position = (10 100); } % node C {
potential (A) { data = (0.3 0.7); }
potential (B | A) {
  data = ((0.9 0.1)  % A = "a lot";
          (0.2 0.8));
}
"""


def read(text):
    return hugin.read(InputFile(text, "lawn.net"))


def test_text_tables_and_positions():
    network = read(SOURCE)
    a, b = network.nodes.values()
    assert (network.name, a.title, a.states) == ("Lawn", 'It "rains" hard', ("a lot", "state1"))
    assert (b.comment, b.table.tolist()) == ("50% wet; or {so}", [[0.9, 0.1], [0.2, 0.8]])
    assert (a.box[:2], b.box[:2]) == ((10, 100), (10, 300))
    assert [note.message for note in network.notes] == ["not carried over, attributes: 'HR_Grid_X'."]


def test_counts_are_scaled_with_a_note():
    network = read(SOURCE.replace("0.3 0.7", "1 3"))
    assert network.nodes["A"].table.tolist() == [[0.25, 0.75]]
    assert "'A' holds counts" in network.notes[0].message


def test_a_label_changed_in_hugin_wins_over_our_exact_copy():
    written = hugin.write(read(SOURCE)).text
    assert read(written).nodes["A"].title == 'It "rains" hard'
    assert read(written.replace("It 'rains' hard", "Drizzle")).nodes["A"].title == "Drizzle"


def test_decisions_and_utilities_are_named():
    network = read(SOURCE + 'decision D { states = ("go" "stay"); } utility U {} potential (U | D) { data = (5 -2); }')
    assert list(network.nodes) == ["A", "B"]
    assert [note.message[-4:] for note in network.notes if note.kind == "left-out"] == ["'D'.", "'U'."]


@pytest.mark.parametrize(
    ("old", "new", "problem", "line"),
    [
        ("discrete node", "continuous node", "'A' is a continuous node", 2),
        ("net {", "class Garden {", "'Garden' is a class", 1),
        ("data = (0.3 0.7)", "model_data = (Binomial (1, 0.7))", "'A'.*expression but no table", 4),
        ("0.3 0.7", "0.3 0.9", "'A' adds up to 1.2", 4),
        ("0.3 0.7", "0 0", "'A' adds up to 0", 4),
        ("0.3 0.7", "1", "'A' has 1 entries", 4),
        ("0.2 0.8));", "0.2 0.8);", "'B'.*brackets", 6),
        ("B | A", "B | Z", "'B' has the unknown parent 'Z'", 5),
        ("(A)", "(A | B)", "cycle", 4),
        ("(A)", "(Z)", "unknown node 'Z'", 4),
        ("(A)", "(B)", "'B' has a second potential", 5),
        ("(0.3 0.7)", "(" * 1001 + ")" * 1001, "'A'.*1,000 levels", 4),
    ],
)
def test_errors_name_the_node_and_line(old, new, problem, line):
    with pytest.raises((ReadError, LimitError), match=problem) as caught:
        read(SOURCE.replace(old, new))
    assert (caught.value.place.line, bool(caught.value.fix)) == (line, True)
