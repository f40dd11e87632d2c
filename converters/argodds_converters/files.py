"""Text in and out of files, with the limits and guarantees that every format shares."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from argodds_schemas.maps import MAX_FILE_BYTES
from argodds_schemas.problems import LimitError, Place, ReadError, WriteError


def read_text(path: Path, place: Place | None = None) -> str:
    """A file's text, with its line endings and byte order mark as they are. `place` is where it was asked for."""
    return decode(read_bytes(path, place), str(path))


def read_bytes(path: Path, place: Place | None = None) -> bytes:
    try:
        with path.open("rb") as stream:
            _check_size(os.fstat(stream.fileno()).st_size, str(path))
            return read_stream(stream, str(path))
    except OSError as error:
        raise ReadError(f"{path}: cannot be read: {error.strerror}", place, "Check the file's name.") from None


def read_stream(stream: BinaryIO, name: str) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(2**16):  # a larger buffer would cost more to allocate than a usual file to read
        chunks.append(chunk)
        _check_size(size := size + len(chunk), name)
    return b"".join(chunks)


def decode(content: bytes, name: str) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        before = content[: error.start].decode().split("\n")
        excerpt = before[-1] + content[error.start :].split(b"\n", 1)[0].decode(errors="replace")
        place = Place(name, len(before), len(before[-1]) + 1, excerpt)
        raise ReadError("this file is not UTF-8 text", place, "Save it with the encoding UTF-8.") from None


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, keeping its permissions and any symbolic link to it."""
    content = text.encode(errors="surrogateescape")
    with writing(path):
        if path.is_file():
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return
            path.open("ab").close()  # a read-only file is refused, though its folder would let it be replaced
        elif path.exists():  # a device or a pipe cannot be replaced
            path.write_bytes(content)
            return
        with drafted(os.path.realpath(path)) as stream:
            stream.write(content)


@contextmanager
def drafted(path: str) -> Iterator[BinaryIO]:
    """A stream that becomes the file at the end, or else leaves no trace. An old file stays until it is on disk."""
    draft = os.path.join(os.path.dirname(path), f".argodds-{os.urandom(6).hex()}.tmp")
    replaces = os.access(path, os.F_OK)
    try:
        with open(draft, "xb") as stream:
            if replaces:
                shutil.copymode(path, draft)
            yield stream
            if replaces:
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


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"{name}: is larger than the limit of {MAX_FILE_BYTES // 2**20} MB for a file")
