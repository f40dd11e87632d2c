"""New files read back as the map that they were made from, and other tools see a faithful graph."""

import io
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

import argodds
from aif.graphs import DIALOGUE, annotate, content, load, renumbered, strip, wiring
from argodds.cli import commands
from argodds_schemas.keys import Settings
from argodds_schemas.problems import ArgoddsError
from locations import CORPUS, SAMPLES, SUPPORTED_CASES, needs_corpus
from meaning.random_maps import random_sketch
from meaning.sketches import argdown

ARGDOWN = r"""
[T]: The \<b\> thesis & more. {prior: 0.3, colour: red} // a private remark
  >< [N]: Its negation.
  + [S]: A sign. {likelihood: [0.8, 0.1]}
    _ [U]: It was planted.

<A>: An argument. {strength: 6}
  - [D]: A doubt.
  + [B]: Some backing.

(1) [P]: One premise.
(2) [Q]: Another.
-- Sign --
(3) [T]
"""


def created(text=ARGDOWN, format="aif"):
    return argodds.render(argodds.loads(text, format="argdown"), format=format).text


def assert_reads_back(argument_map, format):
    text = argodds.render(argument_map, format=format).text
    back = load(text)
    notes = [note for note in back.notes if note.kind != "idle-default"]
    assert (content(back), notes) == (content(argument_map), [])
    return text, back


@pytest.mark.parametrize("path", [*SUPPORTED_CASES, SAMPLES / "bridge.argdown"], ids=lambda path: path.stem)
def test_a_case_reads_back_as_the_same_map(path):
    argument_map = argodds.read(path)
    assert_reads_back(argument_map, "xaif")
    text, back = assert_reads_back(argument_map, "aif")
    assert argodds.beliefs(back) == pytest.approx(argodds.beliefs(argument_map), abs=1e-12)
    assert annotate(text) == argodds.render(argument_map, analysis=argodds.analyze(argument_map), format="aif").text
    assert strip(annotate(text)) == text


@needs_corpus
def test_real_argdown_maps_read_back_as_the_same_map():
    maps = []
    for path in sorted(each for each in (CORPUS / "argdown").rglob("*") if each.is_file()):
        try:
            maps.append(argodds.read(path))
        except ArgoddsError:
            continue
    assert len(maps) > 100
    for argument_map in maps:
        assert_reads_back(argument_map, "aif")


def test_random_maps_read_back_as_the_same_map():
    for seed in range(150):
        assert_reads_back(argodds.loads(argdown(random_sketch(seed)), format="argdown"), "aif")


def test_a_table_is_drawn_and_reads_back():
    text = "[A]: a {states: [x, y, z]}\n\n[B]: b {given: [A], table: [[0.9, 0.1], [0.2, 0.8], [0.5, 0.5]]}"
    document = json.loads(assert_reads_back(argodds.loads(text, format="argdown"), "aif")[0])
    del document["argodds"]
    assert wiring(load(document)) == [("support", ("1",), "2")]


def test_the_graph_alone_is_faithful():
    text = created()
    assert "private" not in text
    assert "colour" not in text
    document = json.loads(text)
    del document["argodds"]
    assert {link.id for link in load(document).links.values()} == {
        "Its negation.->The <b> thesis & more.",
        "The <b> thesis & more.->Its negation.",
        "A sign.->The <b> thesis & more.",
        "It was planted._>A sign.->The <b> thesis & more.",
        "One premise. (+1)->The <b> thesis & more.",
        "A doubt._>One premise. (+1)->The <b> thesis & more.",
        "Some backing.->One premise.",
        "Some backing.->Another.",
    }


def edited(change):
    """The map after an edit of its graph. `change` also gets the node's id for each key and link id."""
    document = json.loads(created())
    records = document["argodds"]["map"]
    ids = {each.get("key") or each["id"]: each["node"] for each in records["statements"] + records["links"]}
    change(document, ids)
    argument_map = load(document)
    assert any(note.kind == "edited" for note in argument_map.notes)
    argodds.analyze(argument_map)
    return argument_map


