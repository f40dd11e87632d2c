import csv
import io
import json
import os

import pytest

from locations import CASES, SAMPLES

SMITH = CASES / "smith.argdown"


@pytest.fixture
def smith(tmp_path):
    path = tmp_path / "smith.argdown"
    path.write_bytes(SMITH.read_bytes())
    return path


def results(run, *arguments):
    return json.loads(run("analyze", SMITH, "--json", *arguments).stdout)


def test_annotate_in_place_then_strip(run, smith):
    assert run("annotate", smith, "-i").exit_code == 0
    assert "computed: {belief: 0.96, sensitivity: 0.452, bayes_factor: 3.39}}" in smith.read_text()
    assert run("strip", smith, "-i").exit_code == 0
    assert smith.read_bytes() == SMITH.read_bytes()
    assert os.listdir(smith.parent) == [smith.name]


def test_standard_streams_keep_their_bytes(run_process):
    text = "\ufeff[Süß]: 愛 is all.\r\n  + So they say.\r\n".encode()
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    annotated = run_process("annotate", "-", input=text, env=environment)
    assert b"{computed: {belief: 0.65}}\r\n" in annotated.stdout
    assert run_process("strip", "-", input=annotated.stdout).stdout == text
    assert b"0.65" in run_process("analyze", "-", input=text, env=environment).stdout


def test_a_link_and_the_permissions_are_kept(run, smith):
    link = smith.with_name("link.argdown")
    link.symlink_to(smith)
    smith.chmod(0o640)
    run("annotate", link, "-i")
    assert link.is_symlink()
    assert "computed" in smith.read_text()
    assert smith.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_file_whole(run_process, smith):
    resource = pytest.importorskip("resource")
    result = run_process(
        "annotate", smith, "-i", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    )
    assert (result.returncode, b"cannot be written" in result.stderr) == (1, True)
    assert smith.read_bytes() == SMITH.read_bytes()
    assert os.listdir(smith.parent) == [smith.name]


def test_json_has_the_published_results(run):
    analysis = results(run)
    car = analysis["statements"]["Blue car"]
    measures = [car[name] for name in ("belief", "if_true", "if_false", "sensitivity", "information")]
    assert measures == pytest.approx([0.9604, 0.972, 0.5196, 0.4524, 0.0523], abs=1e-4)
    link = next(link for link in analysis["links"] if link["id"] == "Blue car->Guilty")
    assert (link["bayes_factor"], link["thesis_without"]) == pytest.approx((3.3902, 0.8597), abs=1e-4)
    prior = next(number for number in analysis["numbers"] if number["id"] == "Guilty.prior")
    assert (prior["derivative"], prior["flips_at"]) == pytest.approx((0.1859, 0.0287), abs=1e-4)


def test_infinity_is_a_string(run):
    output = run("analyze", "-", "--json", input="[C]: c\n  + [A]: a {strength: absolute, observed: true}\n").stdout
    assert json.loads(output)["links"][0]["bayes_factor"] == "inf"


@pytest.mark.parametrize(
    ("arguments", "belief"),
    [
        (["--retract", "Witness"], 0.859729),
        (["--observe", "witness=False"], 0.701616),
        (["--without", "Blue car->Guilty"], 0.859729),
        (["--set", "Guilty.prior=0.0286512928"], 0.5),
        (["--set", "Witness->Blue car.likelihood.if_true=10%"], 0.859729),
    ],
)
def test_suppositions(run, arguments, belief):
    assert results(run, *arguments)["statements"]["Guilty"]["belief"] == pytest.approx(belief, abs=1e-6)


def test_another_thesis(run):
    analysis = results(run, "--thesis", "Blue car")
    assert analysis["theses"] == ["Blue car"]
    assert analysis["findings"][1]["bayes_factor"] == pytest.approx(8)


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--observe", "Witnes=true"], 1, "Did you mean 'Witness'?"),
        (["--observe", "Witness=maybe"], 1, "is not a state"),
        (["--set", "Guilty.prio=0.1"], 1, "Did you mean 'Guilty.prior'?"),
        (["--set", "Guilty.prior=38"], 1, "write 38%"),
        (["--set", "Witness.prior=0.1"], 1, "that could have an effect"),
        (["--without", "Witness->Guilty"], 1, "has no link"),
        (["--thesis", "Innocent"], 1, "has no statement"),
        (["--format", "docx"], 1, "there is no format"),
        (["--observe", "Witness"], 2, "TITLE=VALUE"),
        (["--json", "--csv"], 2, "together"),
        (["--threshold", "nan"], 2, "--threshold"),
    ],
)
def test_wrong_arguments(run, arguments, code, words):
    result = run("analyze", SMITH, *arguments)
    assert (result.exit_code, result.stdout) == (code, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("missing.argdown", None, "cannot be read"),
        ("latin.argdown", b"[A]: a\n\n[B]: caf\xe9\n", "latin.argdown:3:9: this file is not UTF-8"),
        ("binary.neta", b"\x00\x01", "Save As with the type .dne"),
        ("map.docx", b"PK", "no format has the extension '.docx'"),
    ],
)
def test_unreadable_files(run, tmp_path, name, content, words):
    if content:
        (tmp_path / name).write_bytes(content)
    result = run("annotate", tmp_path / name)
    assert result.exit_code == 1
    assert words in result.stderr


