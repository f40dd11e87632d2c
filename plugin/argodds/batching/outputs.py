"""The output folder: what may be written there, and a record of what was."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from argodds.batching.summary import Row
from argodds_converters.files import write_text
from argodds_schemas.problems import WriteError

if TYPE_CHECKING:
    from argodds.batching.work import Outcome

RECORD = ".argodds-batch"


class Outputs:
    """Files are told apart as the file system does it, so no link or letter case can disguise one as another."""

    def __init__(self, folder: Path, inputs: Iterable[str], sheets: Iterable[Path]):
        self._folder = folder
        self._real_folder = os.path.join(os.path.realpath(folder), "")
        self._taken: dict[object, str] = {}
        self._protect(inputs, "an input")
        self._protect(sheets, "a sheet")

    def reserve(self, summary: Path) -> None:
        self._check_is_free(summary)
        self._protect([summary], "the summary")
        self._taken[os.path.realpath(summary)] = "the summary"

    @contextmanager
    def open(self) -> Iterator[None]:
        """The record is kept even if the batch is interrupted, so that the next can go on from there."""
        path = self._folder / RECORD
        make_folder(self._folder)
        self._check(path)
        try:
            with closing(sqlite3.connect(path)) as self._record:
                self._record.execute("PRAGMA journal_mode = MEMORY")
                self._record.execute("CREATE TABLE IF NOT EXISTS files (target PRIMARY KEY, fingerprint, digest, row)")
                self._record.execute("BEGIN IMMEDIATE")
                try:
                    yield
                finally:
                    self._record.commit()
        except sqlite3.Error as error:
            fix = "If another batch is writing to this folder, wait for it. If this file is damaged, delete it."
            raise WriteError(f"{path}: cannot be written: {error}", fix=fix) from None

    def fingerprint(self, target: str) -> bytes | None:
        """Of all that an output was made from, if it is still as it was written."""
        query = "SELECT fingerprint, digest FROM files WHERE target = ?"
        known, path = self._record.execute(query, [os.fsencode(target)]).fetchone(), self._folder / target
        with suppress(OSError):
            if known and path.is_file() and hashlib.sha256(path.read_bytes()).digest() == known[1]:
                return bytes(known[0])
        return None

    def row(self, target: str) -> Row:
        """Of an output that is up to date."""
        (text,) = self._record.execute("SELECT row FROM files WHERE target = ?", [os.fsencode(target)]).fetchone()
        row, path = Row(*json.loads(text)), self._folder / target
        self._protect([path], "another output")
        return row._replace(status="skipped", output=str(path), notes=tuple(row.notes))

    def write(self, target: str, outcome: "Outcome") -> Row:
        path = self._folder / target
        self._protect(outcome.included, "an included file")
        self._check(path)
        make_folder(path.parent)
        write_text(path, outcome.text)
        self._protect([path], "another output")
        digest = hashlib.sha256(outcome.text.encode(errors="surrogateescape")).digest()
        entry = (os.fsencode(target), outcome.fingerprint, digest, json.dumps(outcome.row))
        self._record.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", entry)
        return outcome.row._replace(output=str(path))

    def _protect(self, paths: Iterable[str | Path], what: str) -> None:
        for path in paths:
            if identity := _identity(path):
                self._taken.setdefault(identity, what)

    def _check(self, path: Path) -> None:
        self._check_is_free(path)
        real = os.path.realpath(path)
        if not real.startswith(self._real_folder):
            raise WriteError(f"{path}: a link leads from here out of the output folder", fix="Remove the link.")
        if real in self._taken or (os.path.exists(real) and not os.path.isfile(real)):
            raise _refusal(path, self._taken.get(real, "something that is no file"))

    def _check_is_free(self, path: Path) -> None:
        if what := self._taken.get(_identity(path)):
            raise _refusal(path, what)


def make_folder(folder: Path) -> None:
    try:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"{folder}: cannot be made a folder: {error.strerror}") from None


def _refusal(path: Path, what: str) -> WriteError:
    return WriteError(f"{path}: is not written, since that would overwrite {what}", fix="Write to another place.")


def _identity(path: str | Path) -> object:
    """None if there is no such file. Some network drives give their files no numbers."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev << 128 | status.st_ino if status.st_ino else os.path.normcase(os.path.realpath(path))
