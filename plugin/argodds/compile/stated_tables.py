"""Tables that the author wrote out."""

import math
from collections.abc import Sequence

import numpy as np

from argodds.compile.builder import Builder
from argodds_schemas.maps import Statement
from argodds_schemas.network import Array, StatedTable
from argodds_schemas.numbers import ROW_ROUNDING, ROW_UNNOTICED
from argodds_schemas.problems import MeaningError, listing


def stated_table(builder: Builder, statement: Statement, parents: Sequence[Statement]) -> StatedTable:
    entries = _checked_entries(builder, statement, parents)
    origin = statement.origins.get("table")
    parameters = range(len(builder.values), len(builder.values) + entries.size)
    given, source = tuple(parent.states for parent in parents), origin.source if origin else None
    table = StatedTable(statement.key, f"{statement.name}.table", parameters, given, statement.states, source)
    for state in range(entries.shape[1]) if any(name.startswith(table.id) for name in builder.overrides) else ():
        for row, number_id in enumerate(table.entry_ids(state)):
            if number_id in builder.overrides:
                value = builder.chosen(number_id, "probability", entries[row, state])
                entries[row] = with_entry(entries[row, None], state, np.array([[value]]))[0, :, 0]
    builder.values.frombytes(entries.tobytes())
    builder.tables.append(table)
    return table


def with_entry(rows: Array, state: int, values: Array) -> Array:
    """Rows (row, state) with one state's entry at each of values (row, case), and the others scaled to fit."""
    others = np.where(np.arange(rows.shape[1]) == state, 0, rows)
    others = np.where(others.any(axis=1, keepdims=True), others, np.arange(rows.shape[1]) != state)
    edited: Array = (others / others.sum(axis=1, keepdims=True))[:, :, None] * (1 - values[:, None])
    edited[:, state] = values
    return edited


def _checked_entries(builder: Builder, statement: Statement, parents: Sequence[Statement]) -> Array:
    table, place = statement.keys.table, statement.place_of("table")
    if table is None:
        raise MeaningError("'given' needs a 'table'", statement.place_of("given"), "Add the table, or remove 'given'.")
    if len({parent.key for parent in parents}) < len(parents):
        raise MeaningError("'given' names a statement twice", statement.place_of("given"), "Name each one once.")
    count, states = math.prod(len(parent.states) for parent in parents), statement.states
    if len(table) != count:
        fix = "Write a row for each combination of the states of 'given', with the last varying fastest."
        raise MeaningError(f"this table has {len(table):,} rows, but needs {count:,}", place, fix)
    for index, row in enumerate(table, 1) if table.array.shape != (count, len(states)) else ():
        if len(row) != len(states):
            message = f"row {index} of this table has {len(row)} entries, but needs {len(states)}"
            raise MeaningError(message, place, f"Write one each for {listing(states)}, with points for decimals.")
    entries = table.array
    totals = entries.sum(axis=1)
    worst = int(np.abs(totals - 1).argmax())
    problem = f"row {worst + 1} of this table adds up to {totals[worst]:.6g}"
    if abs(totals[worst] - 1) > ROW_ROUNDING:
        raise MeaningError(problem, place, "Make each row add up to 1.")
    if abs(totals[worst] - 1) > ROW_UNNOTICED:
        builder.note("rounded", f"{problem}. Each row is scaled to add up to 1.", place)
    normalized: Array = entries / totals[:, None]
    return normalized
