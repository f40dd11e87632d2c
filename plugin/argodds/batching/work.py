"""What a worker does with a few files."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from argodds import api
from argodds.analysis import analyze_each
from argodds.batching.includes import pasted
from argodds.batching.sources import Source
from argodds.batching.summary import Row, summarize
from argodds_converters.files import read_bytes
from argodds_converters.formats import ARGDOWN, Format, choose_format
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError, Note, WriteError
from argodds_schemas.results import Analysis

if TYPE_CHECKING:
    from argodds.enrichment import Answers

_Result = TypeVar("_Result")


class Recipe(NamedTuple):
    """What is the same for every file."""

    to: Format | None
    answers: "Answers | None"
    include_root: Path | None
    memory: float
    digest: bytes  # of these, and of the version

    @classmethod
    def of(cls, to: str | None, sheets: list[Path], include_root: str | None, memory: float) -> "Recipe":
        from importlib.metadata import version

        target = None if to is None else choose_format(None, to)
        if target and target.is_read_only:
            raise WriteError(f"the format '{target.name}' is only read", fix="Write argdown or aif.")
        contents = [(str(each), read_bytes(each)) for each in sheets]
        digest = _digest(version("argodds"), contents, include_root, float(memory))
        answers = None
        if sheets:
            from argodds.enrichment import read_sheets

            answers = read_sheets(sheets)
        return cls(target, answers, None if include_root is None else Path(include_root), memory, digest)


class Task(NamedTuple):
    path: str  # by which the worker finds the source
    source: Source
    fingerprint: bytes | None  # of the output that is there already


class Outcome(NamedTuple):
    row: Row
    target: str = ""  # within the output folder
    content: bytes = b""
    fingerprint: bytes = b""
    unplaced: list[int] | None = None  # the answers that fit nothing in the map, if any were tried


class _Read(NamedTuple):
    map: Map
    format: Format
    notes: tuple[Note, ...]
    fingerprint: bytes
    unplaced: list[int] | None


def process(recipe: Recipe, tasks: list[Task]) -> list[Outcome | None]:
    """None for an output that is up to date. If a map has no analysis, each is done alone to find which."""
    read = [_guarded(task, _read, recipe, task) for task in tasks]
    try:
        analyses = iter(analyze_each([each.map for each in read if isinstance(each, _Read)], recipe.memory))
    except Exception:
        analyses = iter(())
    return [
        _guarded(task, _render, recipe, task.source, each, next(analyses, None)) if isinstance(each, _Read) else each
        for task, each in zip(tasks, read, strict=True)
    ]


def _guarded(task: Task, step: Callable[..., _Result], *arguments: object) -> _Result | Outcome:
    file = task.source.path
    try:
        return step(*arguments)
    except ArgoddsError as error:
        problem = str(error) if str(error).startswith(f"{Path(task.path)}:") else f"{file}: {error}"
    except MemoryError:
        problem = f"{file}: the machine ran out of memory\n  fix: Lower --memory or --jobs."
    except Exception as error:
        problem = f"{file}: argodds is at fault: {error!r}\n  fix: Report this, with the file."
    return Outcome(Row.failure(file, problem))


def _read(recipe: Recipe, task: Task) -> _Read | Outcome | None:
    path, source = Path(task.path), task.source
    if source.error:
        return Outcome(Row.failure(source.path, source.error))
    content = read_bytes(path)
    own = choose_format(path, None, content.decode(errors="surrogateescape"))
    whole = pasted(content, path, recipe.include_root)[0] if own == ARGDOWN and not source.included_by else ""
    fingerprint = _digest(recipe.digest, source, hashlib.sha256(content).digest(), whole)
    if fingerprint == task.fingerprint:
        return None
    if source.included_by:
        note = Note("included", f"it is copied unchanged, since {source.included_by} includes it.")
        return Outcome(Row(source.path, "written", notes=(str(note),)), source.name, content, fingerprint)
    argument_map = api.loads(content, path=path, format=own.name, include_root=recipe.include_root)
    if not recipe.answers:
        return _Read(argument_map, own, (), fingerprint, None)
    from argodds.enrichment import apply

    argument_map, notes = apply(argument_map, recipe.answers)
    places = {note.place for note in notes if note.kind in ("unplaced", "unused-default")}
    unplaced = [index for index, answer in enumerate(recipe.answers.rows) if answer.place in places]
    notes = tuple(note for note in notes if note.kind != "unused-default")  # in a corpus, most maps lack most schemes
    return _Read(argument_map, own, notes, fingerprint, unplaced)


def _render(recipe: Recipe, source: Source, read: _Read, analysis: Analysis | None) -> Outcome:
    analysis = analysis or api.analyze(read.map, numbers=False, memory=recipe.memory)
    wanted = recipe.to or (ARGDOWN if read.format.is_read_only else read.format)
    target = source.name if wanted == read.format else source.renamed(wanted.extensions[0])
    written = api.render(read.map, analysis=analysis, format=wanted.name, path=target, memory=recipe.memory)
    if recipe.answers:
        from argodds.enrichment.saving import as_saved

        if (saved := as_saved(read.map, written)) is not read.map:
            analysis = api.analyze(saved, numbers=False, memory=recipe.memory)
    row = summarize(source.path, analysis, [*read.notes, *analysis.notes, *written.notes])
    content = written.text.encode(errors="surrogateescape")
    return Outcome(row, target, content, read.fingerprint, read.unplaced)


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()
