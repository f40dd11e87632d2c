"""What to tell an author when a token stands where the grammar has no place for it."""

from argodds_converters.argdown.document import Element
from argodds_converters.argdown.lexer import Kind
from argodds_converters.argdown.source import Text
from argodds_schemas.problems import ReadError

_FIXED: dict[Kind, tuple[str, str]] = {
    "inference": (
        "this inference line has no premise right above it",
        "Put it between numbered statements, such as (1) and (2), with no blank lines. For text, write \\ first.",
    ),
    "number": (
        "a numbered statement cannot stand here",
        "Put a blank line before the first premise. For a number in text, write \\ first.",
    ),
    "item": (
        "this list item does not line up with a list",
        "Put a blank line before a list, and indent it evenly. For text, write \\ first.",
    ),
    "heading": ("a heading cannot stand here", "Put a blank line before it."),
    "front_matter": (
        "front matter, between two runs of ===, can only stand at the top of the file",
        "Move it there. For text, write \\ before each =.",
    ),
    "data": (
        "a data block cannot stand here",
        "Give each statement one block, right after its text. For a brace in text, write \\{.",
    ),
}


def misplaced(kind: Kind, source: Text, start: int, last: Element | None) -> ReadError:
    """The error for the token at `start`. `last` is the element that was read before it."""
    place = source.place(start)
    before = place.excerpt[: place.column - 1]
    if kind in _FIXED:
        message, fix = _FIXED[kind]
    elif kind == "relation":
        message, fix = _relation(is_indented=bool(before), follows_blank=_follows_blank(source.text, start))
    elif kind.endswith(("definition", "reference")):
        message, fix = _title(source.text[start], starts_line=not before.strip())
    elif last and last.data:
        message = "text cannot follow a data block"
        fix = "Put the {data} last, or a blank line before a new statement. For a brace in text, write \\{."
    elif before.strip():
        message = "text follows this title without a colon"
        fix = "Write [Title]: text to define it, or @[Title] to mention it within a text."
    else:
        message = "text cannot follow a title that has no colon"
        fix = "Add a colon to the title above, or put a blank line before this line."
    return ReadError(message, place, fix)


def _relation(is_indented: bool, follows_blank: bool) -> tuple[str, str]:
    if follows_blank:
        return (
            "this relation has no statement right above it",
            "Indent it under its statement, with no blank line between. For text, write \\ first.",
        )
    if not is_indented:
        return "this relation is not indented", "Indent it under its statement. For text, write \\ first."
    return "this relation is indented less than the first one above it", "Line it up with the relations beside it."


def _title(bracket: str, starts_line: bool) -> tuple[str, str]:
    if starts_line:
        return (
            "this title is not set apart from the line above",
            "Put a blank line before it. To relate it to that line, indent it and write + or - first.",
        )
    return (
        f"this {bracket} opens a title in the middle of a line",
        f"To mention a title, write @ before it. For the character itself, write \\{bracket}.",
    )


def _follows_blank(text: str, start: int) -> bool:
    above = text[:start].rstrip()
    return not above or text.count("\n", len(above), start) > 1
