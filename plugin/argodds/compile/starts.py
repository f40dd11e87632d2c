"""What a variable's table starts from: its prior, a stated table, a `chance` pair, or the pairs of evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from argodds.compile import formulas
from argodds.compile.arcs import Arc
from argodds.compile.builder import Builder
from argodds.compile.formulas import Chances, Likelihoods, Negated
from argodds.compile.gates import Gates
from argodds.compile.priors import Priors
from argodds.compile.stated_tables import stated_table
from argodds_schemas.maps import Statement
from argodds_schemas.problems import MeaningError, Place

_PRIOR = formulas.Prior()
_COPY = "A contradictory, as the input of a table"


@dataclass(slots=True)
class Start:
    formula: Chances
    inputs: list[int]
    parameters: Sequence[int]


class Starts:
    def __init__(self, builder: Builder, arcs: list[Arc], gates: Gates):
        self._builder = builder
        self._gates = gates
        self.priors = Priors(builder)
        self.evidence: dict[int, list[Arc]] = {}
        self._others: dict[int, list[Arc | Statement]] = {}
        for arc in arcs:
            if arc.reading.kind == "evidence":
                self.evidence.setdefault(arc.premises[0][0], []).append(arc)
            elif arc.reading.is_backward or arc.reading.key == "chance":
                for variable, _ in (arc.event, *arc.premises[: arc.reading.is_backward]):
                    self._others.setdefault(variable, []).append(arc)
        for key, statement in builder.map.statements.items():
            if ("table" in statement.origins or "given" in statement.origins) and key not in builder.map.structures:
                self._others.setdefault(builder.events[key][0], []).append(statement)

    def of(self, variable: int) -> Start:
        if variable not in self._others and variable not in self.evidence:
            parameter, state = self.priors.of(variable)
            size = self._builder.sizes[variable]
            return Start(Negated(_PRIOR) if state else _PRIOR if size == 2 else formulas.Prior(size), [], [parameter])
        sources = [*self._others.get(variable, ()), *self.evidence.get(variable, ())[:1]]
        source = sources[0]
        if len(sources) > 1:
            name = self._builder.name(self._builder.about[variable])
            message = f"the chance of '{name}' is given twice, by {_describe(source)} and by {_describe(sources[1])}"
            fix = "Give causes a 'power' and reasons a 'strength', or write out one 'table'."
            raise MeaningError(message, _place(sources[1]), fix, [_place(source)])
        if isinstance(source, Statement):
            return self._table(source)
        require_two_states(self._builder, variable, source)
        if source.reading.kind == "evidence":
            return self._pool(variable, self.evidence[variable])
        return self._backward(variable, source) if source.reading.is_backward else self._conditional(source)

    def _table(self, statement: Statement) -> Start:
        builder = self._builder
        parents = [builder.map.statements[key] for key in builder.given.get(statement.key, ())]
        events = [builder.events[parent.key] for parent in parents]
        inputs = [self._gates.conjunction(statement.key, _COPY, [each])[0] if each[1] else each[0] for each in events]
        table = stated_table(builder, statement, parents)
        formula = formulas.Stated(*table.shape)
        return Start(_oriented(formula, builder.events[statement.key][1]), inputs, table.parameters)

    def _conditional(self, arc: Arc) -> Start:
        cause, switch = self._gates.control(arc)
        formula = _oriented(formulas.Conditional(self._builder.input(cause)), arc.event[1])
        return Start(formula, [cause[0]], [*self._pair(arc), switch])

    def _backward(self, variable: int, arc: Arc) -> Start:
        likelihoods, parameters = self._likelihoods(arc, needs_prior=True)
        if variable != arc.event[0]:
            return Start(_oriented(formulas.BackwardPremise(likelihoods), arc.premises[0][1]), [], parameters)
        cause, switch = self._gates.control(arc)
        formula = formulas.BackwardConclusion(likelihoods, self._builder.input(cause))
        return Start(_oriented(formula, arc.event[1]), [cause[0]], [*parameters, switch])

    def _pool(self, variable: int, arcs: list[Arc]) -> Start:
        builder = self._builder
        is_pool = len(arcs) > 1
        has_base = is_pool and self.priors.is_stated(variable)
        signs, inputs, parameters = [], [], []
        for arc in arcs:
            reading = arc.reading
            likelihoods, own = self._likelihoods(arc, needs_prior=is_pool and not has_base)
            pair = likelihoods(*(np.array(builder.values[each]) for each in own))[:2]
            if is_pool and not all(0 < each < 1 for each in pair):
                message = "a likelihood of 0 or 1 cannot be pooled with the other pairs of this evidence"
                raise MeaningError(
                    message, reading.link.place_of(reading.key), "Use 0.999 or 0.001, or write a 'table'."
                )
            has_gate = self._gates.can_fail(reading)
            switch = builder.constant(1.0) if has_gate else self._gates.switch(reading)
            signs.append(formulas.Sign(likelihoods, builder.input(arc.event), has_gate, arc.premises[0][1] == 1))
            inputs += [arc.event[0], self._gates.gate(reading)] if has_gate else [arc.event[0]]
            parameters += [*own, self._otherwise(arc, float(sum(pair) / 2), has_gate), switch]
        base, state = self.priors.of(variable) if has_base else (builder.constant(0.5), 0)
        if not 0 < builder.values[base] < 1:
            message = "the prior of pooled evidence cannot be 0 or 1"
            raise MeaningError(message, self.priors.place(variable), "Remove it, or write 'observed'.")
        formula = formulas.Evidence(tuple(signs), "negated" if state else "stated" if has_base else "derived")
        return Start(formula, inputs, [*parameters, base])

    def _otherwise(self, arc: Arc, default: float, has_gate: bool) -> int:
        builder, reading, link = self._builder, arc.reading, arc.reading.link
        if not has_gate and link.id not in builder.changes.without:
            if link.keys.otherwise is not None and link.owner == link.id:
                fix = "Remove it, or give the link an undercut or a chance that it 'holds'."
                raise MeaningError("'otherwise' has no effect: this link is never off", link.place_of("otherwise"), fix)
            return builder.constant(math.nan)
        parameter = reading.parameter(
            builder, "otherwise", default if link.keys.otherwise is None else link.keys.otherwise
        )
        if builder.numbers[reading.number_id("otherwise")].default:
            builder.values[parameter] = math.nan  # so that it follows its pair
        return parameter

    def _likelihoods(self, arc: Arc, needs_prior: bool) -> tuple[Likelihoods, list[int]]:
        conclusion = arc.event[0]
        if not needs_prior:
            prior, state = self._builder.constant(0.5), arc.event[1]
        elif len(self.evidence.get(conclusion, ())) > 1 and not self.priors.is_stated(conclusion):
            # Stating this prior would make it the base of its own pool, so the default is no number to vary.
            prior, state = self._builder.constant(self.priors.default(conclusion)), 0
        else:
            prior, state = self.priors.of(conclusion)
        return Likelihoods(arc.reading.key, arc.reading.sign < 0, state != arc.event[1]), [*self._pair(arc), prior]

    def _pair(self, arc: Arc) -> list[int]:
        builder, reading, key = self._builder, arc.reading, arc.reading.key
        if key in ("likelihood", "chance"):
            pair = zip(getattr(reading.link.keys, key), (".if_true", ".if_false"), strict=True)
            return [reading.parameter(builder, key, value, part) for value, part in pair]
        return [
            reading.parameter(
                builder, key, reading.strength if key == "strength" else reading.link.keys.reliability or 0
            )
        ] * 2


def require_two_states(builder: Builder, variable: int, arc: Arc) -> None:
    if builder.sizes[variable] > 2:
        message = f"'{arc.reading.key}' cannot give the chances of the {builder.sizes[variable]} states of "
        message += f"'{builder.name(builder.about[variable])}'"
        raise MeaningError(message, _place(arc), "Give that statement a 'table'.")


def _oriented(formula: Chances, state: int) -> Chances:
    return Negated(formula) if state else formula


def _describe(source: Arc | Statement) -> str:
    return "a table" if isinstance(source, Statement) else f"the {source.reading.key} of '{source.reading.link.id}'"


def _place(source: Arc | Statement) -> Place | None:
    return (
        source.place_of("table") if isinstance(source, Statement) else source.reading.link.place_of(source.reading.key)
    )
