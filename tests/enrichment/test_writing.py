"""Answers into files: the bytes of Argdown, the block of AIF, and networks."""

import json
import random
from pathlib import Path

import pytest

import argodds
from locations import SAMPLES
from meaning.oracle import Oracle
from meaning.random_maps import random_sketch
from meaning.sketches import argdown
from official import needs_official, parse_all

STEP = "<P>: p{}\n\n(1) [A]: a\n-- rule{} --\n(2) [C]: c{}\n"
TWO_LINKS = "[A]: a {holds: 0.8}\n  +> [B]: b{}\n  +> [C]: c\n"
TABLE = "[A]: a {\n  given: [B]\n  table:\n    - [%s]  # B\n    - [10%%, 90%%]\n}\n  + [B]: b\n"
PATCHES = [
    ("[A]: a // note\n", {"A.prior": "17/20"}, "[A]: a {prior: 0.85} // note\n"),
    ("[A]: a { color: red }", {"A.prior": "1 in 3"}, "[A]: a { color: red, prior: 1/3 }"),
    ("[A]: a {}", {"A.prior": "3:1"}, "[A]: a {prior: 0.75}"),
    ("[A]: a {Prior:  38%, x: 1}", {"A.prior": "0.2"}, "[A]: a {Prior:  20%, x: 1}"),
    ("[A]: a {prior: 1 in 4}", {"A.prior": "25%"}, "[A]: a {prior: 1 in 4}"),
    ("[A]: a {prior:0,3}", {"A.prior": "0.2"}, "[A]: a {prior: 0.2}"),
    ("[A]: a {prior: 1 in 8,543, x: 1}", {"A.prior": "0.2"}, "[A]: a {prior: 0.2, x: 1}"),
    ("[A]: a {x: &p 0.3, prior: *p}", {"A.prior": "0.2"}, "[A]: a {x: &p 0.3, prior: 0.2}"),
    ("[A]: a {credence: .3}\n\n[A] {prior: .3}", {"A.prior": "0.2"}, "[A]: a {credence: 0.2}\n\n[A] {prior: 0.2}"),
    ("[A]: a {\n  x: 1 # one\n}", {"A.prior": "0.2"}, "[A]: a {\n  x: 1 # one\n  prior: 0.2\n}"),
    ("[A]: a {x: 1,\n  y: 2}", {"A.prior": "0.2"}, "[A]: a {prior: 0.2, x: 1,\n  y: 2}"),
    ("[A]: a\n  - b", {"b.prior": "0.2", "b->A.strength": "8"}, "[A]: a\n  - b {prior: 0.2, strength: strong}"),
    (
        "[A]: a\n  + [B]: b {likelihood: [4/5, 10%]}",
        {"B->A.likelihood.if_false": "0.3"},
        "[A]: a\n  + [B]: b {likelihood: [4/5, 30%]}",
    ),
    (
        "[A]: a {prior: 0.3}\n  >< [B]: b {prior: 0.7}",
        {"B.prior": "0.1"},
        "[A]: a {prior: 0.9}\n  >< [B]: b {prior: 0.1}",
    ),
    (STEP.format("", "", ""), {"<P>->C.strength": "3"}, STEP.format("", " {strength: 3}", "")),
    (STEP.format("", "", " {inference: 0.8}"), {"<P>->C.holds": "0.6"}, STEP.format("", "", " {inference: 0.6}")),
    (
        STEP.format(" {holds: 0.8}", "", ""),
        {"<P>->C.strength": "3"},
        STEP.format(" {holds: 0.8, strength: 3}", "", ""),
    ),
    (TWO_LINKS, {"A.holds": "0.6"}, TWO_LINKS.replace("0.8", "0.6")),
    (TWO_LINKS.replace("{}", ""), {"A->B.strength": "3"}, TWO_LINKS.replace("{}", " {holds: 0.8, strength: 3}")),
    (TABLE % "0.9, 0.1", {"A.table[true].true": "0.7"}, TABLE % "0.7, 0.3"),
    (
        "[A]: a {states: [x, y, z], table: [0.2, 0.2, 0.6]}",
        {"A.table.x": "0.6"},
        "[A]: a {states: [x, y, z], table: [0.6, 0.1, 0.3]}",
    ),
    ("[A]: a {prior: 0.3, source: Old}", {"A.prior": ("0.2", "New")}, "[A]: a {prior: 0.2, source: New}"),
    (
        "[A]: a\n  + [B]: b {prior: 0.3, source: Old}",
        {"B->A.strength": ("3", "New")},
        '[A]: a\n  + [B]: b {prior: 0.3, source: "Old; New (strength)", strength: 3}',
    ),
    ("[A]: a\n", {"defaults.prior": "0.2"}, "===\nargodds:\n  defaults:\n    prior: 0.2\n===\n\n[A]: a\n"),
    (
        "===\ntitle: T # t\n===\n\n[A]: a #m\n",
        {"defaults.tags.m.prior": "0.2"},
        "===\ntitle: T # t\nargodds:\n  defaults:\n    tags:\n      m:\n        prior: 0.2\n===\n\n[A]: a #m\n",
    ),
    (
        "===\nargodds:\n    defaults:\n        prior: 0.4\nx: 1\n===\n\n[A]: a\n  + b",
        {"defaults.prior": "0.2", "defaults.strength": "weak"},
        "===\nargodds:\n    defaults:\n        prior: 0.2\n        strength: weak\nx: 1\n===\n\n[A]: a\n  + b",
    ),
    (
        "===\nargodds: {defaults: {}}\n===\n\n[A]: a",
        {"defaults.prior": "0.2"},
        "===\nargodds: {defaults: {prior: 0.2}}\n===\n\n[A]: a",
    ),
    (
        "===\nargodds:\n===\n\n[A]: a",
        {"defaults.prior": "0.2"},
        "===\nargodds: {defaults: {prior: 0.2}}\n===\n\n[A]: a",
    ),
]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(("before", "answers", "after"), PATCHES)
def test_only_the_numbers_change(sheet, before, answers, after, windows):
    if windows:
        before, after = ("\ufeff" + text.replace("\n", "\r\n") for text in (before, after))
    assert argodds.render(argodds.enrich(argodds.loads(before), sheet(answers))).text == after


