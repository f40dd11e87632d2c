"""Batches, held to what the single-file commands do."""

import csv
import json
import os
import pty
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import pytest

import argodds
from argodds import batch
from argodds.analysis import analyze_each
from argodds.batching.outputs import RECORD
from locations import SAMPLES
from meaning.random_maps import random_sketch
from meaning.sketches import argdown

COMMAND = Path(sys.executable).with_name("argodds")
MAP = "[A]: A claim.\n  + [B]: A reason.\n"
AIF = json.dumps(
    {
        "nodes": [
            {"nodeID": "1", "type": "I", "text": "It rained."},
            {"nodeID": "2", "type": "I", "text": "The street is wet."},
            {"nodeID": "3", "type": "RA", "text": "Default Inference"},
        ],
        "edges": [{"edgeID": "1", "fromID": "2", "toID": "3"}, {"edgeID": "2", "fromID": "3", "toID": "1"}],
        "locutions": [],
    }
)
HOSTILE_FORMAT = """
import os, time
from argodds_converters.formats import Format
FORMAT = Format("hostile", (".hostile",), "hostile")
def read(file):
    print("noise", flush=True)
    if file.text == "die":
        os._exit(7)
    if file.text == "hang":
        file.path.with_name("pid").write_text(str(os.getpid()))
        time.sleep(60)
    raise KeyError(file.text)
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def hostile(tmp_path, monkeypatch):
    """A format from another package, whose reader dies, hangs or has a bug."""
    entry = "[argodds.formats]\nhostile = hostile:FORMAT\n"
    metadata = "Name: hostile\nVersion: 1\n"
    files = {"hostile-1.dist-info/entry_points.txt": entry, "hostile-1.dist-info/METADATA": metadata}
    make({f"site/{name}": text for name, text in {**files, "hostile.py": HOSTILE_FORMAT}.items()})
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))


def make(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def rows_of(paths, output="out", **options):
    rows = []
    with ThreadPoolExecutor(1) as threads:
        batch(paths, output, **{"executor": threads, **options}, on_row=lambda row, _: rows.append(row))
    return {row.file: row for row in rows}


def statuses(rows):
    return {Path(file).name: row.status for file, row in rows.items()}


def test_mixed_formats_come_out_as_annotate_writes_them(run):
    shutil.copytree(SAMPLES, "in/samples", ignore=lambda _, names: [n for n in names if not n.endswith(".argdown")])
    make({"in/aif/1.JSON": "\ufeff" + AIF, "in/Crlf.ARGDOWN": MAP.replace("\n", "\r\n"), "in/ü [1].ad": MAP})
    for extension in ("dne", "xml", "xdsl", "bif", "net"):
        argodds.write(argodds.loads(MAP), f"in/network.{extension}")
    maps = tree("in")
    others = {"README.md": "# Maps", "aif/1.txt": "It rained.", "package.json": '{"a": 1}', "pom.xml": "<project/>"}
    make({f"in/{name}": text for name, text in {**others, ".git/x.argdown": MAP, "._1.json": "\0"}.items()})
    os.mkfifo("in/pipe.argdown")
    os.symlink(".", "in/circle")
    result = run("batch", "in", "-o", "out")
    assert result.exit_code == 0
    assert "passed over 8 files" in result.stderr
    assert "\x1b" not in result.output
    assert tree("out") == {name: run("annotate", f"in/{name}").stdout_bytes for name in maps}


def test_bad_files_are_reported_and_the_rest_go_on(run, hostile):
    bad = {"cut.json": AIF[:-9], "empty.json": "", "a1x.ad": "[A]: a {prior: 0, observed: true}", "bug.hostile": "bug"}
    make({f"in/{name}": text for name, text in {**bad, "die.hostile": "die"}.items()})
    make({f"in/{letter}{index}.ad": MAP for letter in "ae" for index in range(30)})
    os.symlink("nowhere", "in/dangling.ad")
    result = run("batch", "in", "in/missing.ad", "in/*.none", "-o", "out", "-j", 2, "--summary", "all.jsonl")
    assert result.exit_code == 1
    rows = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    errors = {Path(row["file"]).name: row["error"] for row in rows if row["error"]}
    assert errors.keys() == {*bad, "die.hostile", "dangling.ad", "missing.ad", "*.none"}
    assert all(name in error and error in result.stderr for name, error in errors.items())
    assert "exit code 7" in errors["die.hostile"]
    assert len(tree("out")) == len(rows) - len(errors) == 60


def test_an_executor_that_breaks_for_good_is_replaced(hostile):
    make({"in/a.ad": MAP, "in/b.hostile": "die", "in/c.ad": MAP})
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert statuses(rows_of("in", executor=pool)) == {"a.ad": "written", "b.hostile": "failed", "c.ad": "written"}


def test_a_dask_cluster_gives_the_same_and_survives_a_dead_worker(hostile):
    distributed = pytest.importorskip("distributed")
    make({**{f"in/{index}.json": AIF for index in range(40)}, "in/2.hostile": "die"})
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        cluster.get_client() as client,
    ):
        rows = rows_of("in", "dask", executor=client.get_executor(), jobs=1)
    assert [file for file, row in rows.items() if row.error] == ["in/2.hostile"]
    rows_of("in/*.json")
    assert tree("dask") == tree("out")


def test_few_tasks_are_in_flight():
    submitted, seen = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            submitted.extend(arguments[1])
            return super().submit(function, *arguments)

    make({f"in/{index}.ad": MAP for index in range(1000)})
    with Counting(1) as threads:
        batch("in", "out", executor=threads, jobs=1, on_row=lambda *_: seen.append(len(submitted) - len(seen)))
    assert len(seen) == 1000
    assert max(seen) < 500


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_whole_files_and_no_worker(hostile, ending):
    make({"in/a.ad": MAP, "in/b.hostile": "hang", "in/c.ad": MAP, "all.csv": ""})
    command = [COMMAND, "batch", "in", "-o", "out", "-j", "1", "--summary", "all.csv"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL)
    ) as p:
        while p.poll() is None and not (tree("in").get("pid") and Path("out/a.ad").exists()):
            time.sleep(0.05)
        time.sleep(0.2)
        p.send_signal(ending)
        assert b"Traceback" not in p.communicate(timeout=20)[1]
    assert p.returncode == 1
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("in/pid").read_text()), 0)
    assert (list(tree("out")), Path("all.csv").read_text(), list(Path().rglob("*.tmp"))) == (["a.ad"], "", [])
    assert statuses(rows_of("in/*.ad", update=True)) == {"a.ad": "skipped", "c.ad": "written"}


def test_a_terminal_gets_a_bar(monkeypatch):
    make({"in/a.ad": MAP, "in/b.ad": MAP})
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen([COMMAND, "batch", "in", "-o", "out"], stderr=theirs), open(ours, "rb", 0) as terminal:
        os.close(theirs)
        with suppress(OSError):
            while more := terminal.read(4096):
                shown += more
    assert b"2/2" in shown


def test_only_what_changed_is_done_again():
    make({"in/a.ad": "[A]: a\n\n@include(parts/b.ad)\n", "in/parts/b.ad": MAP, "in/c.json": AIF})

    def written(**options):
        rows = rows_of(["in/a.ad", "in/c.json"], update=True, **options)
        assert [row.error for row in rows.values()] == [None, None]
        return {name for name, status in statuses(rows).items() if status == "written"}

    first = rows_of(["in/a.ad", "in/c.json"])
    again = rows_of(["in/a.ad", "in/c.json"], update=True)
    assert again == {file: row._replace(status="skipped") for file, row in first.items()}
    os.utime("in/c.json", (0, 0))
    assert written() == set()
    make({"in/parts/b.ad": MAP.replace("+", "-")})
    assert written() == {"a.ad"}
    make({"in/c.json": AIF.replace("wet", "dry")})
    os.utime("in/c.json", (0, 0))
    assert written() == {"c.json"}
    os.remove("out/c.json")
    os.remove("out/a.ad")
    assert written() == written(memory=1) == written(to="aif") == {"a.ad", "c.json"}
    assert written(to="xaif") == {"a.ad", "c.json"}


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["x/maps"], ["a.ad", "sub/b.ad"]),
        (["x/maps/", "y/maps"], ["x/maps/a.ad", "x/maps/sub/b.ad", "y/maps/a.ad"]),
        (["*/maps/a.ad"], ["x/maps/a.ad", "y/maps/a.ad"]),
        (["x/**/*.ad"], ["maps/a.ad", "maps/sub/b.ad"]),
        (["x/maps/sub/b.ad"], ["b.ad"]),
        (["x/maps/sub", "./x/maps", "x/maps/a.ad"], ["a.ad", "sub/b.ad"]),
        (["."], ["x/maps/a.ad", "x/maps/sub/b.ad", "y/maps/a.ad"]),
        (["**.ad", "**/a.ad"], ["x/maps/a.ad", "y/maps/a.ad"]),
    ],
)
def test_the_tree_is_mirrored_however_often(paths, expected):
    make(dict.fromkeys(["x/maps/a.ad", "x/maps/sub/b.ad", "y/maps/a.ad"], MAP))
    for _ in range(2):
        assert sum(not row.error for row in rows_of(paths).values()) == len(expected)
        assert sorted(tree("out")) == expected


def test_names_that_would_meet_are_kept_apart():
    make({"in/a.json": AIF, "in/a.argdown": MAP, "in/B.json": AIF, "in/b.ad": MAP, "in/c.json": AIF, "in/c.txt": "c"})
    rows_of("in", to="dne")
    assert sorted(tree("out")) == ["B.json.dne", "a.argdown.dne", "a.json.dne", "b.ad.dne", "c.dne"]
    rows_of("in/a.*", "maps", to="argdown")
    assert sorted(tree("maps")) == ["a.argdown", "a.json.argdown"]


def test_a_format_that_is_only_read_becomes_argdown():
    make({"in/rain.txt": "Discussion Title: Rain\n\n1. It rained.\n\n1.1. Pro: The street is wet.\n"})
    (row,) = rows_of("in").values()
    assert argodds.beliefs(argodds.read("out/rain.argdown"))[row.thesis] == pytest.approx(row.belief)


def test_nothing_is_overwritten_by_way_of_links_or_includes():
    make({f"in/{name}.ad": MAP for name in "abcde"} | {"out/f.ad": "[F]: f", "in/f.ad": "@include(../out/f.ad)"})
    make({"precious": "!"})
    for name, target in {"a": "../in/e.ad", "c": "b.ad", "d": "../precious", "e": "all.csv"}.items():
        os.symlink(target, f"out/{name}.ad")
    before = tree("in")
    rows = rows_of("in", summary="out/all.csv", include_root=".")
    assert [file for file, row in rows.items() if not row.error] == ["in/b.ad"]
    assert (tree("in"), Path("precious").read_text(), Path("out/f.ad").read_text()) == (before, "!", "[F]: f")
    assert "overwrite an input" in rows_of("in/a.ad", "in")["in/a.ad"].error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in"], "both an input and the output"),
        (["-o", "link"], "both an input and the output"),
        (["-o", "in/sub"], "lies in the output folder"),
        (["-o", "in/a.ad"], "in/a.ad"),
        (["-o", "out", "--summary", "a.csv"], "overwrite an input"),
        (["-o", "out", "--summary", "all.xlsx"], ".csv or .jsonl"),
        (["-o", "out", "--to", "word"], "no format"),
        (["-o", "out", "--to", "kialo"], "kialo"),
        (["-o", "out", "--sheet", "none.csv"], "none.csv"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_written(run, arguments, message):
    make({"in/a.ad": MAP, "in/sub/a.ad": "[Mine]: mine"})
    os.symlink("in", "link")
    os.symlink("in/a.ad", "a.csv")
    before = tree(".")
    result = run("batch", "in", *arguments)
    assert (result.exit_code, tree(".")) == (1, before)
    assert message in result.stderr
    assert "failed" not in result.stderr


def test_one_sheet_serves_every_map_and_a_change_to_it_counts(run):
    make({"in/a.ad": MAP, "in/b.json": AIF})
    for strength in (9, 3):
        make({"sheet.csv": f"id,answer\ndefaults.strength,{strength}\n"})
        for _ in range(2):
            rows = rows_of("in", sheets="sheet.csv", update=True)
            expected = (0.5 + strength / (strength + 1)) / 2
            assert [row.belief for row in rows.values()] == pytest.approx([expected] * 2)
        assert all(row.status == "skipped" for row in rows.values())
        assert argodds.beliefs(argodds.read("out/b.json"))["1"] == pytest.approx(expected)
    assert (
        "overwrite a sheet" in run("batch", "in", "-o", "out", "--sheet", "sheet.csv", "--summary", "sheet.csv").stderr
    )


def test_maps_that_run_side_by_side_have_the_results_that_they_have_alone():
    def flat(value, near=False):
        if isinstance(value, dict | tuple):
            return [leaf for each in (value.items() if isinstance(value, dict) else value) for leaf in flat(each, near)]
        return [pytest.approx(value, abs=1e-12, rel=1e-9) if near and isinstance(value, float) else value]

    maps, expected = [], []
    for seed in range(150):
        with suppress(argodds.MeaningError):
            argument_map = argodds.loads(argdown(random_sketch(seed)))
            expected.append(argodds.analyze(argument_map, numbers=False))
            maps.append(argument_map)
    assert len(maps) > 100
    for found, alone in zip(analyze_each(maps, 4), expected, strict=True):
        assert flat(found.model_dump()) == flat(alone.model_dump(), near=True)


def test_the_summary():
    text = "[Apart]: alone\n\n[T]: =1+1 é {prior: 0.5}\n  + [Weak]: w {prior: 1, strength: 2}\n"
    make(
        {"in/a.ad": text + "  - [Strong]: =2 {prior: 1, strength: 8}\n", "in/empty.json": '{"nodes": [], "edges": []}'}
    )
    rows_of("in", summary="new/all.CSV")
    with open("new/all.CSV", encoding="utf-8-sig", newline="") as stream:
        row, empty = csv.DictReader(stream)
    assert (row["thesis"], row["thesis_text"], row["reason_text"]) == ("T", "'=1+1 é", "'=2")
    assert row["strongest_reason"] == "Strong->T"
    assert [float(row["belief"]), float(row["belief_without"])] == pytest.approx([1 / 5, 2 / 3])
    assert (empty["status"], empty["statements"], empty["belief"]) == ("written", "0", "")


def test_on_random_trees_no_input_changes_and_each_output_is_its_own():
    rng = random.Random(4)
    for trial in range(25):
        parts = (["", "s/", "S/", "out/"], ["a", "A", "a.json"], [".json", ".argdown", ".AD"])
        names = {f"{trial}/" + "".join(map(rng.choice, parts)) for _ in range(8)}
        marks = {name: f"mark{index}x" for index, name in enumerate(sorted(names))}
        make({n: (AIF if n.endswith("json") else MAP).replace(".", f" {mark}.", 1) for n, mark in marks.items()})
        before = {name: Path(name).read_bytes() for name in names}
        rows = rows_of(sorted(names), f"{trial}/{rng.choice(parts[0])}", to=rng.choice([None, "argdown", "aif"]))
        assert {name: Path(name).read_bytes() for name in names} == before
        assert rows.keys() == names
        for name, row in rows.items():
            assert "would overwrite" in row.error if row.error else marks[name] in Path(row.output).read_text()
