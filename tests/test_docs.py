"""The examples in the docs, run as they stand."""

import re
import shlex
import shutil

import pytest

import argodds
from locations import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_tutorial(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    for language, text in blocks("docs/tutorial.md"):
        if language == "argdown":
            (tmp_path / "theft.argdown").write_text(text)
            continue
        command, shown = text.split("\n", 1)
        result = run(*shlex.split(command)[2:])
        printed = "\n".join(line.rstrip() for line in result.stdout.strip().split("\n"))
        assert result.exit_code == 0
        assert re.fullmatch(".*".join(map(re.escape, shown.strip().split("..."))), printed, re.DOTALL), command


def test_the_readme_shows_what_its_command_prints(run):
    (shown,) = (text for language, text in blocks("README.md") if language == "argdown")
    assert shown in run("annotate", SAMPLES / "smith.argdown").stdout


def test_the_python_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES, "samples")
    (code,) = (text for language, text in blocks("docs/commands.md") if language == "python")
    exec(code, {})
    assert argodds.beliefs(argodds.read("smith.dne"))["Guilty"] == pytest.approx(0.859729, abs=1e-6)


def test_the_examples_of_keys():
    tables, defaults = (argodds.beliefs(argodds.loads(text)) for _, text in blocks("docs/keys.md"))
    assert tables["Late"] == pytest.approx(0.7 * (0.02 * 0.9 + 0.98 * 0.1) + 0.3 * (0.02 * 0.95 + 0.98 * 0.4))
    assert defaults["Warming"] == pytest.approx(0.95 * 8 / 9 + 0.05 / 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
