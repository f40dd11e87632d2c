"""Templates, sheets as spreadsheets save them, matching and pooling."""

import datetime
import json
import pickle
from pathlib import Path

import openpyxl
import pytest

import argodds
from locations import SAMPLES, SUPPORTED_CASES

SMALL = "[A]: It will rain.\n  + [B]: The sky is dark.\n"


def values(argument_map):
    return {each.id: each.value for each in argodds.analyze(argument_map).numbers if not each.default}


def applied(text, *sheets):
    argument_map, notes = argodds.apply(argodds.loads(text), argodds.read_sheets(sheets))
    return values(argument_map), notes


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save("sheet.xlsx")
    return "sheet.xlsx"


def test_an_unfilled_template_of_any_map_changes_nothing():
    for path in SUPPORTED_CASES:
        argument_map = argodds.read(path)
        argodds.write_template(argument_map, "sheet.csv")
        same, notes = argodds.apply(argument_map, argodds.read_sheets("sheet.csv"))
        assert same is argument_map, path
        assert [note.kind for note in notes] == ["no-answers"], path


def test_the_workbook_is_ranked_and_holds_only_text():
    argument_map = argodds.loads("[=A]: =1+1\n  + [@B]: b\n  - [C]: c {prior: 1%}")
    argodds.write_template(argument_map, "sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    header, *rows = list(book.active.iter_rows(min_row=2))
    rows = [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]
    leverage = {each.id: abs(each.leverage) for each in argodds.analyze(argument_map).numbers}
    ranked = [round(leverage[row["id"].value], 9) for row in rows[: len(leverage)]]
    assert ranked == sorted(ranked, reverse=True)
    assert (rows[0]["statement"].value, rows[0]["statement"].data_type) == ("=1+1", "s")
    assert (rows[0]["answer"].number_format, book.active.freeze_panes) == ("@", "A3")
    rows[0]["answer"].value = "17/20"
    book.save("sheet.xlsx")
    assert values(argodds.enrich(argument_map, "sheet.xlsx")) == {"=A.prior": 0.85, "C.prior": 0.01}


def test_text_that_looks_like_a_formula_reads_back_from_csv(filled):
    text = "[=A]: =1+1\n  + [B]: \\- b\n"
    path = filled(argodds.loads(text), {"'=A.prior": "0.2", "B->=A.strength": "3"})
    assert "\n'=1+1," in path.read_text()
    assert applied(text, path) == ({"=A.prior": 0.2, "B->=A.strength": 3}, ())


def test_a_filled_sheet_is_never_replaced_by_a_template(run, sheet):
    assert run("enrich", SAMPLES / "smith.argdown", "--template", sheet({"A.prior": 0.2})).exit_code == 1
    assert "A.prior" in Path("sheet.csv").read_text()


def test_an_overwritten_value_is_an_answer_but_a_stale_one_is_not(filled):
    old = "[A]: a {prior: 0.3}\n  + [B]: b\n"
    path = filled(argodds.loads(old), {"B.prior": "70%"}, column="current value")
    found, notes = applied(old.replace("0.3", "0.4"), path)
    assert found == {"A.prior": 0.4, "B.prior": 0.7}
    assert [note.kind for note in notes] == ["overwritten"]


def test_the_csv_of_results_serves_as_a_sheet(run):
    Path("sheet.csv").write_text(run("analyze", "-", "--csv", input=SMALL).stdout.replace(",4.0,true,", ",3,true,"))
    assert applied(SMALL, "sheet.csv") == ({"B->A.strength": 3}, ())


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffid,answer\r\nA.prior,0.25\r\nB->A.strength,2.5\r\n",
        "sep=;\nid;answer\nA.prior;0,25\nB->A.strength;2,5\n",
        "Ann's numbers, 2027\t\n\n ANSWER \tnotes\tId\n25 %\ta, b\ta.PRIOR\n\t\t\n2.5\t\tb->a.Strength",
        'id, value\rA.prior, "0,25"\rB->A.strength, 5/2\r',
        "id;answer\nA.prior;250 in 1\u202f000\nB->A.strength;\uff12.5\n",
        "statement,conclusion,answer\nit will  rain,,1:3\nThe sky is dark.,It will rain.,2.5\n",
    ],
)
def test_ways_to_save_a_sheet(text):
    Path("sheet.csv").write_text(text, encoding="utf-8", newline="")
    assert applied(SMALL, "sheet.csv") == ({"A.prior": 0.25, "B->A.strength": 2.5}, ())


