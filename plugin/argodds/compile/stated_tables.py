"""Tables that the author wrote out."""

import math
from collections.abc import Sequence

import numpy as np

from argodds.compile.builder import Builder
from argodds_schemas.maps import Statement
from argodds_schemas.network import Array, StatedTable
from argodds_schemas.problems import MeaningError, listing
from argodds_schemas.tables import ROUNDING, UNNOTICED


def stated_table(builder: Builder, statement: Statement, parents: Sequence[Statement]) -> StatedTable:
    entries = _checked_entries(builder, statement, parents)
    origin = statement.origins.get("table")
    parameters = range(len(builder.values), len(builder.values) + entries.size)
    given, source = tuple([parent.states for parent in parents]), origin.source if origin else None
    table = StatedTable(statement.key, f"{statement.name}.table", parameters, given, statement.states, source)
    if builder.overrides and any(name.startswith(table.id) for name in builder.overrides):
        entries = _overridden(builder, table, entries.copy())
    builder.values.frombytes(entries.tobytes())
    builder.tables.append(table)
    return table


def _overridden(builder: Builder, table: StatedTable, entries: Array) -> Array:
    places = {
        name: (row, state) for state in range(len(table.states)) for row, name in enumerate(table.entry_ids(state))
    }
    set_rows = set()
    for number_id in filter(places.__contains__, builder.overrides):
        row, state = places[number_id]
        if row in set_rows:
            message = f"cannot set '{number_id}' beside another entry of its row, since the others are scaled to fit"
            raise MeaningError(message, fix="Set one entry of a row, or change the table in the file.")
        set_rows.add(row)
        value = builder.chosen(number_id, "probability", entries[row, state])
        entries[row] = with_entry(entries[row, None], state, np.array([[value]]))[0, :, 0]
    return entries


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
    count, states = math.prod([len(parent.states) for parent in parents]), statement.states
    if len(table) != count:
        fix = "Write a row for each combination of the states of 'given', with the last varying fastest."
        raise MeaningError(f"this table has {len(table):,} rows, but needs {min(count, 10**18):,}", place, fix)
    if table.written.shape[1] != len(states):
        message = f"each row of this table has {table.written.shape[1]} entries, but needs {len(states)}"
        raise MeaningError(message, place, f"Write one each for {listing(states)}, with points for decimals.")
    if table.error > ROUNDING:
        raise MeaningError(table.worst_row(statement.name), place, "Make each row add up to 1.")
    if table.error > UNNOTICED:
        builder.note("rounded", f"{table.worst_row(statement.name)}. Each row is scaled to add up to 1.", place)
    return table.chances
