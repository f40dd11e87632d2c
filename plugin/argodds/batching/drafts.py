"""Files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from argodds_schemas.problems import WriteError


@contextmanager
def drafted(path: str) -> Iterator[BinaryIO]:
    """A stream that becomes the file at the end. Unlike `write_text`, it waits for the disk only to replace a file."""
    folder = os.path.dirname(path)
    draft = os.path.join(folder, f".argodds-{os.urandom(6).hex()}.tmp")
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        with open(draft, "xb") as stream:
            yield stream
            if os.access(path, os.F_OK):
                shutil.copymode(path, draft)
                stream.flush()
                os.fsync(stream.fileno())
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.remove(draft)
        raise


@contextmanager
def writing(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror}") from None
