"""Many files at once.

    sources     which files are maps, and where each goes
    includes    which files are parts of other maps
    work        what a worker does with a few files. It reads, and never writes
    scheduling  a bounded stream of tasks for any executor, whose workers may die
    processes   the local executor
    outputs     the output folder: what may be written, and what is up to date
    summary     a row for each file

Only the calling process writes, in the order of the files. So a dead worker leaves nothing behind, and the outcome does
not depend on which worker is faster.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from argodds.api import DEFAULT_MEMORY, PathLike
from argodds.batching.includes import includers
from argodds.batching.outputs import Outputs
from argodds.batching.processes import Workers
from argodds.batching.scheduling import in_order
from argodds.batching.sources import Source, find_sources
from argodds.batching.summary import Row, summary_at
from argodds.batching.work import Outcome, Recipe, Task, process
from argodds_schemas.problems import Note, WriteError

__all__ = ["Report", "Row", "batch"]

_MOST_FILES_IN_A_TASK = 128
_MOST_BYTES_IN_A_TASK = 2**21
_TASKS_FOR_A_WORKER = 3


@dataclass
class Report:
    """What a batch has done so far."""

    total: int  # of the files that get a row
    passed_over: list[str] = field(repr=False)  # what the folders hold beside maps
    written: int = 0
    skipped: int = 0
    failed: int = 0
    unplaced: list[Note] = field(default_factory=list)  # at the end, on the sheets' rows that fit no map


def batch(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    to: str | None = None,
    sheets: PathLike | Iterable[PathLike] = (),
    summary: PathLike | None = None,
    update: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    include_root: PathLike | None = None,
    memory: float = DEFAULT_MEMORY,
    on_row: Callable[[Row, Report], object] | None = None,
) -> Report:
    """Annotate the maps in files, folders and globs, and mirror their tree in the folder `output`.

    A file that is at fault gets a row with its error, and the rest go on. `update` skips what is up to date. An
    `executor` takes the place of local processes, and `jobs` then says how many workers to keep busy. `on_row` is
    called for each file in turn.
    """
    if jobs is not None and jobs < 1:
        raise ValueError("there must be at least one job")
    jobs = jobs or _cores()
    folder, sheet_files = Path(output), [Path(each) for each in _several(sheets)]
    base = os.getcwd() if executor else ""  # its workers may stand elsewhere
    root = None if include_root is None else os.path.join(base, include_root)
    recipe = Recipe.of(to, sheet_files, root, memory)
    sources, passed_over = find_sources(_several(paths), folder)
    if included := includers(sources, recipe.include_root):
        sources = [each._replace(included_by=included.get(os.path.realpath(each.path))) for each in sources]
    report = Report(len(sources), passed_over)
    unplaced: set[int] | None = None

    with ExitStack() as stack:
        local = stack.enter_context(Workers(jobs))
        local.fork(0 if executor else min(jobs, len(sources)))
        outputs = Outputs(folder, recipe.to.name if recipe.to else "")
        outputs.protect((each.path for each in sources), "an input")
        outputs.protect(included, "an included file")
        outputs.protect(sheet_files, "a sheet")
        if summary is not None:
            outputs.reserve(Path(summary))
        add_row = None if summary is None else stack.enter_context(summary_at(Path(summary)))
        outputs.protect(passed_over, "an input")  # of these, only the summary of an earlier batch may be replaced
        stack.enter_context(outputs.open())
        tasks = (
            [Task(os.path.join(base, s.path), s, outputs.fingerprint(s.name) if update else None) for s in group]
            for group in _groups(sources, jobs)
        )
        results = in_order(partial(process, recipe), tasks, executor or local, local, jobs * _TASKS_FOR_A_WORKER)
        for task, outcome in stack.enter_context(closing(results)):
            row, left = _settle(task.source, outcome, outputs)
            if left is not None:
                unplaced = set(left) if unplaced is None else unplaced.intersection(left)
            setattr(report, row.status, getattr(report, row.status) + 1)
            if add_row:
                add_row(row)
            if on_row:
                on_row(row, report)
    for answer in (recipe.answers.rows[index] for index in sorted(unplaced or ())) if recipe.answers else ():
        report.unplaced.append(Note("unplaced", f"'{answer.name}' fits no map of this batch.", answer.place))
    return report


def _settle(source: Source, outcome: Outcome | BaseException | None, outputs: Outputs) -> tuple[Row, list[int] | None]:
    """A source's row, and the answers that have no place in its map."""
    if isinstance(outcome, BaseException):
        fix = "If it ran out of memory, lower --memory or --jobs."
        return Row.failure(source.path, f"{source.path}: its worker died: {outcome}\n  fix: {fix}"), None
    try:
        if outcome is None:
            return outputs.recall(source.name)
        return outcome.row if outcome.row.error else outputs.write(source.name, outcome), outcome.unplaced
    except WriteError as error:
        return Row.failure(source.path, f"{source.path}: {error}"), None


def _groups(sources: list[Source], jobs: int) -> Iterable[list[Source]]:
    """Runs of files that are worth sending. They get shorter toward the end, so that workers finish together."""
    group: list[Source] = []
    size = 0
    for index, source in enumerate(sources):
        group.append(source)
        size += source.size
        most = min(_MOST_FILES_IN_A_TASK, (len(sources) - index) // (2 * jobs))
        if len(group) >= most or size >= _MOST_BYTES_IN_A_TASK:
            yield group
            group, size = [], 0


def _several(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
