"""Files and standard streams, as the commands use them."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import click

from argodds import api
from argodds_converters.files import read_bytes, read_stream, write_text
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, WriteError

_NOTES_OF_A_KIND = 5
_ALWAYS_SHOWN = ("no-room", "changed")  # they hold what `analyze` cannot show again


class Reading(NamedTuple):
    format: str | None
    include_root: Path | None

    def map(self, file: Path) -> Map:
        return api.loads(content(file), **self.arguments(file))

    def arguments(self, file: Path) -> dict[str, Any]:
        return {"path": None if str(file) == "-" else file, **self._asdict()}


def content(file: Path) -> bytes:
    return read_stream(sys.stdin.buffer, "<input>") if str(file) == "-" else read_bytes(file)


def emit(text: str, output: Path | None = None) -> None:
    """Write bytes, so that neither the locale nor the platform's line endings change the text."""
    if output:
        write_text(output, text)
        return
    try:
        click.echo(text.encode(errors="surrogateescape"), nl=False)
    except BrokenPipeError:  # the reader has seen enough, and click ends quietly
        raise
    except OSError as error:
        raise WriteError(f"standard output cannot be written: {error.strerror}") from None


def on_moved_includes(text: str, file: Path, output: Path | None) -> list[Note]:
    if output is None or "@include(" not in text or output.resolve().parent == file.resolve().parent:
        return []
    return [Note("include", f"{output} is in another folder, so copy the files that it includes there too.")]


def report(notes: Iterable[Note], every: bool = False) -> None:
    """Print notes, but only the first few of each kind unless `every` one is wanted."""
    counts: Counter[str] = Counter()
    hidden = 0
    for note in dict.fromkeys(notes):
        counts[note.kind] += 1
        if every or counts[note.kind] <= _NOTES_OF_A_KIND or note.kind in _ALWAYS_SHOWN:
            click.echo(str(note), err=True)
        else:
            hidden += 1
    if hidden:
        click.echo(f"note: {hidden:,} more like these. `argodds check` lists them all.", err=True)