def remove(document, node):
    document["nodes"] = [each for each in document["nodes"] if each["nodeID"] != node]
    document["edges"] = [each for each in document["edges"] if node not in (each["fromID"], each["toID"])]


def node_of(document, node):
    return next(each for each in document["nodes"] if each["nodeID"] == node)


def test_an_edit_of_the_graph_wins():
    assert edited(lambda d, ids: node_of(d, ids["P"]).update(text="New")).statements["P"].text == "New"
    assert edited(lambda d, ids: remove(d, ids["Q"])).structures["<A>"].premises == ("P",)
    more = edited(lambda d, ids: d["edges"].append({"fromID": ids["S"], "toID": ids["<A>->T"]}))
    assert (more.structures["<A>"].premises, more.links["<A>->T"].keys.strength) == (("P", "Q", "S"), 6)
    assert ("attack", ("B",), "P") in wiring(edited(lambda d, ids: node_of(d, ids["B-><A>"]).update(type="CA")))
    assert ("attack", ("N",), "T") in wiring(edited(lambda d, ids: remove(d, ids["T><N"])))
    assert not edited(lambda d, ids: remove(d, ids["<A>->T"])).structures


@pytest.mark.parametrize("change", ["two", "shifted", "all new"])
def test_numbers_follow_nodes_that_have_new_ids(change):
    text = created(ARGDOWN + "\n[G]: Given. {given: [P], table: [[0.9, 0.1], [0.2, 0.8]]}")
    old = [each["nodeID"] for each in json.loads(text)["nodes"]]
    new = {"two": ["2", "1", *old[2:]], "shifted": old[1:] + old[:1], "all new": [f"9{each}0" for each in old]}[change]
    back = load(renumbered(text, dict(zip(old, new, strict=True))))
    assert (back.statements["T"].keys.prior, content(back)) == (0.3, content(load(text)))
    (note,) = back.notes
    assert f"their numbers follow them: 1 is now {new[0]}" in note.message
    annotated = annotate(back.source.as_saved.text)
    assert json.loads(strip(annotated)) == renumbered(text, dict(zip(old, new, strict=True)))
    assert (
        json.loads(annotated)["argodds"]["computed"][new[0]] == json.loads(annotate(text))["argodds"]["computed"]["1"]
    )
    revised = replace(back, settings=Settings(defaults={"prior": 0.4}))
    saved = load(argodds.render(revised).text)
    assert (content(saved), saved.notes) == (content(revised), ())


def test_a_node_that_takes_a_removed_nodes_id_does_not_take_its_numbers():
    document = json.loads(created("[A]: a {prior: 0.1}\n\n[B]: b\n\n[C]: c {prior: 0.3}"))
    remove(document, "1")
    back = load(renumbered(json.dumps(document), {"2": "1", "3": "2"}))
    assert argodds.beliefs(back) == pytest.approx({"B": 0.5, "C": 0.3})


def test_any_node_may_be_removed():
    for node in json.loads(created())["nodes"]:
        edited(lambda document, _, node=node: remove(document, node["nodeID"]))


def test_xaif_has_what_ova3_needs():
    document = json.loads(created(format="xaif"))
    assert 'id="node1">The &lt;b&gt; thesis &amp; more.</span>' in document["text"]
    places = {each["nodeID"]: (each["x"], each["y"]) for each in document["OVA"]["nodes"]}
    assert len(set(places.values())) == len(document["AIF"]["nodes"])
    drawn, listed = ([(e["fromID"], e["toID"]) for e in document[part]["edges"]] for part in ("OVA", "AIF"))
    assert drawn == listed


def test_aifdb_json_becomes_xaif_with_its_dialogue():
    written = argodds.render(load(DIALOGUE), format="xaif")
    new, old = json.loads(written.text), json.loads(DIALOGUE)
    assert ({key: new["AIF"][key] for key in old}, written.notes) == (old, ())
    assert "Zoë: close it &lt;now&gt;" in new["text"]
    assert new["AIF"]["schemefulfillments"] == [{"nodeID": "4", "schemeID": "15"}]


