"""The places where Argdown would lose, without a word, something that the author wrote."""

from argodds_converters.argdown.data import OUR_KEY_IN_BRACES
from argodds_converters.argdown.document import Document, Element
from argodds_schemas.problems import Note, ReadError


def check_hazards(document: Document, elements: list[Element], notes: list[Note]) -> None:
    source = document.source
    for start, end in document.cut_addresses:
        fix = "Write the address as a link: [label](https://...)."
        if match := OUR_KEY_IN_BRACES.search(source.text, start, end):
            message = f"the // of this address starts a comment, which swallows '{match[1]}'"
            raise ReadError(message, source.place(start), fix)
        notes.append(
            Note("address", f"the // starts a comment, so Argdown ends the text there. {fix}", source.place(start))
        )

    for element in elements:
        if "{" in element.text or "{" in element.title or any("{" in rule for rule in element.rules):
            _check_hidden_block(document, element)
        if source.has_carriage_returns and has_windows_line_breaks(document, element):
            message = (
                "this block is read as data, but stock Argdown takes it for text: it spans lines that end in CRLF."
            )
            notes.append(Note("misread", message, source.place(element.start)))


def has_windows_line_breaks(document: Document, element: Element) -> bool:
    span = document.source.raw_span(*element.data) if element.data else None
    return span is not None and "\r" in document.source.file.text[slice(*span)]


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
