r"""Netica's strings, and the paragraph of results that ends a comment.

A string holds bytes: `\HH` is one in hex, and a string that opens with `\FF\FE` is UTF-16. A backslash at the end of
a line continues the string after the next line's indentation, or after a `\|` there.
"""

import re
from codecs import BOM_UTF16_LE

from argodds_converters.networks.assembly import RESULTS_MARK

_ESCAPE = re.compile(rb"\\(?:(?:\r\n?|\n)[ \t]*|([0-9A-F]{2})|(.))|(\r\n?)", re.DOTALL)
_UNIT = re.compile(_ESCAPE.pattern + rb"|.", re.DOTALL)
_NAMED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"|": b"", b'"': b'"', b"\\": b"\\"}
_SPELLINGS = {byte: f"\\{byte:02X}" for byte in range(256) if not 32 <= byte < 127 or byte == ord("\\")}
_SPELLINGS |= {ord("\n"): "\\n", ord('"'): '\\"'}
_LINE = re.compile(r"(?:\\[0-9A-F]{2}|\\.|.){1,90}")
_PARAGRAPH = r"(\A|\n\n){}(" + re.escape(RESULTS_MARK) + r")([^\n]*+)(\s*+)\Z"
_RESULTS, _LOOKALIKE, _SHIELDED = (re.compile(_PARAGRAPH.format(lead)) for lead in ("", " *+", " ++"))


def text_of(literal: str) -> str:
    content = _bytes_of(literal)
    return content.decode("utf-16" if content.startswith(BOM_UTF16_LE) else "utf-8", errors="replace")


def literal_of(text: str) -> str:
    content = text.encode() if text.isascii() else BOM_UTF16_LE + text.encode("utf-16-le", errors="replace")
    first, *rest = _LINE.findall(_spelled(content)) or [""]
    return '"' + "\\\n\t\t".join([first, *("\\|" * line.startswith(" ") + line for line in rest)]) + '"'


def split_comment(text: str) -> tuple[str, str]:
    """The user's text and our results."""
    found = _RESULTS.search(text)
    comment, results = (text[: found.start()], found[3]) if found else (text, "")
    if shield := _SHIELDED.search(comment):
        comment = comment[: shield.end(1)] + comment[shield.end(1) + 1 :]
    return comment, results


def shielded(comment: str) -> str:
    """A user's comment, with a space before a last paragraph that would otherwise pass for results."""
    found = _LOOKALIKE.search(comment)
    return f"{comment[: found.end(1)]} {comment[found.end(1) :]}" if found else comment


def with_results(literal: str | None, results: str) -> str:
    """A comment with results at its end. A blank line comes first if there was a comment, even an empty one."""
    if literal is None:
        return f'"{_spelled((RESULTS_MARK + results).encode())}"'
    return literal[:-1] + _spelled(_encoded_like(literal, f"\n\n{RESULTS_MARK}{results}")) + '"'


def without_results(literal: str) -> str | None:
    """Undo `with_results`, wherever the lines of the string have been broken since."""
    text = text_of(literal)
    found = _RESULTS.search(text)
    if not found:
        return literal
    if not found[1]:
        return None
    kept = len(_bytes_of(literal)) - len(_encoded_like(literal, found[0]))
    source = literal[1:-1].encode(errors="surrogateescape")
    for unit in _UNIT.finditer(source):
        kept -= len(_ESCAPE.sub(_meaning, unit[0]))
        if kept < 0:
            source = source[: unit.start()]
            break
    return f'"{source.decode(errors="surrogateescape")}"'


def _bytes_of(literal: str) -> bytes:
    return _ESCAPE.sub(_meaning, literal[1:-1].encode(errors="surrogateescape"))


def _meaning(escape: re.Match[bytes]) -> bytes:
    code, character, line_end = escape.groups()
    if code:
        return bytes([int(code, 16)])
    if character:
        return _NAMED.get(character, escape[0])
    return b"\n" if line_end else b""


def _encoded_like(literal: str, text: str) -> bytes:
    return text.encode("utf-16-le" if _bytes_of(literal).startswith(BOM_UTF16_LE) else "utf-8")


def _spelled(content: bytes) -> str:
    return content.decode("latin-1").translate(_SPELLINGS)
