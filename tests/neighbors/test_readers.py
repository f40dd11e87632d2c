"""Kialo, arggraph, SADFace, arguebuf and Argdown's JSON, and how each format is told by its content."""

import csv
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

import argodds
from argodds_converters.formats import choose_format
from argodds_schemas.problems import ReadError
from locations import CORPUS, SUPPORTED_CASES, needs_corpus
from official import FOLDER, needs_official

KIALO = """Discussion Title: Tea?

1. Drink tea.
1.1. Pro: It is warm \\(mostly\\).
Two reasons:
1. one
2. two
1.2. Con: It stains.
1.2.1. Con: -> See 1.1.
"""
ARGGRAPH = """<?xml version="1.0"?>
<arggraph id="x">
  <edu id="e1">Drink</edu><edu id="e2">tea.</edu><joint id="j1"/>
  <adu id="a1"/><adu id="a2"/><adu id="a3"/><adu id="a4"/>
  <edge id="s2" src="e2" trg="j1" type="seg"/><edge id="s1" src="e1" trg="j1" type="seg"/>
  <edge id="s3" src="j1" trg="a1" type="seg"/>
  <edge id="c3" src="a4" trg="c2" type="add"/>
  <edge id="c1" src="a2" trg="a1" type="reb"/>
  <edge id="c2" src="a3" trg="c1" type="und"/>
</arggraph>
"""


def sadface(**conflict):
    nodes = [
        {"id": "a", "type": "atom", "text": "A"},
        {"id": "b", "type": "atom", "text": "B"},
        {"id": "s", **conflict},
    ]
    edges = [{"source_id": "b", "target_id": "s"}, {"source_id": "s", "target_id": "a"}]
    return json.dumps({"resources": ["x" * 20_000], "edges": edges, "nodes": nodes}, indent=1)


def shape(argument_map):
    def target(link):
        return argument_map.links[link.target].premises if link.at_link else link.target

    return {(link.type, link.premises, target(link)) for link in argument_map.links.values()}


@pytest.mark.parametrize("text", [KIALO, "\ufeff" + KIALO.replace("\n", "\r\n"), KIALO.partition("\n\n")[2]])
def test_kialo(text):
    read = argodds.loads(text)
    texts = {key: each.text for key, each in read.statements.items()}
    assert texts == {
        "1": "Drink tea.",
        "1.1": "It is warm (mostly).\nTwo reasons:\n1. one\n2. two",
        "1.2": "It stains.",
    }
    assert shape(read) == {("support", ("1.1",), "1"), ("attack", ("1.2",), "1"), ("attack", ("1.1",), "1.2")}
    assert read.statements["1.2"].place.excerpt == "1.2. Con: It stains."


def test_arggraph():
    read = argodds.loads(ARGGRAPH, path="x.xml")
    assert read.statements["a1"].text == "Drink tea."
    assert shape(read) == {("attack", ("a2",), "a1"), ("undercut", ("a3", "a4"), ("a2",))}
    assert argodds.beliefs(read)["a1"] == pytest.approx(0.5 - 0.3 * 0.5 * 0.75)


@pytest.mark.parametrize(
    "conflict",
    [{"type": "scheme", "name": "Default\nConflict"}, {"type": "scheme", "name": "conflict"}, {"type": "conflict"}],
)
def test_sadface(conflict):
    read = argodds.loads(sadface(**conflict))
    assert shape(read) == {("attack", ("b",), "a")}
    assert [link.schemes for link in read.links.values()] == [()]


def test_what_arguebuf_writes(tmp_path):
    arguebuf = pytest.importorskip("arguebuf")
    graph, (a, b, c) = arguebuf.Graph(), (arguebuf.AtomNode(key.upper(), id=key) for key in "abc")
    support, attack = arguebuf.SchemeNode(arguebuf.Support.EXPERT_OPINION), arguebuf.SchemeNode(arguebuf.Attack.DEFAULT)
    for ends in ((b, support), (support, a), (c, attack), (attack, support)):
        graph.add_edge(arguebuf.Edge(*ends))
    graph.major_claim = b
    arguebuf.dump.file(graph, tmp_path / "graph.json")
    read = argodds.read(tmp_path / "graph.json")
    assert shape(read) == {("support", ("b",), "a"), ("undercut", ("c",), ("b",))}
    assert {link.schemes for link in read.links.values()} == {("Expert Opinion",), ()}
    assert [key for key, each in read.statements.items() if each.keys.thesis] == ["b"]


