r"""Text as an .xdsl file holds it.

GeNIe writes a line break as \n. For what XML cannot hold, and for text that would be mistaken for an escape or for our
results, we add \uXXXX, which GeNIe does not know. Any other backslash stands for itself.
"""

import re

from argodds_converters.networks.assembly import RESULTS_MARK
from argodds_converters.networks.xml_source import NOT_XML, escaped

CASE_NAME = "argodds_findings"
PARAGRAPH_BREAK = r"\n\n"
RESULTS_PARAGRAPH = rf"(?:\A|\\n\\n){re.escape(RESULTS_MARK)}((?:(?!\\n)[^\r\n])*+)"

_RESULTS = re.compile(RESULTS_PARAGRAPH)
_CODE = r"u(?:00[01][0-9a-f]|005[bc]|fff[ef])"
_ESCAPE = re.compile(rf"\\(n|{_CODE})")
_UNSAFE = re.compile(rf"[{NOT_XML}]|\\(?=n|{_CODE})|(?={re.escape(RESULTS_MARK)}).")


def encoded(text: str) -> str:
    """The text as it goes between tags."""
    return escaped(_UNSAFE.sub(lambda unsafe: rf"\u{ord(unsafe[0]):04x}", text).replace("\n", r"\n"))


def decoded(text: str) -> str:
    """The text that an element's parsed content stands for."""
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else chr(int(escape[1][1:], 16)), text)


def comment_and_results(text: str) -> tuple[str, str]:
    pieces = _RESULTS.split(text)
    return decoded("".join(pieces[::2])), decoded(pieces[-2]) if len(pieces) > 1 else ""
