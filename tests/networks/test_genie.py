import itertools
import re

import numpy as np
import pytest
from lxml import etree
from pgmpy.readwrite import XDSLReader

from argodds_converters.networks import genie
from argodds_schemas.problems import LimitError, ReadError
from networks import xml_checks
from networks.xml_checks import as_file, awkward_example, changed, corpus, example

MIXED = r"""<smile version="1.0" id="Mixed">
<properties><property id="author">Ann</property><property id="argodds_map">{}</property></properties>
<nodes>
<cpt id="A" diagtype="target"><state id="y"/><state id="n"/><probabilities>0.3 0.7</probabilities></cpt>
<cpt id="B"><state id="lo"/><state id="mid"/><state id="hi"/><probabilities>0.2 0.5 0.3</probabilities></cpt>
<deterministic id="Gate"><state id="on"/><state id="off"/><parents>A B</parents>
  <resultingstates>on off off on on off</resultingstates><property id="unit">volt</property></deterministic>
<noisymax id="Max"><state id="bad"/><state id="mild"/><state id="none"/><parents>A B</parents>
  <strengths>1 0 2 0 1</strengths>
  <parameters>0.5 0.3 0.2 0 0 1 0.1 0.6 0.3 0.2 0.1 0.7 0 0 1 0.01 0.04 0.95</parameters></noisymax>
<decision id="Act"><state id="go"/><state id="stay"/></decision>
<utility id="Gain"><parents>Act</parents><utilities>5 -1</utilities></utility>
<mau id="Total"><parents>Gain</parents><weights>1</weights></mau>
</nodes>
<observationcost/>
<cases><case name="Monday"><evidence node="A" state="y"/></case></cases>
<extensions><genie version="1.0" name="All sorts"><comment>One\nTwo</comment>
<node id="A"><name>First</name><position>10 20 110 70</position><comment>C:\data\nMore</comment></node>
<submodel id="Inner"><name>Inside</name><node id="B"><name>Second</name><comment/></node></submodel>
<node id="Gate"><name>Gate</name><comment></comment></node>
<textbox><caption>Read me</caption></textbox>
</genie></extensions>
</smile>"""

REFUSED = {
    "causaliq/gauss.xdsl": "equation nodes cannot be inferred: 'A'",
    "voracity/Continuous_Test.xdsl": "equation nodes cannot be inferred: 'PropLongLived'",
    "voracity/Continuous_Test2.xdsl": "equation nodes cannot be inferred: 'PropLongLived'",
    "voracity/Continuous_Test3.xdsl": "equation nodes cannot be inferred: 'PropLongLived'",
    "voracity/RS_Latch.xdsl": "dynamic nodes cannot be inferred: 'R'",
}


def messages(network, kind):
    return " ".join(note.message for note in network.notes if note.kind == kind)


def test_titles_comments_boxes_and_fields_are_read():
    network = genie.read(as_file(MIXED))
    first = network.nodes["A"]
    assert (network.title, network.comment, network.fields) == ("All sorts", "One\nTwo", {"map": "{}"})
    assert (first.title, first.comment, first.box) == ("First", "C:\\data\nMore", (60, 45, 100, 50))
    assert network.nodes["B"].title == "Second"


def test_a_deterministic_node_becomes_a_table():
    assert genie.read(as_file(MIXED)).nodes["Gate"].table[:, 0].tolist() == [1, 0, 0, 1, 1, 0]


def test_noisy_max_takes_the_earliest_state_that_any_cause_draws():
    by_a, by_b = [[0, 0, 1], [0.5, 0.3, 0.2]], [[0.2, 0.1, 0.7], [0, 0, 1], [0.1, 0.6, 0.3]]
    expected = np.zeros((6, 3))
    for row, (a, b) in enumerate(itertools.product(by_a, by_b)):
        for i, j, k in itertools.product(range(3), repeat=3):
            expected[row, min(i, j, k)] += a[i] * b[j] * [0.01, 0.04, 0.95][k]
    np.testing.assert_allclose(genie.read(as_file(MIXED)).nodes["Max"].table, expected, atol=1e-15)


def test_noisy_max_is_not_expanded_past_the_limit():
    states, names = '<state id="y"/><state id="n"/>', [f"P{number}" for number in range(40)]
    parents = "".join(f'<cpt id="{name}">{states}<probabilities>1 0</probabilities></cpt>' for name in names)
    child = f"{states}<parents>{' '.join(names)}</parents><parameters>{'0 1 ' * 81}</parameters>"
    with pytest.raises(LimitError, match="'Wide'"):
        genie.read(as_file(f'<smile><nodes>{parents}<noisymax id="Wide">{child}</noisymax></nodes></smile>'))


def test_nothing_vanishes_in_silence():
    network = genie.read(as_file(MIXED))
    assert list(network.nodes) == ["A", "B", "Gate", "Max"]
    assert set(re.findall("'(.*?)'", messages(network, "left-out"))) == {"Act", "Gain", "Total"}
    left_behind = {"author", "unit", "diagtype", "observationcost", "Inside", "Read me", "Max"}
    assert set(re.findall("'(.*?)'", messages(network, "not-carried"))) == left_behind