@needs_official
def test_stock_argdown_takes_what_is_written(sheet):
    source = 'a: {b} "c" ]: // d'
    text = argodds.render(argodds.enrich(argodds.loads("[A]: a"), sheet({"A.prior": ("0.2", source)}))).text
    ours, *others = parse_all([text, *(after for _, _, after in PATCHES)])
    assert ours["statements"]["A"]["data"] == [{"prior": 0.2, "source": source}]
    assert not [each for each in others if "error" in each]


def test_a_file_means_what_brute_force_makes_of_the_answers(filled):
    for seed in range(60):
        sketch, rng = random_sketch(seed), random.Random(seed)
        before = argodds.loads(argdown(sketch))
        numbers = [each for each in argodds.analyze(before).numbers if each.id.endswith((".prior", ".holds", "power"))]
        numbers += [each for each in argodds.analyze(before).numbers if each.kind == "strength" and each.value < 99]
        answers = {each.id: rng.randint(2, 9) / (10 if each.kind == "probability" else 1) for each in numbers}
        written = argodds.render(argodds.enrich(before, filled(before, answers)))
        worlds = Oracle(sketch, set=answers).worlds()
        beliefs = argodds.beliefs(argodds.loads(written.text))
        assert not written.notes, seed
        assert beliefs == pytest.approx({key: worlds.belief(key) for key in beliefs}, abs=1e-9), seed


def test_included_files_stay_as_they_are_and_what_they_state_is_named(run, sheet):
    part = "[A]: a {prior: 0.3}\n  + [B]: b\n"
    Path("part.argdown").write_text(part)
    Path("map.argdown").write_text("@include(part.argdown)\n")
    result = run("enrich", "map.argdown", "-i", "--from", sheet({"A.prior": 0.1, "B.prior": 0.2, "B->A.strength": 3}))
    assert "'A' does not get {prior: 0.1}: its 'prior' stands in an included file" in result.stderr
    assert Path("part.argdown").read_text() == part
    assert argodds.beliefs(argodds.read("map.argdown"))["A"] == pytest.approx(0.8 * 0.3 + 0.2 * 0.9 / 1.6)


