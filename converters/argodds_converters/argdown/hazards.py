"""The places where Argdown would lose, without a word, something that the author wrote."""

import re

from argodds_converters.argdown.data import OUR_KEY_IN_BRACES
from argodds_converters.argdown.document import Document, Element
from argodds_schemas.problems import Note, ReadError

_OTHER_LINE_BREAK = re.compile(r"[\r\u2028\u2029]")
_JAVASCRIPT_NAMES = frozenset({"constructor", "toString", "valueOf", "hasOwnProperty", "__proto__"})


def check_hazards(document: Document, elements: list[Element], notes: list[Note]) -> None:
    source = document.source
    for start, end in document.cut_addresses:
        fix = "Write the address as a link: [label](https://...)."
        brace = source.text.rfind("{", start, end)  # a block may go on below the comment that swallows its start
        match = OUR_KEY_IN_BRACES.search(source.text, start, end) or OUR_KEY_IN_BRACES.match(source.text, brace)
        if match and brace >= 0:
            message = f"the // of this address starts a comment, which swallows '{match[1]}'"
            raise ReadError(message, source.place(start), fix)
        notes.append(
            Note("address", f"the // starts a comment, so Argdown ends the text there. {fix}", source.place(start))
        )

    for element in elements:
        if "{" in element.text or "{" in element.title or any("{" in rule for rule in element.rules):
            _check_hidden_block(document, element)
        if element.kind == "heading" and "\n" in source.text[element.start : element.text_end]:
            message = "the next line is read as part of this heading. If it is a statement, put a blank line before it."
            notes.append(Note("heading", message, source.place(element.start)))
        if element.title in _JAVASCRIPT_NAMES:
            notes.append(Note("misread", "stock Argdown fails on this title. Rename it.", source.place(element.start)))
        if source.has_carriage_returns and is_text_to_stock_argdown(document, element):
            message = "this block is read as data, but stock Argdown takes it for text. Save with LF line endings."
            notes.append(Note("misread", message, source.place(element.start)))


def is_text_to_stock_argdown(document: Document, element: Element) -> bool:
    """Whether an element's data block holds a line break other than LF."""
    span = document.source.raw_span(*element.data) if element.data else None
    return span is not None and _OTHER_LINE_BREAK.search(document.source.file.text, *span) is not None


def _check_hidden_block(document: Document, element: Element) -> None:
    """Refuse a block of ours that has become part of a title or a text."""
    shown = " ".join([element.title, element.text, *element.rules])
    end = max(element.text_end, element.line_end)
    match = OUR_KEY_IN_BRACES.search(document.source.text, element.start, end)
    if match and OUR_KEY_IN_BRACES.search(shown):
        fix = (
            "Close the block, put a space before it, and keep ]: and >: out of it. Nothing that starts with a comma "
            "may follow. If the brace is only text, write \\{."
        )
        message = f"Argdown reads this block as text, so '{match[1]}' would be lost"
        raise ReadError(message, document.source.place(match.start()), fix)
