"""The results as one CSV table, with a row for each statement, link, finding and number."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from argodds_converters.cells import as_cell
from argodds_schemas.results import Analysis

_COLUMNS = (
    "type id text thesis belief states if_true if_false sensitivity information "
    "kind sign premises conclusion target bayes_factor thesis_without state bayes_factor_alone "
    "value default source derivative flips_at"
)


def as_csv_text(analysis: Analysis) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS.split(), extrasaction="ignore", lineterminator="\r\n")
    writer.writeheader()
    writer.writerows({name: as_cell(value) for name, value in row.items()} for row in _rows(analysis))
    return text.getvalue()


def _rows(analysis: Analysis) -> Iterator[dict[str, Any]]:
    yield from ({"type": "statement", "id": key, **vars(each)} for key, each in analysis.statements.items())
    yield from ({"type": "link", **vars(each)} for each in analysis.links)
    yield from ({"type": "finding", "id": each.statement, **vars(each)} for each in analysis.findings)
    yield from ({"type": "number", **vars(each)} for each in analysis.numbers)
