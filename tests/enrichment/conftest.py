import csv

import pytest

import argodds


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sheet(tmp_path):
    """Write a plain sheet from ids and answers. An answer may be followed by its source."""

    def sheet(answers, name="sheet.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            rows = [[key, *(value if isinstance(value, tuple) else [value])] for key, value in answers.items()]
            csv.writer(file).writerows([["id", "answer", "source"], *rows])
        return name

    return sheet


@pytest.fixture
def filled(tmp_path):
    """Write a map's template, with one of its columns filled in by id."""

    def filled(argument_map, answers, column="answer"):
        path = tmp_path / "filled.csv"
        path.unlink(missing_ok=True)
        argodds.write_template(argument_map, path)
        rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
        assert answers.keys() <= {row["id"] for row in rows}
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(row | {column: answers.get(row["id"], row[column])} for row in rows)
        return path

    return filled