@needs_official
def test_argdowns_export_has_the_beliefs_of_its_file(tmp_path):
    for path in SUPPORTED_CASES:
        shutil.copy(path, tmp_path)
    command = [FOLDER / "node_modules/.bin/argdown", "json", "*.argdown", "."]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for path in SUPPORTED_CASES:
        export = argodds.read(tmp_path / f"{path.stem}.json")
        assert "front matter" in export.notes[0].message
        if "argodds:" not in path.read_text(encoding="utf-8"):
            assert argodds.beliefs(export) == pytest.approx(argodds.beliefs(argodds.read(path))), path.name


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        (KIALO.replace("See 1.1.", "See 1.9."), "no claim 1.9", 9),
        (KIALO.replace("See 1.1.", "See 1.2.1."), "no claim 1.2.1", 9),
        (KIALO.replace("1.2. Con", "1.1. Con"), "two claims", 8),
        (KIALO.replace("1.2. Con", "1.2. Contre"), "takes no side", 8),
        (KIALO.replace("1.2.1. Con", "1.3.1. Con"), "no claim above", 9),
        (ARGGRAPH.replace('"reb"', '"rebut"'), "type 'rebut'", 8),
        (ARGGRAPH.replace('trg="c2"', 'trg="a1"'), "does not lead to an edge", 7),
        (ARGGRAPH.replace('src="a3"', 'src="a9"'), "no id", 9),
        (sadface(type="conflict").replace('"target_id": "a"', '"to": "a"'), "no 'target_id'", 11),
        ('{"nodes": {\n"a": {"text": "A"}}, "schemaVersion": 1}', "neither an 'atom'", 2),
        ('{"statements": {"A": {"type": "equivalence-class"}}}', "not a whole JSON export", None),
        ("arg(a).\natt(a,a).", "apx", None),
        ("1\n2\n#\n1 2\n", "tgf", None),
        ('<?xml version="1.0"?>\n<!DOCTYPE ARG SYSTEM "argument.dtd">\n<ARG>\n<SCHEMESET/></ARG>', "AML", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named_with_their_line(text, message, line):
    with pytest.raises(ReadError, match=message) as caught:
        argodds.loads(text)
    assert (caught.value.place and caught.value.place.line) == line


def test_these_files_are_never_written(run, tmp_path):
    path = tmp_path / "debate.txt"
    path.write_text(KIALO)
    for command in (("annotate", path, "-i"), ("convert", path, path), ("convert", path, "-", "--to", "sadface")):
        refused = run(*command)
        assert (refused.exit_code, path.read_text()) == (1, KIALO)
        assert "-o map.argdown" in refused.stderr
    assert run("annotate", path, "-o", tmp_path / "map.argdown").exit_code == 0
    assert argodds.beliefs(argodds.read(tmp_path / "map.argdown")) == pytest.approx(argodds.beliefs(argodds.read(path)))


def test_a_conversion_says_what_it_leaves_behind(run):
    assert "left behind: the file's 'resources'" in run("convert", "-", "-", "--to", "aif", input=sadface()).stderr


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"notes": {"atom": {"source_id": 1}}, "nodes": [{"nodeID": "1", "type": "I", "text": "atom"}]}', "aif"),
        ('{"resources": {"r": "' + "x" * 20_000 + '"}, "nodes": {"a": {"atom": {"text": "nodeID"}}}}', "arguebuf"),
        (ARGGRAPH.replace("?>", f"?><!-- {'x' * 20_000} -->"), "arggraph"),
        ("<ARG>\n\n(1) a\n----\n(2) b", "argdown"),
        ("<arggraph>: An argument.", "argdown"),
    ],
    ids=lambda value: value[:20],
)
def test_only_the_telling_part_counts_wherever_it_stands(text, name):
    assert choose_format(None, None, text).name == name


@needs_corpus
def test_each_file_of_the_corpus_is_told_by_its_content():
    ours = {"sadface": "sadface", "kialo": "kialo", "arggraph": "arggraph", "arguebuf-json": "arguebuf"}
    refused = {"aml": "AML", "iccma-apx": "apx", "iccma-tgf": "tgf"}
    rows = csv.DictReader((CORPUS / "MANIFEST.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t")
    for row in (row for row in rows if row["file"].startswith("aif/")):
        text = (CORPUS / row["file"]).read_text(encoding="utf-8")
        for path in (None, Path(row["file"]), Path("saved.txt")):
            if row["format"] in refused:
                with pytest.raises(ReadError, match=refused[row["format"]]):
                    choose_format(path, None, text)
            else:
                assert choose_format(path, None, text).name == ours.get(row["format"], "aif"), row["file"]
        if row["format"] in ours:
            read = argodds.loads(text)
            assert read.statements, row["file"]


@needs_corpus
def test_each_edge_of_the_microtexts_is_a_premise_of_a_link():
    with tarfile.open(CORPUS / "microtexts.tar.xz") as archive:
        texts = [archive.extractfile(each).read().decode() for each in archive if each.name.endswith(".xml")]
    assert len(texts) > 200
    for text in texts:
        links = argodds.loads(text).links.values()
        assert sum(len(link.premises) for link in links) == text.count("<edge ") - text.count('type="seg"')
        assert sum(link.at_link for link in links) == text.count('type="und"')


def test_a_kialo_number_needs_no_final_dot_before_a_side():
    read = argodds.loads("1. Tea.\n1.1 Pro: Warm.\n1.5 liters a day.\n1.2 Con: x\n")
    assert [each.text for each in read.statements.values()] == ["Tea.", "Warm.\n1.5 liters a day.", "x"]
    assert shape(read) == {("support", ("1.1",), "1"), ("attack", ("1.2",), "1")}
