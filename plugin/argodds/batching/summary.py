"""A row for each file, and the table of them."""

import csv
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from argodds_converters.cells import as_cell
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
    row = row._replace(thesis=key, thesis_text=statements[key].text, belief=belief)
    effects = [
        (round(abs(link.thesis_without - belief), _NEGLIGIBLE), link)
        for link in analysis.links
        if link.thesis_without is not None and statements[link.conclusion].thesis == key
    ]
    effect, link = max(effects, key=lambda each: each[0], default=(0, None))
    if not (effect and link):
        return row
    text = " & ".join(statements[each].text or each for each in link.premises)
    return row._replace(strongest_reason=link.id, reason_text=text, belief_without=link.thesis_without)


class Summary:
    """Rows go to a draft as they come, which takes the file's place when all are in."""

    def __init__(self, path: Path):
        if path.suffix.lower() not in (".csv", ".jsonl"):
            raise WriteError(f"{path}: a summary is CSV or JSON Lines", fix="End its name in .csv or .jsonl.")
        if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
            raise WriteError(f"{path}: is not a file that can be written", fix="Give the summary another name.")
        self._path = path
        self._is_csv = path.suffix.lower() == ".csv"

    @contextmanager
    def open(self) -> Iterator[Self]:
        target = Path(os.path.realpath(self._path))
        draft = target.with_name(f".argodds-{os.urandom(6).hex()}.tmp")
        encoding = "utf-8-sig" if self._is_csv else "utf-8"  # Excel needs the byte order mark
        try:
            with self._writing():
                target.parent.mkdir(parents=True, exist_ok=True)
                self._stream = draft.open("x", buffering=1, encoding=encoding, errors="backslashreplace", newline="")
            with self._stream:
                if self._is_csv:
                    self._add_cells(Row._fields)
                yield self
            with self._writing():
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()

    def add(self, row: Row) -> None:
        if self._is_csv:
            self._add_cells({**row._asdict(), "notes": "\n".join(row.notes)}.values())
        else:
            with self._writing():
                self._stream.write(json.dumps(row._asdict(), ensure_ascii=False) + "\n")

    def _add_cells(self, values: Iterable[Any]) -> None:
        cut = (f"{v[:_LONGEST_CELL]}…" if isinstance(v, str) and len(v) > _LONGEST_CELL else v for v in values)
        with self._writing():
            csv.writer(self._stream).writerow(map(as_cell, cut))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WriteError(f"{self._path}: cannot be written: {error.strerror}") from None
