"""A row for each file, and the table of them."""

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Self

from argodds_converters.cells import as_cell
from argodds_converters.files import drafted, writing
from argodds_schemas.problems import Note, WriteError
from argodds_schemas.results import Analysis

_NEGLIGIBLE = 10  # decimal places, past which two effects count as equal
_LONGEST_CELL = 32_000  # characters. Excel spills a longer one into the rows below


class Row(NamedTuple):
    file: str
    status: Literal["written", "skipped", "failed"]
    output: str | None = None
    statements: int | None = None
    links: int | None = None
    thesis: str | None = None  # of the largest part
    thesis_text: str | None = None
    belief: float | None = None
    strongest_reason: str | None = None  # the link that moves the thesis most, in either direction
    reason_text: str | None = None
    belief_without: float | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None

    @classmethod
    def failure(cls, file: str, error: str) -> Self:
        return cls(file, "failed", error=error)


def summarize(file: str, analysis: Analysis, notes: Iterable[Note]) -> Row:
    statements = analysis.statements
    row = Row(file, "written", None, len(statements), len(analysis.links), notes=tuple(dict.fromkeys(map(str, notes))))
    if not statements:
        return row
    key = Counter(each.thesis for each in statements.values()).most_common(1)[0][0]
    belief = statements[key].belief
    row = row._replace(thesis=key, thesis_text=statements[key].text, belief=_steady(belief))
    effects = [
        (round(abs(link.thesis_without - belief), _NEGLIGIBLE), link)
        for link in analysis.links
        if link.thesis_without is not None and statements[link.conclusion].thesis == key
    ]
    effect, link = max(effects, key=lambda each: each[0], default=(0, None))
    if not (effect and link):
        return row
    text = " & ".join(statements[each].text or each for each in link.premises)
    return row._replace(strongest_reason=link.id, reason_text=text, belief_without=_steady(link.thesis_without))


def _steady(belief: float | None) -> float | None:
    """Without the last digits, which depend on the machine."""
    return belief and float(f"{belief:.12g}")


@contextmanager
def summary_at(path: Path) -> Iterator[Callable[[Row], None]]:
    """Rows go to a draft as they come, which takes the file's place when all are in."""
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise WriteError(f"{path}: a summary is CSV or JSON Lines", fix="End its name in .csv or .jsonl.")
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise WriteError(f"{path}: is not a file that can be written", fix="Give the summary another name.")
    with writing(path):
        if os.path.exists(path) and not _is_replaceable(path):
            raise WriteError(f"{path}: exists, and is not an earlier summary", fix="Choose another name, or delete it.")
    is_csv = path.suffix.lower() == ".csv"

    def put(text: str) -> None:
        with writing(path):
            stream.write(text.encode(errors="backslashreplace"))
            stream.flush()

    with ExitStack() as stack:
        with writing(path):
            os.makedirs(os.path.dirname(os.path.realpath(path)), exist_ok=True)
            stream = stack.enter_context(drafted(os.path.realpath(path)))
        if is_csv:
            put("\ufeff" + _csv_line(Row._fields))  # Excel needs the byte order mark
        yield lambda row: put(_csv_line(row) if is_csv else json.dumps(row._asdict(), ensure_ascii=False) + "\n")
        with writing(path):
            stack.close()


def _is_replaceable(path: Path) -> bool:
    """Whether a file is empty, or starts as a summary does."""
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        first = stream.readline()
    try:
        names = list(json.loads(first)) if first.startswith("{") else re.findall(r"\w+", first)
    except (ValueError, RecursionError):
        return False
    return not first or names == list(Row._fields)


def _csv_line(values: Iterable[object]) -> str:
    joined = ("\n".join(each) if isinstance(each, tuple) else each for each in values)
    cut = (f"{each[:_LONGEST_CELL]}…" if isinstance(each, str) and each[_LONGEST_CELL:] else each for each in joined)
    line = io.StringIO()
    csv.writer(line).writerow(map(as_cell, cut))
    return line.getvalue()
