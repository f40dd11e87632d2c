"""When a link is on: its premises are true and earned, it holds, and nothing switches it off.

A link that is on exactly when its one premise is true needs no variable. Every other link gets one, its gate.
"""

from collections.abc import Collection, Mapping, Sequence

from argodds.compile.arcs import Arc
from argodds.compile.builder import MAX_INPUTS, Builder
from argodds.compile.formulas import Gate
from argodds.compile.readings import Reading
from argodds_schemas.network import Event, Switch


class Gates:
    def __init__(self, builder: Builder, readings: Mapping[str, Reading], arcs: list[Arc], observed: Collection[int]):
        self._builder = builder
        self._readings = readings
        self._without = set(builder.changes.without)
        self._gates: dict[Reading, int] = {}
        self._undefined: list[Reading] = []
        self._switches: dict[Reading, int] = {}
        self._earned: dict[Event, Event] = {}
        for key, structure in builder.map.structures.items():
            self._add_argument(readings[structure.steps[-1]], builder.events[key])
        if builder.map.structures:
            self._add_earning(arcs, observed)

    def control(self, arc: Arc, while_on: float = 1.0) -> tuple[Event, int]:
        """What a table looks at to see if a link is on, and a parameter that is `while_on` unless switched off."""
        reading = arc.reading
        if len(arc.premises) == 1 and reading.link.target == arc.conclusion and not self.can_fail(reading):
            return self._usable(reading, arc.premises[0]), self.switch(reading, while_on)
        return (self.gate(reading), 0), self._builder.constant(while_on)

    def can_fail(self, reading: Reading) -> bool:
        """Whether a link needs a gate, whatever its premises."""
        overrides = self._builder.overrides
        may_not_hold = reading.link.keys.holds is not None or (overrides and reading.number_id("holds") in overrides)
        return bool(may_not_hold or reading.switchers or reading in self._gates)

    def gate(self, reading: Reading) -> int:
        """The variable that is true while a link is on. For evidence, its premise plays no part."""
        if reading not in self._gates:
            self._gates[reading] = self._builder.helper(reading.conclusion, f"The link {reading.link.id} is on")
            self._undefined.append(reading)
        return self._gates[reading]

    def switch(self, reading: Reading, while_on: float = 1.0) -> int:
        self._switches[reading] = self._builder.parameter(0.0 if reading.link.id in self._without else while_on)
        return self._switches[reading]

    def conjunction(self, about: str, meaning: str, needed: Sequence[Event], switch: int | None = None) -> Event:
        variable = self._builder.helper(about, meaning)
        self._define(variable, needed, [], switch)
        return variable, 0

    def finish(self) -> None:
        """Define every gate that was asked for, and record how each link is switched off."""
        builder = self._builder
        switched: dict[Reading, Reading] = {}
        for reading in self._undefined:  # it grows, as gates ask for those of their undercuts
            link = reading.link
            premises = link.premises if reading.kind != "evidence" else ()
            needed = [self._usable(reading, builder.events[key]) for key in premises]
            blockers = []
            for undercut in reading.switchers:
                switched.setdefault(undercut, reading)
                blockers.append((self.gate(undercut), undercut.parameter(builder, "strength", undercut.strength)))
            holds = None
            if link.keys.holds is not None or reading.number_id("holds") in builder.overrides:
                holds = reading.parameter(builder, "holds", link.keys.holds or 0.0)
            self._define(self._gates[reading], needed, blockers, self.switch(reading), holds)
        for link_id, reading in self._readings.items():
            last = reading
            while last.link.type == "undercut" and last in switched:  # each was asked for by an earlier gate
                last = switched[last]
            builder.switches[link_id] = Switch(reading.kind, last.conclusion, self._switches.get(reading))
            if link_id in self._without and reading not in self._switches:
                builder.note("no-change", f"'{link_id}' has no weight of its own to switch off.", reading.link.place)

    def _usable(self, reading: Reading, premise: Event) -> Event:
        return self._earned.get(premise, premise) if self._earned and _needs_earning(reading) else premise

    def _add_argument(self, last_step: Reading, argument: Event) -> None:
        """An argument is true while its last step is on."""
        if last_step.kind == "evidence":
            premise = self._builder.events[last_step.link.premises[0]]
            self._define(argument[0], [premise, (self.gate(last_step), 0)], [])
        else:
            self._gates[last_step] = argument[0]
            self._undefined.append(last_step)

    def _add_earning(self, arcs: list[Arc], observed: Collection[int]) -> None:
        """A step's conclusion serves as a reason only while some reason for it is on."""
        builder = self._builder
        events, statements = builder.events, builder.map.statements
        exempt = {
            events[key][0]
            for key, statement in statements.items()
            if statement.origins.keys() & {"prior", "table"} or f"{statement.name}.prior" in builder.overrides
        }
        for arc in arcs:
            if arc.reading.kind in ("evidence", "cause"):
                exempt.update(variable for variable, _ in (*arc.premises, arc.event))
        users = [arc.reading for arc in arcs] + self._undefined
        used = {events[key] for reading in users if _needs_earning(reading) for key in reading.link.premises}
        concluded = {events[link.target]: link.target for link in builder.map.links.values() if link.argument}
        supports: dict[Event, list[Event]] = {each: [] for each in concluded if each in used and each[0] not in exempt}
        for arc in arcs:
            if arc.reading.kind == "reason" and arc.favors in supports:
                supports[arc.favors].append((self.gate(arc.reading), 1))
        for conclusion, all_off in supports.items():
            variable, about = conclusion[0], concluded[conclusion]
            if variable not in builder.earning:
                builder.earning[variable] = builder.parameter(float(variable not in observed))
            name = builder.name(about)
            unearned, _ = self.conjunction(about, f"No reason for {name} is on", all_off, builder.earning[variable])
            self._earned[conclusion] = self.conjunction(
                about, f"{name} is true and earned", [conclusion, (unearned, 1)]
            )

    def _define(
        self,
        variable: int,
        needed: Sequence[Event],
        blockers: Sequence[tuple[int, int]],
        switch: int | None = None,
        holds: int | None = None,
    ) -> None:
        """Give a gate its table, or a chain of them if it has many inputs."""
        builder, one = self._builder, self._builder.constant(1.0)
        inputs = [*((event, None) for event in dict.fromkeys(needed)), *(((v, 0), p) for v, p in blockers)]
        so_far: list[Event] = []
        for start in range(0, max(len(inputs), 1), MAX_INPUTS):
            some = inputs[start : start + MAX_INPUTS]
            is_last = start + MAX_INPUTS >= len(inputs)
            result = variable if is_last else builder.helper(builder.about[variable], "All conditions so far are met")
            conditions = so_far + [event for event, strength in some if strength is None]
            strengths = [strength for _, strength in some if strength is not None]
            own = [one if each is None or not is_last else each for each in (switch, holds)]
            scope = [each for each, _ in so_far + [event for event, _ in some]]
            formula = Gate(tuple(map(builder.input, conditions)), len(strengths))
            builder.factor(formula, [*scope, result], own + strengths)
            so_far = [(result, 0)]


def _needs_earning(reading: Reading) -> bool:
    """Strict relations need only the truth of their premise, and so does what switches links off."""
    return reading.kind == "reason" and (reading.link.argument is not None or not reading.link.strict)
