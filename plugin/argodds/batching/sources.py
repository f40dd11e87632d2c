"""Which files are maps, and where in the output folder each goes."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from argodds.batching.outputs import RECORD
from argodds_converters.files import read_bytes
from argodds_converters.formats import ARGDOWN, Format, choose_format, formats
from argodds_schemas.problems import ArgoddsError, WriteError

_WILDCARD = re.compile(r"[*?[]")
_START = 2**15  # bytes, which hold all that a format is told by
# These formats get every file with an extension that much else has too. Their maps all have this somewhere.
_MARKS = {"aif": re.compile(rb'"nodes"', re.IGNORECASE), "xmlbif": re.compile(rb"<X?BIF\b", re.IGNORECASE)}
_SHARED_EXTENSIONS = (".json", ".xml", ".txt")


class Source(NamedTuple):
    """A file that gets a row. It holds plain strings, since there may be a great many."""

    path: str
    target: str = ""  # within the output folder
    format: str = ""  # of the target
    size: int = 0
    error: str | None = None


def find_sources(paths: list[str], output: Path, to: Format | None) -> tuple[list[Source], list[str]]:
    """The maps, and the files that were passed over. The tree is mirrored from the folder that holds all the paths."""
    roots = [_root(Path(each)) for each in paths]
    depth = max(1, len(os.path.commonprefix([Path(os.path.abspath(root)).parts for root in roots])))
    search = _Search(output, to, depth)
    named = {os.path.abspath(each) for each in paths}
    for each, root in zip(paths, roots, strict=True):
        search.add(each, root, named)
    return _kept_apart(list(search.sources.values())), list(search.passed_over.values())


def _is_pattern(path: Path) -> bool:
    return bool(_WILDCARD.search(str(path))) and not os.path.lexists(path)


def _root(path: Path) -> Path:
    if os.path.isdir(path):
        return path
    if not _is_pattern(path):
        return path.parent
    return next(folder for folder in path.parents if not _is_pattern(folder))


class _Search:
    def __init__(self, output: Path, to: Format | None, depth: int):
        self._output = output
        self._real_output = Path(os.path.realpath(output))
        self._to = to
        self._depth = depth
        self._extensions = {".txt", ".neta", *(extension for each in formats() for extension in each.extensions)}
        self.sources: dict[str, Source] = {}  # both by absolute path, so that no file counts twice
        self.passed_over: dict[str, str] = {}

    def add(self, given: str, root: Path, named: set[str]) -> None:
        path = Path(given)
        if not given:
            self._fail(given, "a path is empty")
        elif os.path.isdir(path):
            if os.path.realpath(path) == str(self._real_output):
                raise WriteError(f"{path}: is both an input and the output folder", fix="Write to another folder.")
            self._take(self._walk(str(path)), root, named)
        elif not _is_pattern(path):
            self._file(str(path), is_named=True)
        elif matches := _matches(root, path):
            for match in matches:
                self._take(self._walk(match) if os.path.isdir(match) else iter([match]), root, named)
        else:
            self._fail(given, "no file matches this pattern")

    def _take(self, files: Iterator[str], root: Path, named: set[str]) -> None:
        holds_output = Path(os.path.realpath(root)) in self._real_output.parents
        inside = os.path.join(self._real_output, "")
        for file in files:
            if not (holds_output and os.path.realpath(file).startswith(inside)):
                self._file(file, os.path.abspath(file) in named)
            elif not os.path.lexists(self._output / RECORD) and self._format(file, is_named=False):
                fix = "Write to a new folder, or to one outside the input."
                raise WriteError(f"{file}: is an input, and lies in the output folder", fix=fix)

    def _walk(self, folder: str) -> Iterator[str]:
        """Every file that is not hidden. A link to a folder counts as a file, and is not followed."""

        def refuse(error: OSError) -> None:
            self._fail(error.filename, f"cannot be read: {error.strerror}")

        for parent, folders, files in os.walk(folder, onerror=refuse):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            files += [name for name in folders if os.path.islink(os.path.join(parent, name))]
            start = "" if parent == os.curdir else os.path.join(Path(parent), "")
            yield from (start + name for name in sorted(files) if not name.startswith("."))

    def _file(self, path: str, is_named: bool) -> None:
        key = os.path.abspath(path)
        if key in self.sources:
            return
        try:
            found = self._format(path, is_named)
        except ArgoddsError as error:
            self.sources[key] = Source(path, error=str(error))
        except OSError as error:
            self._fail(path, f"cannot be read: {error.strerror}")
        else:
            if found is None:
                self.passed_over[key] = path
                return
            wanted = self._to or (found if hasattr(found.load(), "write") else ARGDOWN)
            stem, extension = os.path.splitext(key.split(os.sep, self._depth)[-1])
            target = stem + (extension if wanted == found else wanted.extensions[0])
            self.sources[key] = Source(path, target, wanted.name, os.path.getsize(path))

    def _format(self, path: str, is_named: bool) -> Format | None:
        """None for what is no map. A file that was named is taken for one, as it is by every other command."""
        extension = os.path.splitext(path)[1].lower()
        if not is_named and extension not in self._extensions:
            return None
        if os.path.exists(path) and not os.path.isfile(path):  # reading a pipe might never end
            if is_named:
                raise ArgoddsError(f"{path}: is not a regular file", fix="Save it to a file first.")
            return None
        with open(path, "rb") as stream:
            start = stream.read(_START)
        found = choose_format(Path(path), None, start.decode(errors="surrogateescape"))
        if is_named or extension not in _SHARED_EXTENSIONS:
            return found
        if (mark := _MARKS.get(found.name)) and not mark.search(start):
            content = read_bytes(Path(path))
            is_damaged = extension == ".json" and not _is_json(content)
            return found if is_damaged or mark.search(content.replace(b"\0", b"")) else None
        return None if found == ARGDOWN else found

    def _fail(self, path: str, problem: str) -> None:
        self.sources[os.path.abspath(path)] = Source(path, error=f"{path}: {problem}\n  fix: Check the name.")


def _matches(root: Path, pattern: Path) -> list[str]:
    """As in a shell, a wildcard passes by what is hidden. Unlike `glob.glob`, `**` follows no link round in circles."""
    parts = pattern.parts[len(root.parts) :]
    hidden = sum(part.startswith(".") for part in parts)
    simple = "/".join(part if part == "**" else re.sub(r"\*+", "*", part) for part in parts)
    return sorted(
        str(match)
        for match in root.glob(simple)
        if sum(part.startswith(".") for part in match.parts[len(root.parts) :]) <= hidden
    )


def _is_json(content: bytes) -> bool:
    try:
        json.loads(content)
    except (ValueError, RecursionError):
        return False
    return True


def _kept_apart(sources: list[Source]) -> list[Source]:
    """Where a new extension would give two files one name, in any letter case, the old extension stays before it."""
    counts = Counter(each.target.casefold() for each in sources)
    for index, each in enumerate(sources):
        (stem, new), old = os.path.splitext(each.target), os.path.splitext(each.path)[1]
        if counts[each.target.casefold()] > 1 and new != old and not each.error:
            sources[index] = each._replace(target=stem + old + new)
    return sources
