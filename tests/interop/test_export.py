"""Exports, as other tools read them."""

import itertools
import re

import numpy as np
import pyagrum
import pytest
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import XDSLReader, XMLBIFReader

import argodds
from argodds.interop import folding
from argodds.interop.exporting import legal_ids
from locations import CASES, SUPPORTED_CASES, corpus_beliefs, needs_corpus
from meaning.random_maps import random_sketch
from meaning.sketches import argdown
from networks.weka import weka_beliefs

READERS = {"xdsl": XDSLReader, "xmlbif": XMLBIFReader}


def before_findings(argument_map):
    observed = [finding.statement for finding in argodds.analyze(argument_map, numbers=False).findings]
    return argodds.beliefs(argument_map, retract=observed)


def exported(argument_map, format="xdsl"):
    """The text, its nodes, and the id of each statement's node."""
    text = argodds.render(argument_map, format=format).text
    source = argodds.loads(text).source
    return text, source.network.nodes, source.node_ids


def assert_pgmpy_agrees(argument_map, format):
    text, nodes, ids = exported(argument_map, format)
    inference = VariableElimination(READERS[format](string=text).get_model())
    entered = {node.id: node.finding for node in nodes.values() if node.finding}
    for findings, expected in [({}, before_findings(argument_map)), (entered, argodds.beliefs(argument_map))][
        : 1 + bool(entered)
    ]:
        for key in (key for key in expected if ids[key] not in findings):
            belief = inference.query([ids[key]], findings, show_progress=False).values[0]
            assert belief == pytest.approx(expected[key], abs=1e-9), (key, findings)


@pytest.mark.parametrize("format", READERS)
@pytest.mark.parametrize("path", SUPPORTED_CASES, ids=lambda path: path.stem)
def test_pgmpy_has_our_beliefs_with_and_without_findings(path, format):
    assert_pgmpy_agrees(argodds.read(path), format)


@needs_corpus
def test_pgmpy_has_our_beliefs_on_real_maps():
    for path, format in zip(corpus_beliefs(), itertools.cycle(READERS)):
        assert_pgmpy_agrees(argodds.read(path), format)


@pytest.mark.parametrize("rerooted", [False, True])
def test_random_maps_fold_exactly(monkeypatch, rerooted):
    if rerooted:
        monkeypatch.setattr(folding, "LARGEST_FOLDED_TABLE", 0)
    checked = 0
    for seed in range(40):
        try:
            argument_map = argodds.loads(argdown(random_sketch(seed)))
            argodds.beliefs(argument_map)
        except argodds.MeaningError:
            continue
        assert argodds.verify(argument_map) < 1e-9, seed
        checked += 1
    assert checked > 25


def test_a_finding_that_lifts_the_rule_of_earning():
    text = (CASES / "two-step.argdown").read_text().replace("(4)", "  {observed: true}\n(4)")
    assert_pgmpy_agrees(argodds.loads(text), "xdsl")


def test_a_wide_claim_stays_small():
    argument_map = argodds.loads("[C]: c\n" + "".join(f"  {'+-'[i % 3 == 0]} [R{i}]: r\n" for i in range(22)))
    assert max(node.table.size for node in exported(argument_map)[1].values()) < 1100
    assert_pgmpy_agrees(argument_map, "xmlbif")


def test_many_different_strengths_make_one_table():
    argument_map = argodds.loads(
        "[C]: c\n" + "".join(f"  + [R{i}]: r {{strength: {1.1 + i**2 / 97}}}\n" for i in range(12))
    )
    assert sum(node.table.size for node in exported(argument_map)[1].values()) == 2**13 + 2 * 12
    assert_pgmpy_agrees(argument_map, "xmlbif")


