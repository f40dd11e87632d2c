"""The files that Argdown maps include. They are parts of those maps, so a batch leaves them as they are."""

import os
from contextlib import suppress
from pathlib import Path

from argodds.batching.sources import Source
from argodds_converters.documents import InputFile
from argodds_converters.files import decode, read_bytes
from argodds_converters.formats import ARGDOWN
from argodds_schemas.problems import ArgoddsError

_MAY_BE_ARGDOWN = (*ARGDOWN.extensions, "", ".txt", ".md")


def includers(sources: list[Source], include_root: Path | None) -> dict[str, str]:
    """A source that includes each file, by that file's real path."""
    found: dict[str, str] = {}
    for source in sources:
        if not source.error and os.path.splitext(source.path)[1].lower() in _MAY_BE_ARGDOWN:
            with suppress(ArgoddsError):  # the source's own row reports it
                path = Path(source.path)
                for file in pasted(read_bytes(path), path, include_root)[1]:
                    found.setdefault(file, source.path)
    return found


def pasted(content: bytes, path: Path, include_root: Path | None) -> tuple[str, set[str]]:
    """A map's text with its includes, and their real paths. Both are empty if it has none."""
    if b"@include(" not in content:
        return "", set()
    from argodds_converters.argdown.source import Text

    text = Text(InputFile(decode(content, str(path)), str(path), path, include_root))
    return text.text, set(map(str, text.files)) - {os.path.realpath(path)}
