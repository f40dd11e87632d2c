"""The network while it is being put together."""

import contextlib
from array import array
from collections.abc import Sequence

import numpy as np

from argodds.compile.formulas import Copy, Input
from argodds_schemas import numbers
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map, Origin
from argodds_schemas.network import (
    Array,
    Event,
    Factor,
    Finding,
    Formula,
    Network,
    Number,
    NumberKind,
    StatedTable,
    Switch,
    Tally,
)
from argodds_schemas.problems import MeaningError, Note, Place, suggestion

MAX_INPUTS = 8  # of one table; more are split into a chain or a tally

_SEE_IDS = "`argodds analyze --csv` lists every id."


class Builder:
    def __init__(self, argument_map: Map, changes: Changes, max_cells: float):
        self.map = argument_map
        self.changes = changes
        self.max_cells = max_cells
        self.given = argument_map.table_parents()
        self.sizes: list[int] = []
        self.about: list[str] = []
        self.helpers: dict[int, str] = {}
        self.events: dict[str, Event] = {}
        self.factors: list[Factor] = []
        self.values = array("d")
        self.numbers: dict[str, Number] = {}
        self.floors: dict[int, float] = {}
        self.tables: list[StatedTable] = []
        self.tallies: list[Tally] = []
        self.switches: dict[str, Switch] = {}
        self.findings: dict[int, Finding] = {}
        self.earning: dict[int, int] = {}
        self.notes: list[Note] = []
        self.exact = True
        self.overrides = {self._number_id(name): value for name, value in changes.set.items()}
        self._unused_overrides = set(self.overrides)
        self._constants: dict[float, int] = {}
        for link_id in changes.without:
            if link_id not in argument_map.links:
                raise MeaningError(
                    f"the map has no link '{link_id}'", fix=suggestion(link_id, self.map.links, _SEE_IDS)
                )

    def variable(self, about: str, size: int = 2) -> int:
        self.sizes.append(size)
        self.about.append(about)
        return len(self.sizes) - 1

    def helper(self, about: str, meaning: str, size: int = 2) -> int:
        """A variable that is no statement."""
        self.helpers[len(self.sizes)] = meaning
        return self.variable(about, size)

    def input(self, event: Event) -> Input:
        return self.sizes[event[0]], event[1]

    def parameter(self, value: float) -> int:
        self.values.append(value)
        return len(self.values) - 1

    def constant(self, value: float) -> int:
        if value not in self._constants:
            self._constants[value] = self.parameter(value)
        return self._constants[value]

    def chosen(self, number_id: str, kind: NumberKind, value: float) -> float:
        """The value of a number for this run: the one that was set, if any."""
        if number_id not in self.overrides:
            return value
        self._unused_overrides.discard(number_id)
        try:
            return (numbers.strength if kind == "strength" else numbers.probability)(self.overrides[number_id])
        except numbers.NumberError as error:
            raise MeaningError(f"cannot set '{number_id}': {error}", fix=error.fix) from None

    def number(
        self,
        number_id: str,
        kind: NumberKind,
        value: float,
        statement: str,
        origin: Origin | None,
        lifts: int | None = None,
    ) -> int:
        """The parameter of a number that results list. It has an origin if the author stated it."""
        if number_id in self.numbers:
            return self.numbers[number_id].parameter
        if number_id in self.overrides:
            value, origin = self.chosen(number_id, kind, value), Origin(None)
        parameter, source = len(self.values), origin.source if origin else None
        self.values.append(value)
        self.numbers[number_id] = Number(number_id, parameter, kind, value, origin is None, statement, source, lifts)
        return parameter

    def factor(
        self, formula: Formula, scope: Sequence[int], parameters: Sequence[int], entries: Array | None = None
    ) -> None:
        if len(scope) > 1 and len(set(scope)) < len(scope):
            scope = [self._copy(each) if each in scope[i + 1 :] else each for i, each in enumerate(scope)]
        self.factors.append(Factor(formula, tuple(scope), parameters, entries))

    def note(self, kind: str, message: str, place: Place | None) -> None:
        self.notes.append(Note(kind, message, place))

    def name(self, key: str) -> str:
        return self.map.statements[key].name

    def network(self) -> Network:
        for number_id in sorted(self._unused_overrides):
            fix = suggestion(number_id, self.numbers, _SEE_IDS)
            raise MeaningError(f"the map has no number '{number_id}' that could have an effect", fix=fix)
        return Network(
            sizes=self.sizes,
            about=self.about,
            helpers=self.helpers,
            factors=self.factors,
            values=np.array(self.values),
            statements=self.events,
            numbers=list(self.numbers.values()),
            floors=self.floors,
            tables=self.tables,
            tallies=self.tallies,
            switches=self.switches,
            findings=self.findings,
            earning=self.earning,
            exact=self.exact,
            notes=tuple(self.notes),
        )

    def _copy(self, variable: int) -> int:
        """A table cannot have one variable on two axes, as a statement that tells against itself would need."""
        meaning = self.helpers.get(variable) or self.name(self.about[variable])
        copy = self.helper(self.about[variable], f"A copy of: {meaning}", self.sizes[variable])
        self.factors.append(Factor(Copy(self.sizes[variable]), (variable, copy), ()))
        return copy

    def _number_id(self, name: str) -> str:
        """A prior may be named after any spelling of its statement."""
        if name.lower().endswith(".prior"):
            with contextlib.suppress(MeaningError):
                return f"{self.map.find(name[: -len('.prior')]).name}.prior"
        return name
