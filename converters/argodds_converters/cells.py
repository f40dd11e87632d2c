"""Values as the cells of a CSV file, in which text stays text."""


def as_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = "; ".join(f"{state}: {chance}" for state, chance in value.items())
    if isinstance(value, tuple):
        value = "; ".join(map(str, value))
    # A spreadsheet would run text that starts like a formula. A sign alone is no formula.
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) and len(value) > 1
    return f"'{value}" if is_formula else value