def test_a_stray_brace_moves_a_number_to_a_line_of_its_own_or_into_a_note(sheet):
    before = argodds.loads("[Z]: z\n\n[A]: a { brace\n  + b\n")
    written = argodds.render(argodds.enrich(before, sheet({"Z.prior": 0.1, "b.prior": 0.2})))
    assert written.text == "[Z]: z {prior: 0.1}\n\n[A]: a { brace\n  + b\n"
    assert [note.kind for note in written.notes] == ["not-written"]


@pytest.mark.parametrize("name", ["map.argdown", "map.json", "map.xaif"])
def test_stale_results_are_refreshed(run, sheet, name):
    smith = argodds.read(SAMPLES / "smith.argdown")
    argodds.write(smith, name, analysis=argodds.analyze(smith))
    assert "0.954" in Path(name).read_text()
    assert run("enrich", name, "-i", "--from", sheet({"Guilty.prior": "1%"})).exit_code == 0
    assert "0.255" in Path(name).read_text()
    assert run("annotate", name).stdout == Path(name).read_text()


def aif(ids, **more):
    claim, reason, reworded, link, rephrase = ids
    texts = {claim: "It will rain.", reason: "Ann says so.", reworded: "Rain is coming."}
    nodes = [{"nodeID": key, "text": text, "type": "I"} for key, text in texts.items()]
    nodes += [{"nodeID": link, "text": "Expert Opinion", "type": "RA"}]
    nodes += [{"nodeID": rephrase, "text": "Default Rephrase", "type": "MA"}]
    pairs = [(reason, link), (link, claim), (reworded, rephrase), (rephrase, claim)]
    return json.dumps({"nodes": nodes, "edges": [{"fromID": a, "toID": b} for a, b in pairs], **more})


def test_a_sheet_restores_what_an_editor_dropped(filled):
    numbers = {"1": {"prior": 0.2, "source": "Almanac"}, "4": {"likelihood": [0.9, 0.3]}}
    before = argodds.loads(aif("12345", argodds={"nodes": numbers}))
    after = argodds.enrich(argodds.loads(aif("21354")), filled(before, {}))
    restored = json.loads(argodds.render(after).text)["argodds"]["nodes"]
    assert restored == {"2": numbers["1"], "5": numbers["4"]}


def test_defaults_by_scheme_and_for_rephrases(sheet):
    answers = {"defaults.schemes.expertopinion.strength": 9, "defaults.rephrase": 3, "defaults.prior": "1/2"}
    text = argodds.render(argodds.enrich(argodds.loads(aif("12345")), sheet(answers))).text
    assert argodds.beliefs(argodds.loads(text))["1"] == pytest.approx((1 / 2 + 3 / 4 + 9 / 10 + 27 / 28) / 4)


def test_a_network_is_replaced_only_if_it_is_a_plain_export(run, sheet):
    argodds.write(argodds.read(SAMPLES / "smith.argdown"), "smith.dne")
    for prior, belief in (("1%", 0.255), ("38%", 0.954)):
        assert run("enrich", "smith.dne", "-i", "--from", sheet({"Guilty.prior": prior})).exit_code == 0
        assert argodds.beliefs(argodds.read("smith.dne"))["Guilty"] == pytest.approx(belief, abs=1e-3)

    edited = Path("smith.dne").read_text() + "// checked by Ann\n"
    Path("smith.dne").write_text(edited)
    result = run("enrich", "smith.dne", "-i", "--from", sheet({"Guilty.prior": "1%"}))
    assert (result.exit_code, Path("smith.dne").read_text()) == (1, edited)
    assert "-o" in result.stderr
    assert run("enrich", "smith.dne", "-o", "new.dne", "--from", "sheet.csv").exit_code == 0
    assert argodds.beliefs(argodds.read("new.dne"))["Guilty"] == pytest.approx(0.255, abs=1e-3)


def test_nothing_is_written_if_the_answers_make_no_sense(run, sheet):
    text = "[A]: a {observed: true}\n  + [B]: b {likelihood: [0.8, 0.1]}\n"
    Path("map.argdown").write_text(text)
    for answers in ({"B->A.likelihood.if_false": 0.9}, {"A.prior": 0}):
        result = run("enrich", "map.argdown", "-i", "--from", sheet(answers))
        assert (result.exit_code, Path("map.argdown").read_text()) == (1, text)
