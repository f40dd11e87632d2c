"""A sheet for people to fill in, with a row for each number of a map and for each default."""

import contextlib
import csv
import io
import math
from pathlib import Path
from typing import Any

from argodds.enrichment.answers import spelled, split_id
from argodds.enrichment.questions import HOW_TO_ANSWER, Question, default_questions, questions
from argodds.enrichment.sheets import CHECK, COLUMNS, read_sheets
from argodds.enrichment.subjects import cell_text
from argodds_converters.cells import as_cell
from argodds_converters.files import write_text
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError, LimitError, WriteError
from argodds_schemas.results import Analysis

_WIDTHS = dict(zip(COLUMNS, (40, 11, 40, 46, 12, 9, 16, 13, 24, 30, 10), strict=True))  # characters
_INSTRUCTIONS = (
    f"Answer what you can in the yellow cells, and leave the rest empty. The top rows matter most. {HOW_TO_ANSWER}"
)
_MOST_ROWS = 1_048_574  # that a worksheet holds below the instructions and the header
_LINE_HEIGHT = 15  # points
_TALLEST_ROW = 409


def check_target(path: Path) -> None:
    """Refuse a file that is no sheet, or that holds somebody's answers."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise WriteError(f"{path}: a template is a .csv or an .xlsx file", fix="Give it one of those extensions.")
    is_unfilled = False
    with contextlib.suppress(ArgoddsError):
        is_unfilled = not path.is_file() or not path.stat().st_size
        is_unfilled = is_unfilled or all(row.standing == "kept" for row in read_sheets(path).rows)
    if not is_unfilled:
        raise WriteError(f"{path}: exists, and is not an unfilled template", fix="Choose another name, or delete it.")


def write(argument_map: Map, analysis: Analysis, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        write_text(
            path, "\ufeff" + as_csv(argument_map, analysis)
        )  # without the mark, Excel does not take it for UTF-8
    else:
        write_text(path, _workbook(_rows(argument_map, analysis)).decode(errors="surrogateescape"))


def as_csv(argument_map: Map, analysis: Analysis) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in [list(COLUMNS), *_rows(argument_map, analysis)])
    return text.getvalue()


def _rows(argument_map: Map, analysis: Analysis) -> list[list[str]]:
    return [_row(each) for each in (*questions(argument_map, analysis), *default_questions(argument_map))]


def _row(question: Question) -> list[str]:
    value = spelled(question.value, split_id(question.id)[1])
    shown = [question.wording, value, "yes" if question.is_default else "no", question.source or ""]
    check = CHECK + "; ".join(filter(None, [value, question.source]))
    return [*question.texts, *map(cell_text, [*shown, "", "", question.id, check])]


def _workbook(rows: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
    from openpyxl.utils import get_column_letter

    if len(rows) > _MOST_ROWS:
        raise LimitError(f"a worksheet cannot hold {len(rows):,} rows", fix="Write the template as .csv.")
    workbook = Workbook(write_only=True)
    line = Side("thin", "D0D0D0")
    looks: dict[str, dict[str, Any]] = {
        "sheet text": {"font": Font("Calibri", 11)},
        "sheet aside": {"font": Font("Calibri", 11, color="707070")},
        "sheet answer": {"font": Font("Calibri", 11), "fill": PatternFill("solid", fgColor="FFF6CC")},
        "sheet header": {
            "font": Font("Calibri", 11, b=True, color="FFFFFF"),
            "fill": PatternFill("solid", fgColor="33475B"),
        },
    }
    for name, look in looks.items():  # the format @ is text, which keeps 17/20 from becoming a date
        wrapped, border = Alignment(wrap_text=True, vertical="top"), Border(line, line, line, line)
        workbook.add_named_style(NamedStyle(name, alignment=wrapped, border=border, number_format="@", **look))
    sheet = workbook.create_sheet("Numbers")
    for index, name in enumerate(COLUMNS, 1):
        column = sheet.column_dimensions[get_column_letter(index)]
        column.width, column.hidden = _WIDTHS[name], name == "check"
    sheet.freeze_panes = "A3"
    sheet.auto_filter.ref = f"A2:{get_column_letter(len(COLUMNS))}{len(rows) + 2}"
    sheet.merged_cells.add("A1:I1")
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True

    def append(number: int, texts: list[str], styles: list[str], lines: int) -> None:
        cells = [WriteOnlyCell(sheet, text or None) for text in texts]
        for cell, style in zip(cells, styles, strict=True):
            cell.style, cell.data_type = style, "s"  # never a formula
        sheet.row_dimensions[number].height = min(_TALLEST_ROW, _LINE_HEIGHT * lines + 4)
        sheet.append(cells)

    append(1, [_INSTRUCTIONS], ["sheet text"], 2)
    append(2, list(COLUMNS), ["sheet header"] * len(COLUMNS), 2)
    aside = ("relation", "default", "source", "id", "check")
    styles = [f"sheet {'answer' if 'answer' in name else 'aside' if name in aside else 'text'}" for name in COLUMNS]
    for number, row in enumerate(rows, 3):
        lines = max(math.ceil(len(text) / _WIDTHS[name]) for name, text in zip(COLUMNS[:-1], row, strict=False))
        append(number, row, styles, lines)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
