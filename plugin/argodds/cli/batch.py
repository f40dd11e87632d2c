"""The `batch` command."""

import os
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from argodds.api import DEFAULT_MEMORY
from argodds.cli.options import PATH, include_root_option, sheet_option
from argodds_schemas.problems import printable

if TYPE_CHECKING:
    from argodds.batching import Report, Row

_KINDS_SHOWN = 5
_FRAME = 0.1  # seconds


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="DIR", type=PATH, required=True, help="Mirror the tree in this folder.")
@click.option("--to", metavar="FORMAT", help="Write every map in this format, and not in its own.")
@sheet_option
@click.option("--summary", metavar="FILE", type=PATH, help="Write a row for each file to this .csv or .jsonl.")
@click.option("-u", "--update", is_flag=True, help="Skip the files whose output is up to date.")
@click.option("-j", "--jobs", metavar="N", type=click.IntRange(1), help="The number of workers.  [default: all cores]")
@click.option(
    "--memory",
    metavar="GB",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_MEMORY,
    show_default=True,
    help="Each worker's budget for exact inference.",
)
@include_root_option
def batch(paths: tuple[str, ...], output: Path, **options: Any) -> None:
    """Annotate or convert every map in files, folders and globs."""
    from argodds import batching

    with_notes = 0
    with _ending_cleanly(), _progress() as advance:

        def on_row(row: "Row", report: "Report") -> None:
            nonlocal with_notes
            with_notes += bool(row.notes)
            advance(row, report)

        report = batching.batch(paths, output, on_row=on_row, **options)

    if report.passed_over:
        kinds = Counter(os.path.splitext(each)[1] or os.path.basename(each) for each in report.passed_over)
        shown = [f"{count:,} {kind}" for kind, count in kinds.most_common(_KINDS_SHOWN)]
        more = ", ..." if len(kinds) > len(shown) else ""
        _say(f"note: passed over {_files(kinds.total())} (no maps, or earlier output): {', '.join(shown)}{more}")
    for note in report.unplaced:
        _say(str(note))
    if with_notes and not options["summary"]:
        _say(f"note: there are notes on {_files(with_notes)}. --summary lists them.")
    if not report.total:
        _say("no map was found\n  fix: Name a file itself if its extension does not show that it is a map.")
    else:
        counts = f"{report.written:,} written, {report.skipped:,} up to date, {report.failed:,} failed"
        _say(f"{_files(report.total)}: {counts}")
    click.get_current_context().exit(int(report.failed > 0 or not report.total))


@contextmanager
def _progress() -> Iterator[Callable[["Row", "Report"], None]]:
    """Shows each error as it comes, above a bar if there is a terminal."""
    if not sys.stderr.isatty():
        yield lambda row, _: _say(row.error) if row.error else None
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    # With a thread to refresh the bar, workers could not be forked.
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        drawn = 0.0
        task = bar.add_task("", total=None)

        def advance(row: "Row", report: "Report") -> None:
            nonlocal drawn
            if row.error:
                bar.console.out(printable(row.error), highlight=False)
            bar.update(task, total=report.total, advance=1)
            if time.monotonic() > drawn + _FRAME:
                bar.refresh()
                drawn = time.monotonic()

        yield advance


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """A request to end, or a closed terminal, is taken as Ctrl-C is."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    unhandled = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)


def _files(count: int) -> str:
    return f"{count:,} file{'s' * (count != 1)}"


def _say(message: str) -> None:
    click.echo(printable(message), err=True)
