"""Values as the cells of a CSV file, in which text stays text."""

import re

# A spreadsheet would run text that starts like a formula. A sign alone is no formula.
_FORMULA = re.compile(r"'*\s*[=+\-@].", re.DOTALL)


def as_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = "; ".join(f"{state}: {chance}" for state, chance in value.items())
    if isinstance(value, tuple):
        value = "; ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def from_cell(cell: str) -> str:
    """The text without the mark that `as_cell` puts before it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
