"""What a batch leaves alone, and what it says of sheets."""

import json
import os
from pathlib import Path

import pytest

import argodds

MAP = "[T]: t\n  + [A]: a\n"
INCLUDING = "[T]: t\n  + [A]\n\n@include(p.argdown)\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def rows_of(paths, output="out", **options):
    rows = []
    argodds.batch(paths, output, jobs=1, on_row=lambda row, _: rows.append(row), **options)
    return rows


@pytest.mark.parametrize(("name", "text"), [("in/s.csv", "id,answer\nT.prior,0.2\n"), ("s.jsonl", '{"file": 1}\n')])
def test_a_summary_replaces_only_a_summary(name, text):
    make({"in/a.ad": MAP, name: text})
    with pytest.raises(argodds.WriteError, match="not an earlier summary"):
        rows_of("in", summary=name)
    assert Path(name).read_text() == text
    make({name: ""})
    rows_of("in", summary=name)
    make({"in/b.ad": MAP})
    rows_of("in", summary=name)
    assert "b.ad" in Path(name).read_text()


def test_only_an_unedited_output_is_replaced():
    make({"p/maps/a.ad": MAP, "p/a.ad": "[Mine]: mine"})
    assert "unknown origin" in rows_of("p/maps", "p")[0].error
    assert Path("p/a.ad").read_text() == "[Mine]: mine"
    os.remove("p/a.ad")
    rows_of("p/maps", "p")
    os.remove("p/.argodds-batch")
    assert rows_of("p/maps", "p")[0].error is None
    make({"p/maps/a.ad": MAP.replace("+", "-")})
    rows_of("p/maps", "p", to="argdown")
    assert argodds.beliefs(argodds.read("p/a.ad"))["T"] == pytest.approx(0.35)
    make({"p/a.ad": "edited"})
    assert "edits" in rows_of("p/maps", "p", update=True)[0].error
    assert Path("p/a.ad").read_text() == "edited"


@pytest.mark.parametrize("paths", ["in", "in/**/*.ad", "in/*"])
def test_earlier_output_is_no_input(paths):
    make({"in/a.ad": MAP})
    rows_of("in", "in/first")
    assert [row.file for row in rows_of(paths)] == ["in/a.ad"]
    assert [row.file for row in rows_of("in/first", "other")] == ["in/first/a.ad"]


def test_included_files_are_copied():
    front = "===\ntitle: T\n===\n"
    make({"in/main.argdown": INCLUDING, "in/p.argdown": "[A]: a", "s.csv": "id,answer\ndefaults.prior,0.9"})
    make({"in/x.ad": "@include(y.ad)\n" + MAP, "in/y.ad": front})
    main, part, x, y = rows_of("in", sheets="s.csv")
    assert (Path("out/p.argdown").read_text(), Path("out/y.ad").read_text()) == ("[A]: a", front)
    assert part.notes == ("note: it is copied unchanged, since in/main.argdown includes it.",)
    assert (x.error, y.error) == (None, None)
    expected = 0.1 * 0.9 + 0.9 * 36 / 37
    assert [main.belief, argodds.beliefs(argodds.read("out/main.argdown"))["T"]] == pytest.approx([expected] * 2)


def test_an_answer_that_cannot_be_written_moves_no_reported_belief(run):
    make({"in/main.argdown": INCLUDING, "in/p.argdown": "[A]: a {prior: 0.2}", "s.csv": "id,answer\nA.prior,0.9"})
    assert rows_of("in", sheets="s.csv")[0].belief == pytest.approx(0.56)
    assert "0.56 -> 0.56" in run("enrich", "in/main.argdown", "-i", "--from", "s.csv").stderr
    make({"s.csv": "id,answer\nA.prior,0.9\nA->T.strength,9"})
    assert "0.56 -> 0.58" in run("enrich", "in/main.argdown", "-i", "--from", "s.csv").stderr
    assert argodds.beliefs(argodds.read("in/main.argdown"))["T"] == pytest.approx(0.58)


def test_rows_that_fit_no_map_are_named_once(run):
    sheet = "id,answer\ndefaults.tags.x.prior,0.2\ndefaults.schemes.Typo.strength,3\n"
    make({"in/a.ad": "[T]: t #x", "in/b.ad": MAP, "s.csv": sheet})
    for _ in range(2):
        result = run("batch", "in", "-o", "out", "--sheet", "s.csv", "--summary", "all.jsonl", "--update")
        said = [line for line in result.stderr.splitlines() if "note" in line]
        assert said == ["s.csv:3:2: note: 'defaults.schemes.Typo.strength' fits no map of this batch."]
        rows = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
        assert [(row["belief"], row["notes"]) for row in rows] == [(0.2, []), (0.65, [])]
