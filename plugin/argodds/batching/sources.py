"""Which files are maps, and where in the output folder each goes."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from argodds.batching.outputs import RECORD
from argodds_converters.files import read_bytes
from argodds_converters.formats import ARGDOWN, choose_format, formats
from argodds_schemas.problems import ArgoddsError, WriteError

_WILDCARD = re.compile(r"[*?[]")
_SHARED_EXTENSIONS = (".json", ".xml", ".txt")  # much that is no map has these too
# These formats get every such file that shows no other. Their maps all have this somewhere, and mostly at the start.
_MARKS = {"aif": re.compile(rb'"nodes"', re.IGNORECASE), "xmlbif": re.compile(rb"<X?BIF\b", re.IGNORECASE)}
_START = 4096  # bytes


class Source(NamedTuple):
    """A file that gets a row. It holds plain strings, since there may be a great many."""

    path: str
    name: str = ""  # within the mirrored tree
    size: int = 0
    has_namesake: bool = False  # another map's name differs only in its extension, or in letter case
    error: str | None = None
    included_by: str | None = None

    def renamed(self, extension: str) -> str:
        return (self.name if self.has_namesake else os.path.splitext(self.name)[0]) + extension


def find_sources(paths: list[str], output: Path) -> tuple[list[Source], list[str]]:
    """The maps, and the files that were passed over. The tree is mirrored from the folder that holds all the paths."""
    roots = [_root(Path(each)) for each in paths]
    levels = zip(*(Path(os.path.abspath(root)).parts for root in roots), strict=False)
    shared = list(takewhile(lambda names: len(set(names)) == 1, levels))
    search = _Search(output, max(1, len(shared)))
    for each, root in zip(paths, roots, strict=True):
        search.add(each, root)
    sources = search.sources.values()
    stems = [os.path.splitext(each.name)[0].casefold() for each in sources]
    counts = Counter(stems)
    return (
        [
            each._replace(has_namesake=True) if counts[stem] > 1 else each
            for each, stem in zip(sources, stems, strict=True)
        ],
        [path for key, path in search.passed_over.items() if key not in search.sources],
    )


def _is_pattern(path: Path) -> bool:
    return bool(_WILDCARD.search(str(path))) and not os.path.lexists(path)


def _is_output(folder: Path) -> bool:
    return os.path.lexists(folder / RECORD)


def _root(path: Path) -> Path:
    if os.path.isdir(path):
        return path
    if not _is_pattern(path):
        return path.parent
    return next(folder for folder in path.parents if not _is_pattern(folder))


class _Search:
    def __init__(self, output: Path, depth: int):
        self._output = output
        self._real_output = Path(os.path.realpath(output))
        self._depth = depth
        self._extensions = {*_SHARED_EXTENSIONS, *(extension for each in formats() for extension in each.extensions)}
        self.sources: dict[str, Source] = {}  # both by absolute path, so that no file counts twice
        self.passed_over: dict[str, str] = {}

    def add(self, given: str, root: Path) -> None:
        path = Path(given)
        if not given:
            self._fail(given, "a path is empty")
        elif os.path.isdir(path):
            if os.path.realpath(path) == str(self._real_output):
                raise WriteError(f"{path}: is both an input and the output folder", fix="Write to another folder.")
            self._take(self._walk(str(path)), root)
        elif not _is_pattern(path):
            self._file(str(path), is_named=True)
        elif matches := _matches(root, path):
            for match in matches:
                levels = (Path(match), *Path(match).parents)[: len(Path(match).parts) - len(root.parts)]
                earlier = next((str(each) for each in levels if _is_output(each)), None)
                is_entered = os.path.isdir(match) and not earlier
                self._take(self._walk(match) if is_entered else iter([earlier or match]), root)
        else:
            self._fail(given, "no file matches this pattern")

    def _take(self, files: Iterator[str], root: Path) -> None:
        holds_output = Path(os.path.realpath(root)) in self._real_output.parents
        inside = os.path.join(self._real_output, "")
        for file in files:
            if not (holds_output and os.path.join(os.path.realpath(file), "").startswith(inside)):
                self._file(file, is_named=False)
            elif not os.path.lexists(self._output / RECORD) and self._is_map(file):
                fix = "Write to a new folder, or to one outside the input."
                raise WriteError(f"{file}: is an input, and lies in the output folder", fix=fix)

    def _walk(self, folder: str) -> Iterator[str]:
        """Every file. A hidden folder, a link to a folder, or earlier output counts as a file and is not entered."""

        def refuse(error: OSError) -> None:
            self._fail(error.filename, f"cannot be read: {error.strerror}")

        for parent, folders, files in os.walk(folder, onerror=refuse):
            closed = {name for name in folders if name.startswith(".") or os.path.islink(os.path.join(parent, name))}
            closed |= {name for name in folders if _is_output(Path(parent, name))}
            folders[:] = sorted(set(folders) - closed)
            start = "" if parent == os.curdir else os.path.join(Path(parent), "")
            yield from (start + name for name in sorted([*files, *closed]) if name != RECORD)

    def _file(self, path: str, is_named: bool) -> None:
        """A file that was named is taken for a map, as it is by every other command."""
        key = os.path.abspath(path)
        if key in self.sources:
            return
        if not (is_named or self._is_map(path)):
            self.passed_over[key] = path
            return
        try:
            status = os.stat(path)
        except OSError as error:
            self._fail(path, f"cannot be read: {error.strerror}")
        else:
            if S_ISREG(status.st_mode):
                self.sources[key] = Source(path, key.split(os.sep, self._depth)[-1], status.st_size)
            elif is_named:
                self._fail(path, "is not a regular file")
            else:
                self.passed_over[key] = path

    def _is_map(self, path: str) -> bool:
        """What cannot be read, or is damaged, may be a map. It is taken for one, so that its error is reported."""
        if os.path.basename(path).startswith("."):
            return False
        extension = os.path.splitext(path)[1].lower()
        if extension not in _SHARED_EXTENSIONS or not os.path.isfile(path):  # reading a pipe might never end
            return extension in self._extensions
        try:
            with open(path, "rb", buffering=0) as stream:
                if extension == ".json" and _MARKS["aif"].search(stream.read(_START)):
                    return True
            content = read_bytes(Path(path))
            ascii_part = content.replace(b"\0", b"")  # of UTF-16 too
            found = choose_format(Path(path), None, ascii_part.decode(errors="ignore"))
        except (OSError, ArgoddsError):
            return True
        if mark := _MARKS.get(found.name):
            return bool(mark.search(ascii_part)) or (extension == ".json" and not _is_json(content))
        return found != ARGDOWN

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