def test_pyagrum_reads_the_xmlbif(tmp_path):
    for path in SUPPORTED_CASES:
        argument_map = argodds.read(path)
        text, _, ids = exported(argument_map, "xmlbif")
        (tmp_path / "map.bifxml").write_text(text, encoding="utf-8")
        inference = pyagrum.LazyPropagation(pyagrum.loadBN(str(tmp_path / "map.bifxml")))
        expected = before_findings(argument_map)
        assert {key: inference.posterior(ids[key])[0] for key in expected} == pytest.approx(expected, abs=1e-6), path


def test_weka_reads_the_xmlbif(tmp_path):
    maps = {tmp_path / f"{path.stem}.xml": argodds.read(path) for path in SUPPORTED_CASES}
    for path, argument_map in maps.items():
        argodds.write(argument_map, path)
    for (path, argument_map), beliefs in zip(maps.items(), weka_beliefs(list(maps)), strict=True):
        ids, expected = argodds.read(path).source.node_ids, before_findings(argument_map)
        assert {key: next(iter(beliefs[ids[key]].values())) for key in expected} == pytest.approx(expected, abs=1e-9)


def test_ids_are_legal_and_unique():
    names = ["Blue car", "Blue_car", "blue_car", "<Süß>", "愛", "恋", "3 wishes", "x" * 40, "x" * 41, "<5", ">5"]
    ids = legal_ids(names)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,29}", each) for each in ids)
    assert len({each.lower() for each in ids}) == len(names)
    assert (ids[1], ids[3], ids[-2:]) == ("Blue_car", "Suss", ["lt_5", "gt_5"])


def test_the_picture_is_readable():
    _, nodes, _ = exported(argodds.read(CASES / "earned-exempt.argdown"))
    for one, other in itertools.combinations((np.array(node.box) for node in nodes.values()), 2):
        assert (2 * np.abs(one[:2] - other[:2]) >= one[2:] + other[2:]).any()
    assert all(nodes[parent].box[1] < node.box[1] for node in nodes.values() for parent in node.parents)
    assert nodes["Call"].title == "Call: We should call the plumber."
    assert "The link Faulty_>Meter is on" in [node.title for node in nodes.values()]
    assert "stands for no statement" in nodes["helper_1"].comment


def test_comments_hold_results_and_cases_hold_findings(run, tmp_path):
    result = run("convert", CASES / "smith.argdown", tmp_path / "smith.dne", "--cases", tmp_path / "smith.cas")
    assert result.exit_code == 0
    car = argodds.read(tmp_path / "smith.dne").source.network.nodes["Blue_car"]
    assert car.results == "belief 0.96, sensitivity 0.452 for Guilty, Bayes factor of its link 3.39 for Guilty"
    assert (tmp_path / "smith.cas").read_text().split()[-6:] == ["IDnum", "Assault", "Witness", "1", "true", "true"]


def test_suppositions_reach_the_export():
    smith = argodds.read(CASES / "smith.argdown")
    for suppose in ({"retract": ["Witness"]}, {"set": {"Guilty.prior": 0.1}}, {"without": ["Blue car->Guilty"]}):
        text = argodds.render(smith, analysis=argodds.analyze(smith, **suppose), format="dne").text
        assert argodds.beliefs(argodds.loads(text))["Guilty"] == pytest.approx(
            argodds.beliefs(smith, **suppose)["Guilty"]
        )


def test_arcs_that_are_not_causal_are_reported():
    written = argodds.render(argodds.read(CASES / "absolute-clash.argdown"), format="dne")
    assert re.search("Not causal: '(Upheld -> Voided|Voided -> Upheld)'", written.notes[-1].message)


@pytest.mark.parametrize("format", ["dne", "xdsl", "xmlbif", "bif", "net"])
def test_comments_and_other_tools_data_stay_behind(format):
    text = "===\nauthor: SECRET\n===\n\n// SECRET\n\n[A]: a {prior: 0.2, memo: SECRET} /* SECRET */\n  + b\n"
    assert "SECRET" not in argodds.render(argodds.loads(text), format=format).text