def test_a_huge_file_is_refused_unread(run, tmp_path):
    with (tmp_path / "huge.argdown").open("wb") as file:
        file.truncate(257 * 2**20)
    assert "limit of 256 MB" in run("analyze", tmp_path / "huge.argdown").stderr


def test_a_dense_map_is_refused_by_name(run):
    pairs = [f"[Both {a} {b}]\n  + [P{a}]\n  + [P{b}]" for a in range(40) for b in range(a)]
    result = run("analyze", "-", input="\n\n".join(pairs))
    assert result.exit_code == 1
    assert "memory budget of 4 GB, because 'P" in result.stderr


def test_the_terminal_view(run):
    view = run("analyze", CASES / "no-numbers.argdown").stdout
    assert view.startswith("Move\nWe should move to the coast.\n")
    assert "Replace this default first: Move.prior (7 of 7" in view
    assert view.index("Air ") < view.index("Glut ")


def test_users_text_stays_text(run):
    text = "[=cmd|calc]: \\[bold\\]\x1b\\[2J :nope: text\n  + [@x]: \\-1+1\n"
    assert "[bold] [2J :nope: text" in run("analyze", "-", input=text).stdout
    rows = list(csv.DictReader(io.StringIO(run("analyze", "-", "--csv", input=text).stdout)))
    assert [(row["type"], row["id"]) for row in rows[:3]] == [
        ("statement", "'=cmd|calc"),
        ("statement", "'@x"),
        ("link", "'@x->=cmd|calc"),
    ]
    assert (rows[1]["text"], float(rows[0]["belief"])) == ("'-1+1", pytest.approx(0.65))


def test_check_goes_on_after_a_bad_file(run, tmp_path):
    (tmp_path / "bad.argdown").write_text("[A]: a {prior: 85}\n")
    result = run("check", tmp_path / "bad.argdown", SMITH, "--verify")
    assert result.exit_code == 1
    assert "bad.argdown:1:9: " in result.stderr
    assert "smith.argdown: no errors in 4 statements and 3 links; pgmpy agrees" in result.stdout


def test_verify_fails_when_the_beliefs_differ(run, monkeypatch):
    monkeypatch.setattr("argodds.api.beliefs", lambda *_, **__: {"Guilty": 0.95})
    result = run("check", SMITH, "--verify")
    assert (result.exit_code, "DISAGREES" in result.stdout) == (1, True)


def test_annotating_imports_no_heavy_library(run_process):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    imports = run_process("annotate", SAMPLES / "smith.argdown", env=environment).stderr.decode()
    modules = {line.rpartition("|")[2].strip().split(".")[0] for line in imports.splitlines()}
    assert modules >= {"numpy", "argodds"}
    assert not modules & {"pgmpy", "networkx", "rich", "lxml", "scipy", "pygraphviz"}


def test_a_tiny_sensitivity_is_not_written_as_none(run):
    text = "[A]: a {prior: 1e-21}\n  + [B]: b\n  + [C]: c {strength: 1}\n"
    lines = run("annotate", "-", input=text).stdout.splitlines()
    assert "sensitivity: 3.0e-21," in lines[1]
    assert "sensitivity: 0," in lines[2]


def test_a_state_with_an_equals_sign_is_observed_and_named(run):
    text = '[T]\n  + [CO2] {states: ["<7.5", ">=7.5"]}\n'
    view = run("analyze", "-", "--observe", "CO2=>=7.5", "--seed", "1", input=text).stdout
    assert "belief 0.5" in view
    assert "CO2 = <7.5" in view


def test_a_format_that_is_only_read_prints_as_argdown_and_is_never_overwritten(run, tmp_path):
    debate = tmp_path / "debate.txt"
    debate.write_text(text := "Discussion Title: Cats\n\n1. Cats are best.\n1.1. Pro: They purr.\n")
    assert "[1]: Cats are best. {computed: {belief: 0.65}}" in run("annotate", debate).stdout
    assert run("annotate", debate, "-i").exit_code == 1
    assert debate.read_text() == text


def test_an_output_that_leaves_its_includes_behind_gets_a_note(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "part.argdown").write_text("[A]: a\n")
    (tmp_path / "main.argdown").write_text("[T]: t\n  + [A]\n\n@include(part.argdown)\n")
    assert (
        "another folder" in run("annotate", tmp_path / "main.argdown", "-o", tmp_path / "out" / "main.argdown").stderr
    )
    assert run("annotate", tmp_path / "main.argdown", "-i").stderr == ""
