"""`enrich --ask`."""

from pathlib import Path

import pytest

import argodds

MAP = Path("map.argdown")
TEXT = "[A]: It will rain.\n  + [B]: The sky is dark.\n"


@pytest.fixture(autouse=True)
def the_map(in_a_scratch_folder):
    MAP.write_text(TEXT)


def test_it_asks_for_what_matters_most_and_saves_until_the_input_ends(run):
    result = run("enrich", MAP, "--ask", input="85\n1 in 5; Almanac\nskip\n")
    assert MAP.read_text() == TEXT.replace("rain.", "rain. {prior: 0.2, source: Almanac}")
    assert "write 85%" in result.stderr
    assert "belief 0.65 -> 0.35" in result.stdout
    assert result.exit_code == 0


def test_each_answer_changes_what_is_asked_next(run):
    def second_prompt(first_answer):
        MAP.write_text(TEXT)
        return run("enrich", MAP, "--ask", input=f"{first_answer}\nq\n").stdout.split("[now ")[2].split("]")[0]

    assert (second_prompt("10%"), second_prompt("90%")) == ("moderate", "0.5")


def test_an_edit_made_meanwhile_and_an_interrupt_lose_nothing(run, monkeypatch):
    edited = "// new\n" + TEXT.replace("[A]", "[Rain]")

    def answer(_):
        if MAP.read_text() != TEXT:
            raise KeyboardInterrupt
        MAP.write_text(edited)
        return "0.2"

    monkeypatch.setattr("builtins.input", answer)
    assert run("enrich", MAP, "--ask").exit_code == 0
    assert MAP.read_text() == edited.replace("rain.", "rain. {prior: 0.2}")


def test_another_output_gets_every_answer_and_is_never_started_over(run):
    run("enrich", MAP, "--ask", "-o", "out.json", input="0.2\n3\n0.4\n")
    assert MAP.read_text() == TEXT
    assert argodds.beliefs(argodds.read("out.json"))["A"] == pytest.approx(0.6 * 0.2 + 0.4 * 0.6 / 1.4)
    assert run("enrich", MAP, "--ask", "-o", "out.json", input="0.9\n").exit_code == 1


def test_an_edit_that_has_an_error_is_not_written_over(run, monkeypatch):
    answers = iter(["0.2", "0.2", "q"])

    def answer(_):
        if MAP.read_text() == TEXT:
            MAP.write_text(TEXT + "\n[C]: c {prior: 7}\n")
        return next(answers)

    monkeypatch.setattr("builtins.input", answer)
    assert "0 answers are saved" in run("enrich", MAP, "--ask").stdout
    assert MAP.read_text().endswith("{prior: 7}\n")
