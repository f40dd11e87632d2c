"""A .csv or .xlsx file as rows of text, however a spreadsheet has saved it."""

import csv
import datetime
import io
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from argodds_converters.files import decode, read_bytes
from argodds_schemas.problems import Place, ReadError

_DELIMITERS = ",;\t|"
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".fods", ".numbers")
_SAVE_AS = "Save it as .xlsx, or as the type that Excel calls 'CSV UTF-8'."


class Numeric(str):
    """A cell that holds a number, and not what somebody typed."""


class Date(str):
    """A cell that the spreadsheet has turned into a date or a time."""


class Uncomputed(str):
    """A formula that was saved without its value."""


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    """A CSV file, or one worksheet."""

    name: str
    rows: list[Row]
    delimiter: str | None = None
    is_hidden: bool = False

    def place(self, row: Row, column: int) -> Place:
        """Lines and columns are those of the spreadsheet, so the excerpt is padded to bring the cell to the caret."""
        return Place(self.name, row.line, column + 1, " " * column + "".join(row.cells[column : column + 1]))


def read_grids(path: Path, is_header: Callable[[list[str]], bool]) -> list[Grid]:
    if path.suffix.lower() in _OTHER_SPREADSHEETS:
        raise ReadError(f"{path}: {path.suffix} files cannot be read", fix=_SAVE_AS)
    content = read_bytes(path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _worksheets(content, str(path))
    try:
        text = decode(content, str(path)).removeprefix("\ufeff")
    except ReadError as error:
        raise ReadError(error.message, error.place, _SAVE_AS) from None
    for delimiter in _DELIMITERS:
        if any(is_header(row.cells) for row in _rows(text, delimiter, str(path))):
            return [Grid(str(path), list(_rows(text, delimiter, str(path), check_quotes=True)), delimiter)]
    return []


def _rows(text: str, delimiter: str, name: str, check_quotes: bool = False) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    trimmed = (line.rstrip("\r\n").rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=check_quotes)
    done = 0
    try:
        for cells in reader:
            yield Row(done + 1, [cell.strip() for cell in cells])
            done = reader.line_num
    except csv.Error as error:
        if check_quotes:
            fix = 'Put a cell that holds a " between quotes, and double each " inside it.'
            raise ReadError(
                f"this row is not CSV: {error}", Place(name, done + 1, 1, lines[done].rstrip()), fix
            ) from None


def _worksheets(content: bytes, name: str) -> list[Grid]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=only) for only in (True, False)
            )
            return [
                Grid(
                    f"{name}[{sheet.title}]" if len(values.worksheets) > 1 else name,
                    list(_cells(sheet, twin)),
                    is_hidden=sheet.sheet_state != "visible",
                )
                for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True)
            ]
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, the XML parser and its own classes raise
        raise ReadError(f"{name}: is not a workbook that can be read: {error}", fix=_SAVE_AS) from None


def _cells(values: Any, formulas: Any) -> Iterator[Row]:
    values.reset_dimensions()  # some programs state them wrongly
    formulas.reset_dimensions()
    for line, (cells, twins) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        if cells:
            yield Row(line, [_text(cell, twin) for cell, twin in zip(cells, twins, strict=True)])


def _text(cell: Any, formula: Any) -> str:
    if cell.value is None:
        return Uncomputed(formula.value) if formula.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta):
        return Date(str(cell.value).removesuffix(" 00:00:00"))
    return Numeric(f"{cell.value:.15g}") if isinstance(cell.value, float) else str(cell.value).strip()
