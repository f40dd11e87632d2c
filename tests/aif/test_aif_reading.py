"""What a graph means, how it is repaired, and how bad files are refused."""

import json
import random
from contextlib import suppress

import pytest

import argodds
from aif.graphs import DIALOGUE, annotate, graph, load, strip, wiring
from argodds_schemas.problems import ArgoddsError
from locations import CORPUS, SAMPLES, needs_corpus


def test_beliefs_are_those_of_the_rule_worked_by_hand():
    on = 0.5**3  # both premises are true, and the undercutter is false
    expected = on * (4 / 5 + 1 / 2) / 2 + (1 - on) * (1 / 2 + 1 / 5) / 2
    argument_map = load(DIALOGUE)
    assert argodds.beliefs(argument_map)["1"] == pytest.approx(expected)
    step, undercut, _ = argument_map.links.values()
    assert (step.id, step.schemes) == ("An engineer calls it unsafe (+1)->The bridge should close", ("ExpertOpinion",))
    assert (undercut.type, undercut.at_link, undercut.target) == ("undercut", True, step.id)
    assert (argument_map.statements["7"].place.line, step.place.line) == (9, 6)


@needs_corpus
def test_the_corpus_has_its_reference_beliefs_and_strips_back():
    reference = json.loads((CORPUS / "beliefs.json").read_text(encoding="utf-8"))
    names = [name for name in reference if name.startswith("aif/")]
    assert names
    for name in names:
        text = (CORPUS / name).read_bytes().decode()
        beliefs = argodds.beliefs(load(text))
        assert {key: beliefs[key] for key in reference[name]} == pytest.approx(reference[name], abs=1e-9), name
        assert strip(annotate(text)) == text, name


def test_every_dialect_gives_the_same_map():
    flat = json.loads(DIALOGUE)
    nodes = {
        each["nodeID"]: {"id": int(each["nodeID"]), "type": each["type"], "text": each["text"], "scheme": "0"}
        for each in flat["nodes"]
    }
    edges = [{"from": nodes[each["fromID"]], "to": nodes[each["toID"]]} for each in flat["edges"]]
    ova2 = {"nodes": list(nodes.values()), "edges": edges, "analysis": {}}
    expected = [link._replace(place=None) for link in load(flat).links.values()]
    for other in (ova2, {"AIF": flat, "OVA": []}, {"AIF": {"version": 1}, **flat}):
        assert [link._replace(place=None) for link in load(other).links.values()] == expected
    assert wiring(load(argodds.render(load(ova2), format="xaif").text)) == wiring(load(flat))


SUPPORT = ("support", ("a",), "b")
FUZZ_ROUNDS = 600


@pytest.mark.parametrize(
    ("paths", "links", "note"),
    [
        ("a>RA1>b a>RA2>b", [SUPPORT], "says the same as node RA1"),
        ("a>RA1>b a>RA2>b c>CA1>RA2", [SUPPORT, ("undercut", ("c",), "a->b")], "says the same"),
        ("a>RA1>b RA1>c", [SUPPORT, ("support", ("a",), "c")], "2 targets"),
        ("a>RA1>L1>YA1>b", [SUPPORT], "read as its proposition b"),
        ("a>YA2 L1>YA1>a L1>RA1>b", [SUPPORT], "read as its proposition a"),
        ("a>RA1>L1>YA1>b YA1>c", [], "several propositions"),
        ("YA1>RA1>b", [], "no proposition leads into it"),
        ("a>RA1", [], "leads to no proposition"),
        ("a>b", [], "joins two propositions"),
        ("a>RA1>b c>RA2>RA1", [SUPPORT], "a support aimed at a link"),
        ("a>MA1>b c>CA1>MA1", [], "which has none itself"),
        ("a>CA1>CA2>CA1 b>CA2>c", [("attack", ("b",), "c")], "form a circle"),
        ("a>PA1>b", [], "the type 'PA'"),
    ],
)
def test_each_repair_has_a_note(paths, links, note):
    argument_map = load(graph(paths))
    assert wiring(argument_map) == links
    assert any(note in each.message and each.place for each in argument_map.notes)
    assert strip(annotate(graph(paths))) == graph(paths)


