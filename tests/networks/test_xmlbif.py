import re

import pyagrum
import pytest
from pgmpy.readwrite import XMLBIFReader

from argodds_converters.networks import xmlbif
from argodds_schemas.problems import ReadError
from networks import xml_checks
from networks.weka import weka_beliefs
from networks.xml_checks import as_file, awkward_example, changed, corpus, example, example_beliefs

PLAIN = """<BIF VERSION="0.3"><NETWORK><NAME>Plain</NAME>
<VARIABLE TYPE="nature"><NAME>wet grass</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME>rain</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME>
<PROPERTY>position = (73.4,-5)</PROPERTY><PROPERTY>Will it rain?</PROPERTY></VARIABLE>
<DEFINITION><FOR>wet grass</FOR><GIVEN>rain</GIVEN><TABLE>0.9 0.1 0.2 0.8</TABLE></DEFINITION>
<DEFINITION><FOR>rain</FOR><TABLE>0.3 0.7</TABLE></DEFINITION>
</NETWORK></BIF>"""

REFUSED = {
    "SocialCognitiveSystems/dbn-test-2tbn.xbif": "row 3 of the table of 'A' adds up to 0.9",
    "agrumery/carpo.bifxml": "row 1 of the table of 'N117' adds up to 0",
    "agrumery/OilWildcatterExtended.xml": "no chance node",
}


def with_more(markup):
    return PLAIN.replace("</NETWORK>", f"{markup}</NETWORK>")


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*><!ATTLIST VARIABLE TYPE (nature|decision) 'nature'>]>" + PLAIN,
        PLAIN.replace("<BIF", '<BIF xmlns="urn:bif"'),
        re.sub("<(/?)", r"<\1b:", PLAIN).replace("VERSION", 'xmlns:b="urn:bif" VERSION'),
        re.sub("<.*?>", lambda tag: tag[0].lower(), PLAIN),
        PLAIN.replace("BIF", "XBIF").replace("DEFINITION", "PROBABILITY"),
        PLAIN.replace("OUTCOME", "VALUE").replace(' TYPE="nature">', "><TYPE>discrete</TYPE>"),
        PLAIN.replace("<OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME>", "<VALUES>y n</VALUES>"),
        PLAIN.replace("<NAME>Plain</NAME>", "").replace("</VARIABLE>", "<PROPERTY/></VARIABLE>"),
        PLAIN.replace("0.1 0.2", "0.1 <!-- no rain -->\n0.2").replace(">rain<", ">\n rain <"),
        PLAIN.replace("Will it", "description = Will it"),
        with_more("<DEFINITION><FOR>rain</FOR><TABLE>0.3  0.7</TABLE></DEFINITION>"),
    ],
)
def test_dialects(text):
    network = xmlbif.read(as_file(text))
    rain, grass = network.nodes.values()
    assert (rain.title, rain.states, rain.box[:2]) == ("Will it rain?", ("y", "n"), (73, -5))
    assert (grass.id, grass.parents, grass.table.tolist()) == ("wet grass", ("rain",), [[0.9, 0.1], [0.2, 0.8]])
    assert network.notes == ()
    xml_checks.assert_annotation_is_undone(xmlbif, as_file(text))


def test_an_observed_state_is_a_finding():
    text = PLAIN.replace("<NAME>rain</NAME>", "<NAME>rain</NAME><OBSERVED>n</OBSERVED>")
    assert xmlbif.read(as_file(text)).nodes["rain"].finding == "n"


def test_nothing_vanishes_in_silence():
    decision = '<VARIABLE TYPE="decision"><NAME>go</NAME><OUTCOME>y</OUTCOME></VARIABLE>'
    text = with_more(f"{decision}<PROPERTY>author = Ann</PROPERTY><EXTRA/>").replace("</BIF>", "<NETWORK/></BIF>")
    assert [(note.kind, note.message) for note in xmlbif.read(as_file(text)).notes] == [
        ("left-out", "only the first of the file's 2 networks is read."),
        ("left-out", "no beliefs for decision nodes: 'go'."),
        ("not-carried", "a conversion leaves behind the elements 'EXTRA'."),
        ("not-carried", "a conversion leaves behind the properties 'author'."),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<FOR>rain", "<FOR>rian", "6:1: there is a table for the unknown node 'rian'"),
        ("<FOR>rain", "<FOR>wet grass", "6:1: 'wet grass' has two different definitions"),
        ("<FOR>rain</FOR>", "", "6:1: this DEFINITION needs one <FOR>"),
        ("<NAME>rain</NAME>", "", "3:1: this VARIABLE needs one <NAME>"),
        ("nature", "gaussian", "2:1: 'wet grass' has the type 'gaussian'"),
        ("<TABLE>0.3 0.7</TABLE>", "<ENTRY>0.3</ENTRY>", "the table of 'rain' has the unknown element <ENTRY>"),
        ("0.3 0.7", "0.3 0.7<b/> 0.5", "<TABLE> holds the element <b>"),
        ("0.3 0.7", "0,3 0,7", "6:1: the table of 'rain' has an entry that is not a number"),
        ("BIF", "html", "not an XMLBIF network"),
    ],
)
def test_refusals(old, new, message):
    with pytest.raises(ReadError, match=re.escape(message)) as caught:
        xmlbif.read(as_file(PLAIN.replace(old, new)))
    assert caught.value.fix


def test_damaged_files_are_read_or_refused():
    xml_checks.assert_damage_is_reported(xmlbif, PLAIN, 600)


def test_findings_get_a_note():
    (note,) = xmlbif.write(changed(example(), "B", finding="s2")).notes
    assert "'B = s2'" in note.message


@pytest.fixture
def paths(tmp_path):
    """Files of the same tables, with different awkward text."""
    paths = [tmp_path / f"{seed}.bifxml" for seed in range(10)]
    for seed, path in enumerate(paths):
        path.write_bytes(xmlbif.write(awkward_example(seed)).text.encode())
    return paths


def test_pgmpy_has_our_beliefs(paths):
    for path in paths:
        xml_checks.assert_pgmpy_beliefs(XMLBIFReader(str(path)).get_model(), example())


def test_pyagrum_has_our_beliefs(paths):
    for path in paths:
        network = pyagrum.loadBN(str(path))
        engine = pyagrum.LazyPropagation(network)
        for name, expected in example_beliefs(example()).items():
            assert engine.posterior(name).tolist() == pytest.approx(expected, abs=1e-9)


def test_weka_has_our_beliefs(paths):
    for beliefs in weka_beliefs(paths):
        for name, expected in example_beliefs(example()).items():
            assert list(beliefs[name].values()) == pytest.approx(expected, abs=1e-9)


def test_each_real_file_is_read_and_restored_or_refused_by_name():
    for label, file in corpus("xmlbif").items():
        if label in REFUSED:
            with pytest.raises(ReadError, match=REFUSED[label]):
                xmlbif.read(file)
        else:
            xml_checks.assert_annotation_is_undone(xmlbif, file)


def test_real_tables_equal_pgmpys():
    files = {label: file for label, file in corpus("xmlbif").items() if label not in REFUSED}
    assert xml_checks.compare_with_pgmpy(xmlbif, lambda file: XMLBIFReader(string=file.text), files) >= 10
