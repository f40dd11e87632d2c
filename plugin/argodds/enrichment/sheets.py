"""Filled sheets to answers: which row is the header, which column is which, and which cell is the answer."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from argodds.enrichment.answers import DATE_FIX, Answer, Answers, Texts, is_same, split_id
from argodds.enrichment.grids import Date, Grid, Numeric, Row, Uncomputed, read_grids
from argodds.enrichment.subjects import plain
from argodds_converters.cells import from_cell
from argodds_schemas.problems import MeaningError, Note, ReadError

Sheets = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

COLUMNS = (
    *("statement", "relation", "conclusion", "question", "current value", "default", "source"),
    *("answer", "answer source", "id", "check"),
)
CHECK = "was "  # and the value and source that the template showed, as text that no spreadsheet reformats

_NAMES = {name.replace(" ", ""): name for name in COLUMNS} | {
    **dict.fromkeys(["value", "current"], "current value"),
    **dict.fromkeys(["answers", "youranswer", "newvalue"], "answer"),
    "text": "statement",
    "type": "type",
}
_NO_ANSWER = re.compile(r"[-?\u2013\u2014]+|n/?a|none|null|nan|skip", re.IGNORECASE)
_POINT_OR_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d%])")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
_ASCII = {0x2212: ord("-")} | {0xFF01 + n: 0x21 + n for n in range(94)}  # a minus sign, and the full-width forms
_NO = ("no", "false", "n", "0")


def read_sheets(paths: Sheets) -> Answers:
    """The answers in one or more .csv or .xlsx files. Each worksheet with a header counts as a sheet."""
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else map(Path, paths)
    rows: list[Answer] = []
    notes: list[Note] = []
    for path in {os.path.realpath(each): each for each in files}.values():
        grids = [grid for grid in read_grids(path, _is_header) if any(_is_header(row.cells) for row in grid.rows)]
        if not grids:
            fix = "Name the columns 'id' and 'answer', or start from `argodds enrich MAP --template SHEET`."
            raise ReadError(f"{path}: no row is a header with the columns of a sheet", fix=fix)
        notes += (Note("hidden", f"{grid.name} is hidden, so it is not read.") for grid in grids if grid.is_hidden)
        found = [answer for grid in grids if not grid.is_hidden for answer in _Sheet(grid, notes).answers()]
        if all(each.standing == "kept" for each in found):
            notes.append(Note("no-answers", f"{path} has nothing in its column 'answer'."))
        rows += found
    return Answers(tuple(rows), tuple(notes))


def _column_name(cell: str) -> str | None:
    return _NAMES.get(re.sub(r"\(.*\)|[\W_]", "", cell.casefold())) if len(cell) < 100 else None


def _is_header(cells: list[str]) -> bool:
    names = set(map(_column_name, cells))
    return bool(names & {"id", "statement"} and names & {"answer", "current value"})


class _Sheet:
    def __init__(self, grid: Grid, notes: list[Note]):
        self._grid = grid
        self._notes = notes
        self._columns: dict[str, int] = {}
        self._width = 0

    def answers(self) -> Iterator[Answer]:
        found: list[Answer] = []
        ids: dict[tuple[Texts, str], set[str]] = {}
        is_filled = False
        for row in self._rows():
            self._check_commas(row)
            is_filled |= bool(self._cell(row, "answer"))
            owner, key = split_id(self._cell(row, "id"))
            ids.setdefault((self._texts(row), key), set()).add(owner)
            if answer := self._answer(row):
                found.append(answer)
        for answer in found:
            standing = "shown" if is_filled and answer.standing == "unsure" else answer.standing
            has_twin = any(answer.texts) and len(ids[answer.texts, split_id(answer.id)[1]]) > 1
            yield answer._replace(standing=standing, has_twin=has_twin)

    def _rows(self) -> Iterator[Row]:
        """All but headers and titles. Sorting may have moved rows above the first header."""
        first = next(row for row in self._grid.rows if _is_header(row.cells))
        self._read_header(first)
        for row in self._grid.rows:
            if _is_header(row.cells):
                self._read_header(row)
            elif self._cell(row, "type").lower() in ("statement", "link", "finding"):
                continue
            elif row.line > first.line or not self._is_title(row):
                yield row

    def _is_title(self, row: Row) -> bool:
        """A title has no id, and no statement with a number that could be its answer."""
        if any(split_id(cell)[1] for cell in row.cells):
            return False
        texts = self._texts(row)
        try:
            Answer("", texts, self._cell(row, "answer")).value("strength" if texts.conclusion else "prior")
        except MeaningError:
            return True
        return False

    def _read_header(self, row: Row) -> None:
        self._columns, self._width = {}, len(row.cells)
        for index, name in enumerate(map(_column_name, row.cells)):
            if name and self._columns.setdefault(name, index) != index:
                fix = "Rename one of them. Give each person a sheet of their own."
                raise ReadError(f"two columns are the '{name}'", self._grid.place(row, index), fix)
        if not self._columns.keys() & {"answer", "default", "check"}:  # a plain list of ids and values
            self._columns["answer"] = self._columns.pop("current value")
        if not self._columns.keys() & {"answer source", "current value"} and "source" in self._columns:
            self._columns["answer source"] = self._columns.pop("source")

    def _cell(self, row: Row, name: str) -> str:
        index = self._columns.get(name, len(row.cells))
        return from_cell(row.cells[index]) if index < len(row.cells) else ""

    def _texts(self, row: Row) -> Texts:
        return Texts(*(str(self._cell(row, name)) for name in Texts._fields))

    def _new_source(self, row: Row) -> str | None:
        """The answer's source, or else one that was typed over the source that the template showed."""
        typed, shown = self._cell(row, "source"), self._cell(row, "check").partition(";")[2]
        source = self._cell(row, "answer source") or (typed if plain(typed) != plain(shown) else "")
        return " ".join(source.split()) or None

    def _check_commas(self, row: Row) -> None:
        """A decimal comma that is typed into a comma-separated file moves every later cell along."""
        column = self._columns.get("answer", self._width)
        is_number_next = column + 1 in map(self._columns.get, ("current value", "default", "id", "statement"))
        halves = r"0\|\d+" if is_number_next else r"\d+\|\d+ ?%?"
        is_cut = re.fullmatch(halves, "|".join(row.cells[column : column + 2]))
        if self._grid.delimiter == "," and (is_cut or any(row.cells[self._width :])):
            place = self._grid.place(row, column if is_cut and column + 1 < self._width else self._width)
            fix = 'Write decimals with a point, and put a cell that holds a comma between quotes: "0,85".'
            fix += " If these are two cells, write the answer with a point: 2.0." * bool(is_cut)
            raise ReadError("a comma has cut a cell of this row in two", place, fix)

    def _answer(self, row: Row) -> Answer | None:
        if answer := self._read(row, "answer"):
            return self._unambiguous(answer, row, "answer")
        shown = self._read(row, "current value")
        check = self._cell(row, "check").partition(";")[0].lower()
        is_stated = self._cell(row, "default").lower() in _NO
        if not shown:
            return None
        shown = shown._replace(source=shown.source or str(self._cell(row, "source")) or None)
        if not check.startswith(CHECK):
            return shown._replace(standing="unsure")
        kept = shown._replace(written=check.removeprefix(CHECK), standing="kept")
        key = split_id(shown.id)[1]
        if not (is_same(shown.value(key), kept.value(key)) if key else shown.written == kept.written):
            message = (
                f"the current value was changed from {kept.written} to {shown.written}, which counts as an answer."
            )
            self._notes.append(Note("overwritten", message, shown.place))
            return self._unambiguous(shown, row, "current value")
        if self._new_source(row) and not self._cell(row, "answer"):
            outcome = f"it is taken as that of {kept.written}" if is_stated else "it is left out"
            self._notes.append(Note("no-answer", f"this row has a source but no answer, so {outcome}.", shown.place))
            kept = kept._replace(standing="answered")
        else:
            kept = kept._replace(source=str(self._cell(row, "source")) or None)
        return kept if is_stated else None

    def _unambiguous(self, answer: Answer, row: Row, column: str) -> Answer:
        """Only a file with commas between its cells shows that its author writes decimal points."""
        is_typed = self._grid.delimiter != "," and not isinstance(self._cell(row, column), Numeric)
        if is_typed and (match := _POINT_OR_THOUSANDS.search(answer.written)):
            fix = f"Write {match[0]}0 for a decimal, or else {match[0].replace('.', '')}."
            raise MeaningError(f"the point in {match[0]} is ambiguous", answer.place, fix)
        return answer

    def _read(self, row: Row, column: str) -> Answer | None:
        written = self._cell(row, column)
        if not written:
            return None
        place, index = self._grid.place(row, self._columns[column]), self._columns[column]
        cell = f"the cell {_letters(index)}{row.line}"
        if isinstance(written, Date):
            raise MeaningError(f"the spreadsheet has turned {cell} into a date or a time", place, DATE_FIX)
        if isinstance(written, Uncomputed):
            fix = "Open the file in a spreadsheet and save it, or type the number."
            raise MeaningError(f"the formula in {cell} was saved without its value", place, fix)
        texts, source = self._texts(row), self._new_source(row)
        number = _SPACE_IN_THOUSANDS.sub("", written.translate(_ASCII).removeprefix("'").removesuffix("."))
        answer = Answer(str(self._cell(row, "id")), texts, number, source, place, self._grid.name)
        if _NO_ANSWER.fullmatch(number):
            self._notes.append(Note("no-answer", f"'{number}' counts as no answer.", place))
            return None
        if key := split_id(answer.id)[1]:
            answer.value(key)  # so that a bad number is an error of the sheet, and not one of each map
        return answer


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