def test_repeated_ids_and_dangling_edges():
    document = json.loads(graph("a>RA1>b"))
    document["nodes"].append({"nodeID": "a", "type": "I", "text": "other"})
    document["edges"].append({"fromID": "gone", "toID": "RA1"})
    argument_map = load(document)
    assert (wiring(argument_map), argument_map.statements["a"].text) == ([SUPPORT], "a")
    assert [note.kind for note in argument_map.notes] == ["merged", "no-weight"]


@pytest.mark.parametrize(
    ("paths", "label", "block", "strength"),
    [
        ("a>RA1>b", "ExpertOpinion", {"defaults": {"schemes": {"expert opinion": {"strength": 9}}}}, 9),
        ("a>RA1>b", "RA", {"defaults": {"schemes": {"Default Inference": {"strength": 9}}}}, 9),
        ("a>RA1>b", "ModusPonens", {}, 1e18),
        ("a>RA1>b", "ModusPonens", {"nodes": {"RA1": {"Strength": "strong"}}}, 8),
        ("a>RA1>b", "RA", {"nodes": {"a": {"strength": 3}}}, 3),
        ("a>MA1>b", "MA", {}, 1),
        ("a>MA1>b", "MA", {"defaults": {"rephrase": "weak"}}, 2),
        ("a>MA1>b", "Evaluation", {"defaults": {"rephrase": 2, "schemes": {"evaluation": {"rephrase": 5}}}}, 5),
        ("a>MA1>b", "MA", {"defaults": {"schemes": {"evaluation": {"rephrase": 5}}}}, 1),
        ("a>MA1>b", "MA", {"nodes": {"MA1": {"strength": 3}}}, 3),
        ("a>MA1>b a>RA1>b", "MA", {"defaults": {"rephrase": 2}}, 4),
    ],
)
def test_where_a_strength_comes_from(paths, label, block, strength):
    argument_map = load(graph(paths, block, RA1=label if "MA" not in paths else "RA", MA1=label))
    assert argodds.beliefs(argument_map, observe={"a": True})["b"] == pytest.approx(strength / (1 + strength))


def test_authors_write_the_keys_of_argdown():
    table = {"states": [1, 2], "given": ["b"], "table": [["90%", 0.1], [0.5, 0.5]], "observed": 1}
    nodes = {"a": {"observed": True}, "b": {"prior": "1 in 5"}, "RA1": {"likelihood": [0.8, 0.1]}, "c": table}
    odds = 1 / 4 * 8 * 0.9 / 0.5
    assert argodds.beliefs(load(graph("a>RA1>b c", {"nodes": nodes})))["b"] == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize(
    ("block", "problem", "at"),
    [
        ({"version": 2}, "newer argodds", '"version"'),
        ({"node": {}}, "no member 'node'", '"node"'),
        ({"nodes": {"a": 0.3}}, "not an object", "0.3"),
        ({"nodes": {"a": {"prior": 30}}}, "not a probability", '"prior"'),
        ({"nodes": {"RA1": {"prior": 0.3}}}, "no effect", '"prior"'),
        ({"nodes": {"b": {"strength": 3}}}, "no effect", '"strength"'),
        ({"nodes": {"b": {"given": ["z"]}}}, "no proposition's id", '"given"'),
        ({"defaults": {"strenght": 3}}, "no setting", '"strenght"'),
        ({"map": {"links": [3]}}, "damaged", '"map"'),
    ],
)
def test_a_bad_block_is_refused_at_its_place(block, problem, at):
    with pytest.raises(ArgoddsError, match=problem) as caught:
        load(graph("a>RA1>b", block))
    place = caught.value.place
    assert place.excerpt[place.column - 1 :].startswith(at)
    assert caught.value.fix


