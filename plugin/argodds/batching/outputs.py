"""The output folder: what may be written there, and a record of what was."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from argodds.batching.summary import Row
from argodds_converters.files import drafted, writing
from argodds_schemas.problems import WriteError

if TYPE_CHECKING:
    from argodds.batching.work import Outcome

RECORD = ".argodds-batch"


class Outputs:
    """Files are told apart as the file system does it, so no link or letter case can disguise one as another."""

    def __init__(self, folder: Path, to: str):
        self._to = to
        self._folder = folder
        self._real_folder = os.path.join(os.path.realpath(folder), "")
        self._real_parent = lru_cache(maxsize=64)(os.path.realpath)
        self._make_folder = lru_cache(maxsize=64)(partial(os.makedirs, exist_ok=True))
        self._taken: dict[object, str] = {}

    def reserve(self, summary: Path) -> None:
        self._check_is_free(summary)
        self.protect([summary], "the summary")
        self._taken[os.path.realpath(summary)] = "the summary"

    @contextmanager
    def open(self) -> Iterator[None]:
        """The record is kept even if the batch is interrupted, so that the next can go on from there."""
        path = self._folder / RECORD
        with writing(self._folder):
            os.makedirs(self._folder, exist_ok=True)
        self._free_place(RECORD)
        try:
            with closing(sqlite3.connect(path)) as self._record:
                self._record.execute("PRAGMA journal_mode = MEMORY")
                self._record.execute("CREATE TABLE IF NOT EXISTS sources (key PRIMARY KEY, fingerprint, digest, entry)")
                self._record.execute("CREATE TABLE IF NOT EXISTS outputs (name PRIMARY KEY, digest)")
                self._record.execute("BEGIN IMMEDIATE")
                try:
                    yield
                finally:
                    self._record.commit()
        except sqlite3.Error as error:
            fix = "If another batch is writing to this folder, wait for it. If this file is damaged, delete it."
            raise WriteError(f"{path}: cannot be written: {error}", fix=fix) from None

    def fingerprint(self, name: str) -> bytes | None:
        """Of all that a source's output was made from, if that output is still as it was written."""
        if known := self._known(name):
            fingerprint, digest, path, *_ = known
            with suppress(OSError):
                if path.is_file() and hashlib.sha256(path.read_bytes()).digest() == digest:
                    return fingerprint
        return None

    def recall(self, name: str) -> tuple[Row, list[int] | None]:
        """The row and the unplaced answers of a source whose output is up to date."""
        known = self._known(name)
        assert known
        _, _, path, row, unplaced = known
        self._check_is_free(path)
        self.protect([path], "another output")
        return row._replace(status="skipped", output=str(path), notes=tuple(row.notes)), unplaced

    def write(self, name: str, outcome: "Outcome") -> Row:
        path = self._folder / outcome.target
        real = self._free_place(outcome.target)
        own_name = os.fsencode(real.removeprefix(self._real_folder))
        with writing(path):
            if not _holds(real, outcome.content):
                if os.path.exists(real):
                    self._check_is_ours(path, own_name)
                self._make_folder(os.path.dirname(real))
                with drafted(real) as stream:
                    stream.write(outcome.content)
        self.protect([real], "another output")
        digest = hashlib.sha256(outcome.content).digest()
        facts = [outcome.target, outcome.row, outcome.unplaced]
        entry = (self._key(name), outcome.fingerprint, digest, json.dumps(facts))
        self._record.execute("REPLACE INTO sources VALUES (?, ?, ?, ?)", entry)
        self._record.execute("REPLACE INTO outputs VALUES (?, ?)", (own_name, digest))
        return outcome.row._replace(output=str(path))

    def _check_is_ours(self, path: Path, name: bytes) -> None:
        """Only what a batch wrote, and nobody has edited since, can be made again."""
        recorded = self._record.execute("SELECT digest FROM outputs WHERE name = ?", [name]).fetchone()
        if recorded is None:
            fix = f"Move it, or write to another folder. If it is an old output whose {RECORD} is gone, delete it."
            raise WriteError(f"{path}: is not written, since that would overwrite a file of unknown origin", fix=fix)
        if recorded[0] != hashlib.sha256(path.read_bytes()).digest():
            fix = "Move it to keep the edits, or delete it to have it written again."
            raise WriteError(f"{path}: is not written, since that would overwrite edits made to it", fix=fix)

    def _key(self, name: str) -> str:
        return json.dumps([self._to, name])

    def _known(self, name: str) -> tuple[bytes, bytes, Path, Row, list[int] | None] | None:
        for _, fingerprint, digest, entry in self._record.execute(
            "SELECT * FROM sources WHERE key = ?", [self._key(name)]
        ):
            target, row, unplaced = json.loads(entry)
            return fingerprint, digest, self._folder / target, Row(*row), unplaced
        return None

    def protect(self, paths: Iterable[str | Path], what: str) -> None:
        for path in paths:
            if identity := _identity(path):
                self._taken.setdefault(identity, what)

    def _check_is_free(self, path: Path) -> None:
        if what := self._taken.get(_identity(path)):
            raise _refusal(path, what)

    def _free_place(self, target: str) -> str:
        """The real path of an output, if it may be written."""
        parent, name = os.path.split(self._real_folder + target)
        real = os.path.join(self._real_parent(parent), name)
        if os.path.lexists(real):
            real = os.path.realpath(real)
            self._check_is_free(self._folder / target)
            if os.path.lexists(real) and not (os.path.isfile(real) and os.access(real, os.W_OK)):
                raise _refusal(self._folder / target, "a folder, or something that is read-only")
        if real in self._taken:
            raise _refusal(self._folder / target, self._taken[real])
        if not real.startswith(self._real_folder):
            raise WriteError(f"{self._folder / target}: a link leads out of the output folder", fix="Remove the link.")
        return real


def _holds(path: str, content: bytes) -> bool:
    return os.access(path, os.R_OK) and os.path.getsize(path) == len(content) and Path(path).read_bytes() == content


def _refusal(path: Path, what: str) -> WriteError:
    return WriteError(f"{path}: is not written, since that would overwrite {what}", fix="Write to another place.")


def _identity(path: str | Path) -> object:
    """None if there is no such file. Some network drives give their files no numbers."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev << 128 | status.st_ino if status.st_ino else os.path.normcase(os.path.realpath(path))
