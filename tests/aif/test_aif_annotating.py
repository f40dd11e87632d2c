"""Results and numbers go into the block, and every other byte stays."""

import json
from dataclasses import replace

import pytest

import argodds
from aif.graphs import DIALOGUE, annotate, graph, load, renumbered, strip
from argodds_converters import aif
from argodds_schemas.keys import Settings
from argodds_schemas.maps import Origin

STYLES = {
    "as it is": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "tabs": lambda text: json.dumps(json.loads(text), indent="\t"),
    "one line": lambda text: json.dumps(json.loads(text), separators=(",", ":")),
    "spaced": lambda text: " \n" + json.dumps(json.loads(text), indent=0, separators=(" ,", " : ")) + "\n\n",
    "sorted": lambda text: json.dumps(json.loads(text), indent=4, sort_keys=True),
}
BLOCKS = [None, "{}", "{\n}", '{"version": 1}', '{"nodes": {"1": {"prior": "30%"}, "77": {"prior": 0.10}}}']


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("block", BLOCKS)
def test_strip_restores_the_bytes_and_twice_is_once(style, block):
    text = STYLES[style](DIALOGUE.replace('"edges"', f'"argodds": {block},\n  "edges"') if block else DIALOGUE)
    annotated = annotate(text)
    assert strip(annotated) == text
    assert annotate(annotated) == annotated
    before, after = (json.loads(each.removeprefix("\ufeff")) for each in (text, annotated))
    assert after.pop("argodds")["computed"]["2"] == {"belief": 0.5, "sensitivity": pytest.approx(0.07, abs=0.01)}
    assert after == {key: value for key, value in before.items() if key != "argodds"}
    assert style != "Windows" or "\n" not in annotated.replace("\r\n", "")


def test_results_stand_under_the_ids_of_nodes():
    computed = json.loads(annotate(graph("a>RA1>b RA1>c", {"nodes": {"a": {"observed": True}}})))["argodds"]["computed"]
    assert (computed["b"]["belief"], computed["RA1>b"], computed["RA1>c"]) == (0.8, *[{"bayes_factor": 4}] * 2)


def test_an_empty_map():
    assert strip(annotate('{"nodes":[],"edges":[]}')) == '{"nodes":[],"edges":[]}'


def with_key(argument_map, part, name, **keys):
    things = getattr(argument_map, part)
    old = things[name]
    origins = {**old.origins, **dict.fromkeys(keys, Origin(None, "a sheet"))}
    new = old._replace(keys=old.keys.model_copy(update=keys), origins=origins)
    return replace(argument_map, **{part: {**things, name: new}})


def test_the_stored_numbers_are_those_of_the_map():
    nodes = {"a": {"prior": "1 in 5", "colour": "red"}, "RA1": {"strength": 3}, "gone": {"prior": 0.1}}
    argument_map = load(graph("a>RA1>b RA1>c", {"defaults": {"strength": "strong"}, "nodes": nodes}))
    assert "node gone have no effect" in argument_map.notes[-1].message
    changed = with_key(with_key(argument_map, "links", "a->c", strength=7.0), "statements", "a", observed="true")
    changed = replace(changed, settings=Settings(defaults={"strength": 8, "prior": 0.25}))
    text = argodds.render(changed, analysis=argodds.analyze(changed)).text
    block = json.loads(strip(text))["argodds"]
    assert block.pop("checksums").keys() == {"a", "b", "c", "RA1"}
    assert block == {
        "defaults": {"strength": "strong", "prior": 0.25},
        "nodes": {
            "a": [{"prior": "1 in 5", "colour": "red"}, {"observed": True, "source": "a sheet"}],
            "RA1>b": {"strength": 3},
            "RA1>c": {"strength": 7, "source": "a sheet"},
            "gone": {"prior": 0.1},
        },
    }
    assert argodds.beliefs(load(text)) == pytest.approx({"a": 1, "b": 0.5, "c": 0.7})


def test_rephrases_come_and_go_with_the_settings():
    changed = with_key(load(graph("a>MA1>b")), "statements", "a", prior=1.0)
    weighted = aif.reread(changed, Settings(defaults={"rephrase": 3}))
    assert argodds.beliefs(weighted)["b"] == pytest.approx(0.75)
    assert json.loads(argodds.render(weighted).text)["argodds"]["nodes"].keys() == {"a"}
    weightless = aif.reread(weighted, Settings())
    assert (weightless.links, weightless.statements["a"].keys.prior) == ({}, 1)


def test_other_formats_name_what_they_leave_behind():
    notes = argodds.render(load(DIALOGUE), format="argdown").notes
    lost = " ".join(note.message for note in notes if note.kind == "not-carried")
    assert all(each in lost for each in ("1 L, 1 YA", "nodes 10", "'locutions'", "'timestamp'"))


def test_numbers_in_another_tools_file_follow_their_nodes():
    changed = with_key(load(graph("a>RA1>b c>RA2>b")), "statements", "a", prior=0.2)
    text = argodds.render(with_key(changed, "links", "a->b", strength=7.0)).text
    assert json.loads(text)["argodds"]["checksums"]["a"] == 0xE8B7BE43  # the CRC-32 of "a"
    back = load(renumbered(text, {"a": "c", "c": "a", "RA1": "RA2", "RA2": "RA1"}))
    assert {each.text: each.keys.prior for each in back.statements.values()} == {"a": 0.2, "b": None, "c": None}
    assert {each.premises: each.keys.strength for each in back.links.values()} == {("c",): 7, ("a",): None}
    reworded = load(text.replace('"text": "a"', '"text": "A"'))
    assert reworded.statements["a"].keys.prior == 0.2
    assert "node a is not as it was" in reworded.notes[0].message


@pytest.mark.parametrize("format", [None, "aif", "xaif"])
def test_a_changed_graph_names_what_it_leaves_behind(format):
    written = argodds.render(replace(load(DIALOGUE), links={}), format=format)
    messages = [note.message for note in written.notes]
    assert "a new graph" in messages[0]
    assert messages.count("left behind: the dialogue layer (1 L, 1 YA nodes).") == 1