def test_only_our_own_case_is_entered():
    network = genie.read(as_file(MIXED))
    assert network.nodes["A"].finding is None
    assert "'Monday'" in messages(network, "cases")
    assert genie.read(as_file(MIXED.replace("Monday", "argodds_findings"))).nodes["A"].finding == "y"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</nodes>", '<equation id="E"/></nodes>', "14:1: equation nodes cannot be inferred: 'E'"),
        ("</nodes>", '<noisyadder id="E"/></nodes>', "noisyadder nodes cannot be inferred: 'E'"),
        ('diagtype="target"', 'dynamic="plate"', "4:1: dynamic nodes cannot be inferred: 'A'"),
        ("</nodes>", '</nodes><dynamic><cpt id="B"/></dynamic>', "dynamic nodes cannot be inferred: 'B'"),
        ("on on off<", "on on<", "6:1: 'Gate' has 5 resulting states, but needs 6"),
        ("on on off<", "on on up<", "'up' is not a state of 'Gate'"),
        (" 0.04 0.95", "", "8:1: the noisy-MAX 'Max' has 16 parameters, but needs 18"),
        ("0.04 0.95", "0.04 0.5", "row 6 of the parameters of 'Max'"),
        ("1 0 2 0 1", "1 0 2 2 1", "the strengths of 'Max'"),
        ("1 0 2 0 1", "1 0 2 0 1 0", "the strengths of 'Max'"),
        ("A B", "A Z", "'Gate' has the unknown parent 'Z'"),
        ("A B", "A A", "'Gate' has one parent twice"),
        ("<probabilities>0.3 0.7</probabilities>", "", "'A' needs one <probabilities>"),
        ('Monday"><evidence node="A"', 'argodds_findings"><evidence node="Z"', "the unknown node 'Z'"),
        ("smile", "frown", "not a GeNIe network"),
    ],
)
def test_refusals(old, new, message):
    with pytest.raises(ReadError, match=re.escape(message)) as caught:
        genie.read(as_file(MIXED.replace(old, new)))
    assert caught.value.fix


def test_damaged_files_are_read_or_refused():
    xml_checks.assert_damage_is_reported(genie, MIXED, 600)


def test_results_go_in_the_comment_where_there_can_be_one():
    annotated = genie.annotate(as_file(MIXED), {"A": "first", "Max": "last"})
    assert r"More\n\n[argodds] first</comment>" in annotated
    assert '<property id="argodds">last</property></noisymax>' in annotated
    xml_checks.assert_annotation_is_undone(genie, as_file(MIXED))


def test_text_typed_after_the_results_is_kept():
    edited = genie.annotate(as_file(MIXED), {"A": "old"}).replace("] old", r"] old\n\nI doubt it.")
    assert r"More\n\nI doubt it.\n\n[argodds] new<" in genie.annotate(as_file(edited), {"A": "new"})


def test_the_picture_and_the_case():
    written = genie.write(changed(example(), "D", is_helper=True, finding="s1", comment="Why"))
    root = etree.fromstring(written.text.encode())
    *others, helper = root.iter("node")
    assert [part.tag for part in root] == ["nodes", "cases", "extensions"]
    assert [part.tag for part in helper] == ["name", "interior", "outline", "font", "position", "comment", "barchart"]
    assert helper.find("barchart").attrib == {"active": "true", "width": "161", "height": "65"}
    assert helper.find("interior").get("color") not in {entry.find("interior").get("color") for entry in others}
    assert re.search("not active.*'D = s1'", messages(written, "findings"))
    assert genie.write(example()).notes == ()


def test_pgmpy_has_our_beliefs():
    network = awkward_example(0)
    xml_checks.assert_pgmpy_beliefs(XDSLReader(string=genie.write(network).text.encode()).get_model(), network)


def test_each_real_file_is_read_and_restored_or_refused_by_name():
    for label, file in corpus("xdsl").items():
        if label in REFUSED:
            with pytest.raises(ReadError, match=REFUSED[label]):
                genie.read(file)
        else:
            xml_checks.assert_annotation_is_undone(genie, file)


def test_real_tables_equal_pgmpys():
    files = {label: file for label, file in corpus("xdsl").items() if label not in REFUSED}
    assert xml_checks.compare_with_pgmpy(genie, lambda file: XDSLReader(string=file.content), files) >= 29


def test_noisy_max_expands_as_genie_expanded_it():
    files = corpus("xdsl")
    compact, full = (genie.read(files[f"krzysztof/{name}.xdsl"]) for name in ("CancerOR2", "CancerOR2_CPT"))
    np.testing.assert_allclose(compact.nodes["LungCancer"].table, full.nodes["LungCancer"].table, atol=1e-14)
