"""Small maps with known beliefs, inputs that must get an error or a note, and real maps with reference beliefs."""

import json
import re

import pytest

import argodds
from locations import CASES, EXPECTED, corpus_beliefs, needs_corpus

ERRORS = json.loads((CASES / "errors.json").read_text(encoding="utf-8"))
MEANT_PRIORS = {"near-miss-no-space": 0.3, "near-miss-decimal-comma": 0.85, "near-miss-thousands-comma": 1 / 8543}


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: " ".join([case["file"], *case["args"]]))
def test_beliefs_are_right_or_the_map_is_refused(run, case):
    result = run("analyze", CASES / case["file"], "--json", *case["args"])
    if case["needs"] != "core" and result.exit_code:
        assert re.search("not supported in this version|No such option", result.stderr)
        return
    beliefs = {key: each["belief"] for key, each in json.loads(result.stdout)["statements"].items()}
    assert beliefs == pytest.approx(case["beliefs"], abs=1e-6)


@pytest.mark.parametrize("case", [case for case in ERRORS if "--do" not in case["args"]], ids=lambda case: case["name"])
def test_faulty_input_gets_an_error_or_a_note(run, tmp_path, case):
    path = tmp_path / "map.argdown"
    path.write_text(case["argdown"])
    result = run("annotate", path, "-i", *case["args"])
    if case["name"] in MEANT_PRIORS:
        assert argodds.beliefs(argodds.read(path))["A"] == pytest.approx(MEANT_PRIORS[case["name"]])
        assert "note: " in result.stderr
    elif case["expects"] == "note":
        assert result.exit_code == 0
        assert re.search(r"map\.argdown:\d+:\d+: note: .*Did you mean", result.stderr)
    else:
        assert result.exit_code == 1
        line = int(re.match(r".*map\.argdown:(\d+):\d+: ", result.stderr)[1])
        assert case["argdown"].split("\n")[line - 1] in result.stderr
        assert "fix: " in result.stderr
        assert path.read_text() == case["argdown"]


@pytest.mark.parametrize(
    ("name", "conflict"),
    [
        ("findings-conflict", {"A=true", "B=false"}),
        ("findings-conflict-by-flag", {"C=false", "D=true"}),
        ("absolute-reasons-clash", {"A=true", "B=true"}),
        ("finding-against-certain-prior", {"A=true"}),
    ],
)
def test_a_conflict_names_a_minimal_set(run, name, conflict):
    case = next(case for case in ERRORS if case["name"] == name)
    result = run("analyze", "-", *case["args"], input=case["argdown"])
    assert set(re.findall(r"'(\w=\w+)'", result.stderr)) == conflict


@pytest.mark.parametrize(
    ("file", "kind", "words"),
    [
        ("mutual-attack", "mutual-attack", "><"),
        ("circular-support", "no-weight", "'Reliable->Inspired'"),
        ("mutual-entailment", "equivalent", "'Equilateral'"),
        ("explaining-away-as-evidence", "pooled", "[0.875, 0.118] for 'Rain'"),
        ("earned-strict", "moved-prior", "'Round' from 0.2 to 0.121"),
        ("undercut", "idle-evidence", "'Invoice'"),
        ("undercut-after-inference", "misread", "previous inference"),
    ],
)
def test_notes(file, kind, words):
    notes = argodds.analyze(argodds.read(CASES / f"{file}.argdown")).notes
    assert any(words in note.message for note in notes if note.kind == kind), notes


@needs_corpus
def test_real_maps_have_the_reference_beliefs():
    maps = corpus_beliefs()
    assert len(maps) > 100
    for path, expected in maps.items():
        beliefs = argodds.beliefs(argodds.read(path))
        assert {key: beliefs[key] for key in expected} == pytest.approx(expected, abs=1e-9), path
