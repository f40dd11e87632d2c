"""What a worker does with a file."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from argodds import api
from argodds.batching.sources import Source
from argodds.batching.summary import Row, summarize
from argodds_converters.documents import InputFile
from argodds_converters.files import decode, read_bytes
from argodds_converters.formats import ARGDOWN, choose_format
from argodds_schemas.problems import ArgoddsError, Note


class Recipe(NamedTuple):
    """What is the same for every file."""

    answers: Any
    include_root: Path | None
    memory: float
    digest: bytes  # of these, and of the version

    @classmethod
    def of(cls, sheets: list[Path], include_root: str | None, memory: float) -> "Recipe":
        contents = [(str(each), read_bytes(each)) for each in sheets]
        digest = _digest(version("argodds"), contents, include_root, float(memory))
        answers = None
        return cls(answers, None if include_root is None else Path(include_root), memory, digest)


class Task(NamedTuple):
    path: str  # by which the worker finds the source
    source: Source
    fingerprint: bytes | None  # of the output that is there already


class Outcome(NamedTuple):
    row: Row
    text: str = ""
    fingerprint: bytes = b""
    included: frozenset[str] = frozenset()


def process(recipe: Recipe, task: Task) -> Outcome | None:
    """None if the output is up to date."""
    file = task.source.path
    if task.source.error:
        return Outcome(Row.failure(file, task.source.error))
    try:
        return _annotate(recipe, task)
    except ArgoddsError as error:
        problem = str(error) if str(error).startswith(f"{task.path}:") else f"{file}: {error}"
    except MemoryError:
        problem = f"{file}: the machine ran out of memory\n  fix: Lower --memory or --jobs."
    except Exception as error:
        problem = f"{file}: argodds is at fault: {error!r}\n  fix: Report this, with the file."
    return Outcome(Row.failure(file, problem))


def _annotate(recipe: Recipe, task: Task) -> Outcome | None:
    path, source = Path(task.path), task.source
    content = read_bytes(path)
    pasted = _with_includes(content, path, recipe.include_root)
    fingerprint = _digest(recipe.digest, source.path, source.format, hashlib.sha256(content).digest(), pasted)
    if fingerprint == task.fingerprint:
        return None
    argument_map = api.loads(content, path=path, include_root=recipe.include_root)
    parts: list[Any] = [*argument_map.statements.values(), *argument_map.links.values()] if pasted else []
    included = frozenset(each.place.file for each in parts if each.place)
    notes: tuple[Note, ...] = ()
    analysis = api.analyze(argument_map, numbers=False, memory=recipe.memory)
    written = api.render(
        argument_map, analysis=analysis, format=source.format, path=source.target, memory=recipe.memory
    )
    row = summarize(source.path, analysis, [*notes, *analysis.notes, *written.notes])
    return Outcome(row, written.text, fingerprint, included)


def _with_includes(content: bytes, path: Path, include_root: Path | None) -> str | None:
    """The whole text of an Argdown map that includes other files."""
    if b"@include(" not in content or choose_format(path, None, content.decode(errors="replace")) != ARGDOWN:
        return None
    from argodds_converters.argdown.source import Text

    return Text(InputFile(decode(content, str(path)), str(path), path, include_root)).text


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()
