"""Each variable's prior: stated, set for this run, or a default."""

import math

from argodds.compile.builder import Builder
from argodds.compile.readings import default_for
from argodds_schemas.maps import Statement
from argodds_schemas.problems import MeaningError, Place

PRIOR_OF_A_GRANTED_PREMISE = 0.9


class Priors:
    def __init__(self, builder: Builder):
        self._builder = builder
        self._used: set[int] = set()
        self._stated: dict[int, Statement] = {}
        argument_map, events = builder.map, builder.events
        for key, statement in argument_map.statements.items():
            if statement.keys.prior is not None:
                self._check_agreement(self._stated.setdefault(events[key][0], statement), statement)
        for key, statement in argument_map.statements.items() if builder.overrides else ():
            if f"{statement.name}.prior" in builder.overrides:
                self._stated[events[key][0]] = statement
        self._contradicted = {variable for variable, state in events.values() if state}
        self._granted = {events[key][0] for each in argument_map.structures.values() for key in each.premises}
        for link in argument_map.links.values() if self._granted else ():
            if link.argument:
                self._granted.discard(events[link.target][0])
            elif link.type == "contradiction" or (link.strict and link.type == "attack"):
                self._granted -= {events[link.target][0], events[link.premises[0]][0]}

    def of(self, variable: int) -> tuple[int, int]:
        """The parameter of a variable's prior, and the state that it is the chance of."""
        builder = self._builder
        self._used.add(variable)
        statement = self._stated.get(variable) or builder.map.statements[builder.about[variable]]
        prior = self.default(variable) if statement.keys.prior is None else statement.keys.prior
        origin, lifts = statement.origins.get("prior"), builder.earning.get(variable)
        parameter = builder.number(f"{statement.name}.prior", "probability", prior, statement.key, origin, lifts)
        return parameter, builder.events[statement.key][1]

    def default(self, variable: int) -> float:
        builder = self._builder
        is_granted, size = variable in self._granted, builder.sizes[variable]
        tags = builder.map.statements[builder.about[variable]].tags
        prior: float | None = default_for(builder.map.settings.defaults, "premise" if is_granted else "prior", tags)
        if prior is None or size > 2 or variable in self._contradicted:  # rivals split evenly
            return PRIOR_OF_A_GRANTED_PREMISE if is_granted else 1 / size
        return prior

    def is_stated(self, variable: int) -> bool:
        return variable in self._stated

    def place(self, variable: int) -> Place | None:
        return self._stated[variable].place_of("prior")

    def refuse_unused(self) -> None:
        for variable, statement in self._stated.items():
            if variable in self._used or statement.keys.prior is None:
                continue
            if statement.key in self._builder.map.structures:
                why = "an argument with a structure is as likely as its last step"
                fix = "Give its premises a 'prior', or its inference a chance that it 'holds'."
            else:
                why = f"a pair or a table already gives the chance of '{statement.name}'"
                fix = "Remove the prior and change those numbers, or write 'strength' or 'power' in their place."
            raise MeaningError(f"'prior' has no effect: {why}", statement.place_of("prior"), fix)

    def _check_agreement(self, first: Statement, second: Statement) -> None:
        events = self._builder.events
        are_rivals = events[first.key] != events[second.key]
        one, other = first.keys.prior or 0.0, second.keys.prior or 0.0
        if not math.isclose(one, 1 - other if are_rivals else other, abs_tol=1e-9 * are_rivals):
            rule = "are contradictories, so their priors must add up to 1" if are_rivals else "must have the same prior"
            message = f"'{first.name}' and '{second.name}' {rule}"
            raise MeaningError(message, second.place_of("prior"), "Keep one of the two.", [first.place_of("prior")])
