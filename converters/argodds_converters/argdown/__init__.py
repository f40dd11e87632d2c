"""Argdown, read and annotated in place.

    source -> lexer -> parser -> relations -> reader      text to Map
    annotations, writer                                   results into the text, and out again

The language has no formal grammar, so the official parser, @argdown/core, is the specification. Where it misreads an
ordinary file, this reader takes what the author meant and leaves a note. docs/argdown.md lists those cases.
"""

from argodds_converters.argdown.annotations import strip
from argodds_converters.argdown.reader import read
from argodds_converters.argdown.source import EXTENSIONS
from argodds_converters.argdown.writer import write

__all__ = ["EXTENSIONS", "read", "strip", "write"]