def test_arguebuf_opens_what_we_write():
    arguebuf = pytest.importorskip("arguebuf")
    as_xaif = argodds.render(load(DIALOGUE), format="xaif").text
    for loader, text, sizes in [
        (arguebuf.load.aif, created(), (8, 7)),
        (arguebuf.load.xaif, created(format="xaif"), (8, 7)),
        (arguebuf.load.aif, DIALOGUE, (6, 4)),
        (arguebuf.load.xaif, as_xaif, (6, 4)),
    ]:
        opened = loader(json.loads(annotate(text)))
        assert (len(opened.atom_nodes), len(opened.scheme_nodes)) == sizes
    assert len(arguebuf.load.json(io.StringIO(created())).atom_nodes) == 8


def xaif_with_a_prior():
    document = json.loads(argodds.render(load(DIALOGUE), format="xaif").text)
    return json.dumps(document | {"argodds": {"nodes": {"1": {"prior": 0.2}}}})


@pytest.mark.parametrize(
    ("source", "target", "format"),
    [("m.xaif", "o.json", None), ("M.XAIF", "o.aif", None), ("m.json", "o.json", "aif"), ("m.json", "m.json", "aifdb")],
)
def test_xaif_becomes_aifdb_json_with_its_dialogue_and_numbers(source, target, format):
    written = argodds.render(argodds.loads(xaif_with_a_prior(), path=source), path=target, format=format)
    new, old = json.loads(written.text), json.loads(DIALOGUE)
    assert {key: new[key] for key in old} == old
    assert load(new).statements["1"].keys.prior == 0.2
    assert [note.message for note in written.notes] == [
        "left behind: the file's text, under 'text'.",
        "left behind: the file's layout, under 'OVA'.",
    ]
    assert len(pytest.importorskip("arguebuf").load.json(io.StringIO(written.text)).atom_nodes) == 6


def test_ova2_becomes_aifdb_json_by_name():
    a, step, b = ({"id": n, "type": kind, "text": kind, "scheme": "0"} for n, kind in enumerate(["I", "RA", "I"]))
    edges = [{"from": a, "to": step}, {"from": step, "to": b}]
    ova2 = load({"nodes": [a, step, b], "edges": edges, "analysis": {"txt": "Said."}})
    written = argodds.render(ova2, format="aif")
    new = json.loads(written.text)
    assert (list(new), new["nodes"][0]) == (["nodes", "edges", "locutions"], {"nodeID": "0", "type": "I", "text": "I"})
    assert new["edges"][1] == {"edgeID": "2", "fromID": "1", "toID": "2"}
    assert "'analysis'" in written.notes[0].message


@pytest.mark.parametrize(
    ("command", "output", "is_xaif"),
    [
        ("annotate in/x.json -o y.json", "y.json", True),
        ("annotate in/x.json -i", "in/x.json", True),
        ("annotate in/z.xaif -i", "in/z.xaif", True),
        ("batch in -o out --jobs 1", "out/x.json", True),
        ("batch in -o out --jobs 1", "out/z.xaif", True),
        ("batch in -o out --jobs 1 --to aif", "out/x.json", False),
        ("batch in -o out --jobs 1 --to aif", "out/z.json", False),
        ("convert in/x.json y.json --to aif", "y.json", False),
    ],
)
def test_commands_keep_the_dialect_unless_asked(command, output, is_xaif, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in ("x.json", "z.xaif"):
        (tmp_path / "in" / name).write_text(xaif_with_a_prior())
    assert CliRunner().invoke(commands.argodds, command).exit_code == 0
    text = (tmp_path / output).read_text(encoding="utf-8")
    assert strip(text) == xaif_with_a_prior() if is_xaif else "nodes" in json.loads(text)