def test_conflicts_that_double_at_each_step_are_refused():
    paths = " ".join(
        f"a{n}{side}>CA{n}{side}>CA{n - 1}{other}" for n in range(2, 60) for side in "01" for other in "01"
    )
    with pytest.raises(ArgoddsError, match="too many links"):
        load(graph(f"x>CA10>t y>CA11>t {paths}"))


def test_half_a_character_never_reaches_a_file():
    argument_map = load(graph("a>RA1>b", a="cut \ud83d"))
    assert "cut \ufffd" in argodds.render(argument_map, format="xaif").text.encode().decode()


def test_every_truncation_is_refused_with_a_place():
    for length in range(1, len(DIALOGUE.rstrip())):
        with pytest.raises(ArgoddsError, match="not JSON") as caught:
            load(DIALOGUE[:length])
        assert caught.value.place


def test_wrong_values_are_read_or_refused():
    created = argodds.render(argodds.read(SAMPLES / "bridge.argdown"), format="aif").text
    numbered = graph("a>RA1>b c>CA1>RA1 c>MA1>a", {"defaults": {"rephrase": 2}, "nodes": {"a": [{"prior": 0.2}]}})
    wrong = [None, True, 0, -1, 2.5, 10**400, float("nan"), "", "1", "2", "9", "I", "CA", "L", "\ud800", [], [[]], {}]
    wrong += [{"a": 1}, ["1"], "support", "undercut", "contradiction"]
    chance = random.Random(4)

    def slots(value):
        for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from slots(value[key])

    for _ in range(FUZZ_ROUNDS):
        document = json.loads(chance.choice([DIALOGUE, created, created, numbered]))
        for holder, key in chance.sample(list(slots(document)), chance.choice([1, 1, 3])):
            holder[key] = chance.choice(wrong)
        text = json.dumps(document)
        with suppress(ArgoddsError):
            assert strip(annotate(text).encode().decode()) == text
            argodds.render(load(text), format="xaif" if chance.random() < 0.1 else "aif").text.encode()


@pytest.mark.parametrize(
    ("defaults", "advice"),
    [
        ({"schemes": {"Expert": {"strength": 9}}}, "the scheme 'Expert'. Name one that it has: 'Sign'."),
        ({"tags": {"weak": {"strength": 2}}}, "the tag 'weak'. Put the numbers under 'nodes', by id."),
        ({"inference": 9}, "write 'strength'."),
        ({"premise": 0.8}, "write 'prior'."),
    ],
)
def test_an_idle_default_has_a_note(defaults, advice):
    (note,) = load(graph("a>RA1>b", {"defaults": defaults}, RA1="Sign")).notes
    assert (note.kind, note.message[-len(advice) :]) == ("idle-default", advice)
    assert note.place.line > 30


def test_defaults_that_have_an_effect_have_no_note():
    defaults = "{inference: 9, premise: 0.8, tags: {t: {prior: 0.1}}, schemes: {sign: {strength: 2}}}"
    text = f"===\nargodds: {{defaults: {defaults}}}\n===\n\n<A>\n\n(1) p #t\n-- Sign --\n(2) c"
    assert load(argodds.render(argodds.loads(text, format="argdown"), format="aif").text).notes == ()


def test_misplaced_numbers_have_a_note():
    (note,) = load({"AIF": json.loads(graph("a>RA1>b", {"nodes": {"a": {"prior": 0.1}}}))}).notes
    assert "Move it to the top level" in note.message
    document = json.loads(graph("a>RA1>b"))
    document["nodes"][2]["Prior"] = 0
    (note,) = load(document).notes
    assert note.message.endswith('write "argodds": {"nodes": {"b": {"Prior": ...}}}.')


def test_a_scheme_keeps_its_spelling_and_still_matches():
    argument_map = load(graph("a>RA1>b", {"defaults": {"schemes": {"#by-sign": {"strength": 9}}}}, RA1="BySign"))
    assert (argument_map.links["a->b"].schemes, argument_map.notes) == (("BySign",), ())
    assert argodds.beliefs(argument_map, observe={"a": True})["b"] == pytest.approx(0.9)
