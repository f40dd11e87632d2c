"""A map from a graph has the same beliefs as Argdown, as each network format, and on its way back."""

import contextlib
import dataclasses
import random
import tarfile
from functools import cache

import pytest

import argodds
from argodds.api import render
from argodds_schemas.problems import MeaningError, ReadError
from locations import CASES, CORPUS, needs_corpus
from neighbors.graph_maps import link, map_of, random_map, statement
from official import needs_official, parse_all

NETWORKS = ["dne", "xdsl", "xmlbif", "bif", "net"]
CLAIMS = [statement(key, f"Claim {key}.") for key in "abcde"]


def through(argument_map, *formats, analysis=None):
    for name in formats:
        argument_map = argodds.loads(render(argument_map, format=name, analysis=analysis).text, format=name)
    return argument_map


def assert_same_beliefs(expected, argument_map, label, tolerance=1e-9):
    found = argodds.beliefs(argument_map)
    assert {key: found.get(key) for key in expected} == pytest.approx(expected, abs=tolerance), label


@cache
def random_maps():
    maps = {}
    for seed in range(160):
        with contextlib.suppress(MeaningError):
            maps[seed] = random_map(seed), argodds.beliefs(random_map(seed))
    assert len(maps) > 100
    return maps


@cache
def real_maps():
    chance, maps = random.Random(4), {}
    contents = {path.name: path.read_bytes() for path in chance.sample(sorted(CORPUS.glob("aif/**/*.json")), 30)}
    with tarfile.open(CORPUS / "aifdb-batch.tar.xz") as archive:
        for member in archive:
            if member.name.endswith(".json") and chance.random() < 0.02:
                contents[member.name] = archive.extractfile(member).read()
    for name, content in contents.items():
        with contextlib.suppress(ReadError):
            if (read := argodds.loads(content)).statements:
                maps[name] = read, argodds.beliefs(read)
    assert len(maps) > 50
    return maps


MAPS = pytest.mark.parametrize("maps", [random_maps, pytest.param(real_maps, marks=needs_corpus)])


@MAPS
def test_beliefs_survive_argdown_and_aif_and_argdown_again(maps):
    for label, (argument_map, expected) in maps().items():
        for name in ("argdown", "aif", "argdown"):
            argument_map = through(argument_map, name)
            assert_same_beliefs(expected, argument_map, (label, name))


@MAPS
def test_beliefs_survive_each_network_format(maps):
    for index, (label, (argument_map, expected)) in enumerate(maps().items()):
        back = through(argument_map, NETWORKS[index % len(NETWORKS)])
        assert not [note for note in back.notes if note.kind == "changed"], label
        assert_same_beliefs(expected, back, label, 1e-6)


@MAPS
@needs_official
def test_the_official_parser_finds_each_statement_under_its_key(maps):
    parsed = parse_all(render(each, format="argdown").text for each, _ in maps().values())
    for (label, (argument_map, _)), found in zip(maps().items(), parsed, strict=True):
        titled = {key for key, each in argument_map.statements.items() if each.text != key}
        assert titled <= found.get("statements", {}).keys(), (label, found.get("error"))


def test_only_what_needs_an_argument_gets_one():
    links = [link("1", "support", "cd", "b", ("Sign",)), link("2", "attack", "b", "a"), link("3", "undercut", "e", "2")]
    assert render(map_of(CLAIMS, links), format="argdown").text == (
        "===\nargodds:\n  defaults:\n    premise: 0.5\n    inference: moderate\n===\n\n"
        "[a]: Claim a.\n  - [b]: Claim b. {prior: 0.5}\n    + <For b>\n    _ [e]: Claim e.\n\n"
        "<For b>\n\n(1) [c]: Claim c.\n(2) [d]: Claim d.\n-- Sign --\n(3) [b]\n"
    )


def test_a_scheme_that_has_no_place_is_named_in_a_note():
    written = render(map_of(CLAIMS, [link("1", "attack", "b", "a", ("Ad hominem",))]), format="argdown")
    assert ["Ad hominem" in note.message for note in written.notes] == [True]


@pytest.mark.parametrize(
    "suppose",
    [
        {"observe": {"c": True}, "thesis": "b"},
        {"without": ["3"]},
        {"set": {"2.strength": 9, "c.prior": 0.9}},
        {"set": {"1.likelihood.if_true": 0.05}, "observe": {"b": True}},
    ],
)
def test_suppositions_survive(suppose):
    links = [
        link("1", "attack", "b", "a", likelihood=[0.2, 0.7]),
        link("2", "attack", "bc", "a"),
        link("3", "undercut", "de", "2"),
        link("4", "undercut", "e", "1"),
    ]
    argument_map = map_of(CLAIMS, links)
    analysis, expected = argodds.analyze(argument_map, **suppose), argodds.beliefs(argument_map, **suppose)
    assert expected["a"] != pytest.approx(argodds.beliefs(argument_map)["a"], abs=0.002)
    text = render(argument_map, format="argdown", analysis=analysis).text
    shown = text.partition("[a]: Claim a. {computed: {belief: ")[2].replace("}", ",").partition(",")[0]
    assert float(shown) == pytest.approx(expected["a"], abs=0.0006)
    assert_same_beliefs(expected, through(argument_map, "xdsl", analysis=analysis), "xdsl", 1e-6)


def with_link(case, added):
    argument_map = argodds.read(CASES / case)
    return dataclasses.replace(argument_map, links={**argument_map.links, added.id: added}, source=None)


def test_an_undercut_added_to_an_inner_step_stands_below_that_step():
    edited = with_link("two-step.argdown", link("new", "undercut", ["Staff keys"], "<Inside job>->Key"))
    assert_same_beliefs(argodds.beliefs(edited), through(edited, "argdown"), "two-step")


def test_a_mix_that_argdown_cannot_say_gets_a_note():
    edited = with_link("earned-strict.argdown", link("new", "support", ["Four sides"], "Round"))
    assert any("'Round' differ" in note.message for note in render(edited, format="argdown").notes)
