"""A table of chances, with a row for each combination of its parents' states."""

from collections.abc import Iterator, Sequence

import numpy as np

from argodds_schemas.network import Array

ROUNDING = 0.0101  # how far from 1 a row may add up, as 0.33, 0.33, 0.33 does
UNNOTICED = 1e-5  # and how far without a note


class Table:
    def __init__(self, rows: Sequence[Sequence[float]] | Array):
        self.written: Array = np.asarray(rows, dtype=float)
        totals = self.written.sum(axis=1)
        errors = np.abs(totals - 1)
        self._worst = int(errors.argmax())
        self._worst_total = float(totals[self._worst])
        self.error = float(errors[self._worst])  # of the row that is furthest from adding up to 1
        self.chances = self.written if not 1e-14 < self.error <= ROUNDING else self.written / totals[:, None]

    def worst_row(self, owner: str) -> str:
        return f"row {self._worst + 1} of the table of '{owner}' adds up to {self._worst_total:.6g}"

    def __len__(self) -> int:
        return len(self.written)

    def __iter__(self) -> Iterator[list[float]]:
        yield from self.written.tolist()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and np.array_equal(self.written, other.written)

    def __hash__(self) -> int:
        return hash(self.written.tobytes())

    def __repr__(self) -> str:
        return f"Table({self.written.tolist()})"
