"""Rows that are easy to misread or to misplace."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

import argodds
from argodds_converters.cells import as_cell, from_cell

MAP = "[T]: t {prior: 0.3, source: Ann}\n  + [B]: b\n"


def applied(text, sheet):
    """The numbers that the written file states, and the kinds of the notes."""
    if "\n" in str(sheet):
        Path("typed.csv").write_text(sheet)
        sheet = "typed.csv"
    argument_map, notes = argodds.apply(argodds.loads(text), argodds.read_sheets(sheet))
    numbers = argodds.analyze(argodds.loads(argodds.render(argument_map).text)).numbers
    return {each.id: each.value for each in numbers if not each.default}, [note.kind for note in notes]


def edit(path, change):
    with path.open(encoding="utf-8", newline="") as file:
        rows = change(list(csv.reader(file)))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def aif(reasons):
    """A claim in node 1, and for each pair a reason and its RA node."""
    nodes, edges = [{"nodeID": "1", "type": "I", "text": "Build"}], []
    for (reason, link), text in reasons.items():
        nodes += [{"nodeID": reason, "type": "I", "text": text}, {"nodeID": link, "type": "RA", "text": "Example"}]
        edges += [{"fromID": reason, "toID": link}, {"fromID": link, "toID": "1"}]
    return json.dumps({"nodes": nodes, "edges": edges})


@pytest.mark.parametrize(
    "text", ["Ann's numbers,2027\nB.prior,0.1\nid,answer\nT.prior,0.9", "Ann,2027\nb,0.1\nstatement,answer\nt,0.9"]
)
def test_answers_above_the_header_are_read(text):
    assert applied(MAP, text) == ({"B.prior": 0.1, "T.prior": 0.9}, ["old-source"])


def test_a_template_with_its_header_sorted_to_the_end(filled):
    text = "[T]: t\n" + "".join(f"  + [B{n}]: b{n}\n" for n in range(60))
    path = edit(filled(argodds.loads(text), {"B7.prior": "0.1"}), lambda rows: rows[::-1])
    assert applied(text, path) == ({"B7.prior": 0.1}, [])


def test_a_decimal_comma_is_not_taken_for_a_source():
    with pytest.raises(argodds.ReadError, match=":2:2: a comma has cut"):
        applied(MAP, "id,answer,answer source\nB->T.strength,2,5")
    assert applied(MAP, "id,answer,answer source\nB->T.strength,2.0,2020")[0]["B->T.strength"] == 2


def test_without_the_check_column_untouched_rows_change_nothing(filled):
    path = edit(filled(argodds.loads(MAP), {"B.prior": "0.1"}), lambda rows: [row[:-1] for row in rows])
    newer = MAP.replace("0.3", "0.4").replace(": b", ": b {strength: 9}")
    assert applied(newer, path) == ({"T.prior": 0.4, "B.prior": 0.1, "B->T.strength": 9}, ["no-answer"] * 2)


@pytest.mark.parametrize("name", ["4", "2->1", "Cheap->Build"])
def test_rows_by_node_id(name):
    found = applied(aif({("2", "4"): "Cheap"}), f"id,answer\n2.prior,0.2\n{name}.strength,3")
    assert found == ({"Cheap.prior": 0.2, "Cheap->Build.strength": 3}, [])


def test_equal_texts_are_told_apart_by_their_nodes(filled):
    path = filled(argodds.loads(aif({("2", "4"): "Yes", ("3", "5"): "Yes"})), {"2.prior": "0.2", "4.strength": "3"})
    reordered = aif({("3", "5"): "Yes", ("2", "4"): "Yes"})
    written = argodds.render(argodds.enrich(argodds.loads(reordered), path)).text
    assert json.loads(written)["argodds"]["nodes"] == {"2": {"prior": 0.2}, "4": {"strength": 3}}
    assert applied(aif({("3", "5"): "Yes"}), path) == ({}, ["unplaced"] * 2)
    assert applied(reordered, "id,answer\nYes.prior,0.2\nYes #2->Build.strength,3") == ({}, ["unplaced"] * 2)


def test_a_sheet_in_another_encoding_is_refused_with_excels_words():
    Path("sheet.csv").write_bytes("id,answer\nCaf\xe9.prior,0.2".encode("cp1252"))
    with pytest.raises(argodds.ReadError, match=r"fix: .*\.xlsx.*CSV UTF-8"):
        argodds.read_sheets("sheet.csv")


def test_a_hidden_worksheet_has_no_vote():
    book = openpyxl.Workbook()
    for state, answer in (("visible", 0.1), ("hidden", 0.9)):
        page = book.create_sheet()
        page.sheet_state = state
        page.append(["id", "answer"])
        page.append(["B.prior", answer])
    book.save("sheet.xlsx")
    assert applied(MAP, "sheet.xlsx") == ({"T.prior": 0.3, "B.prior": 0.1}, ["hidden"])


@pytest.mark.parametrize(("typed", "cited"), [("Bob", "Bob"), ("Ann", "Cy")])
def test_only_a_source_that_was_typed_over_is_taken(filled, typed, cited):
    path = filled(argodds.loads(MAP), {"T.prior": "0.2"})
    edit(path, lambda rows: [[typed if cell == "Ann" else cell for cell in row] for row in rows])
    enriched = argodds.enrich(argodds.loads(MAP.replace("Ann", "Cy")), path)
    assert argodds.render(enriched).text == MAP.replace("0.3", "0.2").replace("Ann", cited)


@pytest.mark.parametrize(("keys", "strength"), [({"inference": 9}, 9), ({"inference": 9, "strength": 3}, 3)])
def test_a_schemes_inference_stands_in_for_its_strength(sheet, keys, strength):
    path = sheet({f"defaults.schemes.Example.{key}": value for key, value in keys.items()})
    enriched = argodds.enrich(argodds.loads(aif({("2", "4"): "Cheap"})), path)
    assert argodds.beliefs(enriched)["1"] == pytest.approx((0.5 + strength / (strength + 1)) / 2)


@pytest.mark.parametrize(("text", "cell"), [("=1", "'=1"), ("'=1", "''=1"), (" +1", "' +1"), ("-", "-"), ("'a", "'a")])
def test_a_cell_reads_back_as_its_text(text, cell):
    assert (as_cell(text), from_cell(cell)) == (cell, text)