def test_a_workbook_with_its_data_on_a_later_worksheet():
    path = workbook([["Read me"]], [["Title"], [], [None, "Answer", "ID"], [None, 0.25, "A.prior"]])
    assert applied(SMALL, path) == ({"A.prior": 0.25}, ())


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("1 in 1.200", "ambiguous"),
        (datetime.date(2027, 1, 20), "B2 into a date"),
        (datetime.time(3, 1), "B2 into a date"),
        ("=1/4", "B2 was saved"),
    ],
)
def test_cells_that_have_lost_their_number(cell, problem):
    with pytest.raises(argodds.ArgoddsError, match=problem):
        argodds.read_sheets(workbook([["id", "answer"], ["A.prior", cell]]))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("id,answer\nA.prior,85", "(?s):2:2: 85 is not.*write 85%"),
        ("id,answer\nA.prior,20-Jan", ":2:2: '20-Jan' is a date"),
        ("id,answer,source\nA.prior,0,85", ":2:2: a comma has cut"),
        ("id,answer\nB->A.strength,2,5", ":2:3: a comma has cut"),
        ("id;answer\nB->A.strength;1.500", ":2:2: the point in 1.500 is ambiguous"),
        ('id,answer\n"A.prior,0.2\nB.prior,0.3', ":2:1: this row is not CSV"),
        ("id,answer\nA.prior,0.2\nA.prior,0.3", ":3:2: one sheet has two answers"),
        ("id,answer,Answer\nA.prior,0.2,0.3", "two columns"),
        ("A.prior,0.2", "no row is a header"),
    ],
)
def test_what_is_ambiguous_is_an_error_with_its_place(text, problem):
    Path("sheet.csv").write_text(text)
    with pytest.raises(argodds.ArgoddsError, match=problem):
        applied(SMALL, "sheet.csv")


def test_an_id_that_names_another_text_does_not_win(filled):
    path = filled(argodds.loads(SMALL), {"A.prior": "0.2", "B.prior": "0.3", "B->A.strength": "3"})
    swapped = "[B]: It will rain.\n  + [A]: The sky is dark.\n"
    assert applied(swapped, path) == ({"B.prior": 0.2, "A.prior": 0.3, "A->B.strength": 3}, ())
    found, notes = applied(SMALL.replace("dark", "blue"), path)
    assert found == {"A.prior": 0.2}
    assert ["its id now names" in note.message for note in notes] == [True, True]
    assert applied(SMALL.replace("+", "-"), path)[0] == {"A.prior": 0.2, "B.prior": 0.3}


def test_each_row_with_no_place_is_reported(sheet):
    text = "[A]: a\n  + [B]: b {likelihood: [0.8, 0.1]}\n  + [C]: c\n  >< [D]: d"
    ids = ["Z.prior", "B.prior", "B->A.strength", "C->A.chance.if_true", "A><D.holds", "A", "A.table.true"]
    ids += ["defaults.tags.x.prior"]
    found, notes = applied(text, sheet(dict.fromkeys(ids, 1)))
    assert found == values(argodds.loads(text))
    kinds = ["unplaced"] * (len(ids) - 1) + ["unused-default"]
    assert sorted((note.place.line, note.kind) for note in notes) == list(enumerate(kinds, 2))


@pytest.mark.parametrize(
    ("number", "answers", "pooled"),
    [
        ("A.prior", ["1:1", "9:1"], 3 / 4),
        ("A.prior", ["0", "1"], 1 / 2),
        ("A.prior", ["1", "100%"], 1),
        ("A.prior", ["1", "1:10"], 10 / 11),
        ("A.prior", ["0", "1e-9"], 1e-9),
        ("B->A.strength", ["weak", "strong"], 4),
        ("B->A.strength", ["absolute", "10"], 100),
    ],
)
def test_pooling(sheet, number, answers, pooled):
    found, _ = applied(SMALL, *(sheet({number: each}, f"{n}.csv") for n, each in enumerate(answers)))
    assert found == {number: pytest.approx(pooled, rel=1e-4)}


def test_several_sheets_follow_one_flag_and_their_disagreement_is_shown(run, sheet):
    Path("map.argdown").write_text(SMALL)
    sheets = sheet({"A.prior": "1:1"}, "ann.csv"), sheet({"A.prior": "9:1"}, "bob.csv")
    result = run("enrich", "--from", *sheets, "map.argdown")
    assert result.stdout == SMALL.replace("rain.", "rain. {prior: 0.75}")
    assert "0.5 (ann.csv), 0.9 (bob.csv). Their odds differ by a factor of 9.0" in result.stderr
    analysis = json.loads(run("analyze", "map.argdown", "--json", "--sheet", sheets[0], "--sheet", sheets[1]).stdout)
    assert analysis["statements"]["A"]["belief"] == pytest.approx((3 / 4 + 12 / 13) / 2)


def test_answers_can_be_sent_to_a_worker(sheet):
    answers = pickle.loads(pickle.dumps(argodds.read_sheets(sheet({"A.prior": 0.2}))))
    assert values(argodds.apply(argodds.loads(SMALL), answers)[0]) == {"A.prior": 0.2}


def test_a_prior_that_lifts_the_rule_of_earning_gets_a_note(sheet):
    _, notes = applied((SAMPLES / "bridge.argdown").read_text(), sheet({"Unsafe.prior": 0.2, "Rust.prior": 0.2}))
    assert [(note.kind, note.place.line) for note in notes] == [("unearned", 2)]
