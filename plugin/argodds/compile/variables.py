"""A variable for each statement. Contradictories share one, and so do statements that entail each other."""

import math
from collections.abc import Iterator, Mapping

from argodds.compile.builder import Builder
from argodds.compile.readings import Reading
from argodds_schemas.graphs import strong_components
from argodds_schemas.maps import Link, Statement
from argodds_schemas.problems import MeaningError, listing


def add_variables(builder: Builder, readings: Mapping[str, Reading]) -> None:
    statements = builder.map.statements
    ties: dict[str, list[tuple[str, Link]]] = {}
    for link in [*_equivalences(builder, readings), *(r.link for r in readings.values() if r.kind == "contradiction")]:
        for one, other in ((link.premises[0], link.target), (link.target, link.premises[0])):
            if len(statements[one].states) != 2:
                message = f"'{builder.name(one)}' has more than two states, so it has no contradictory"
                raise MeaningError(message, link.place, "Write - in place of ><.")
            ties.setdefault(one, []).append((other, link))

    events = builder.events
    for key, statement in statements.items():
        if key in events:
            continue
        events[key] = builder.variable(key, _size(statement) if "states" in statement.origins else 2), 0
        group = [key] if key in ties else []
        for member in group:
            variable, state = events[member]
            for other, link in ties[member]:
                event = variable, state ^ (link.type == "contradiction")
                if other not in events:
                    group.append(other)
                if events.setdefault(other, event) != event:
                    names = listing(map(builder.name, group))
                    message = f"the contradictions among {names} make '{builder.name(other)}' its own negation"
                    raise MeaningError(message, link.place, "Change one >< to an attack: -.")


def _size(statement: Statement) -> int:
    states = statement.keys.states or ()
    if len(states) < 2 or len(set(states)) < len(states):
        message = "a statement needs two or more states, each with a name of its own"
        raise MeaningError(message, statement.place_of("states"), "Write, for instance, states: [low, high].")
    return len(states)


def _equivalences(builder: Builder, readings: Mapping[str, Reading]) -> Iterator[Link]:
    """The entailments that stand in a circle, each of which holds alone and without fail."""
    statements = builder.map.statements
    entailments = [
        link
        for reading in readings.values()
        if reading.strength == math.inf and reading.kind == "reason" and not reading.switchers
        if (link := reading.link).type == "support" and len(link.premises) == 1
        if link.target not in builder.map.structures and link.keys.holds in (None, 1)
        if len(statements[link.target].states) == len(statements[link.premises[0]].states) == 2
    ]
    entailed: dict[str, list[str]] = {}
    for link in entailments:
        entailed.setdefault(link.premises[0], []).append(link.target)
    circles = [circle for circle in strong_components(entailed, entailed) if len(circle) > 1]
    circle_of = {key: index for index, circle in enumerate(circles) for key in circle}
    for circle in circles:
        message = f"{listing(map(builder.name, circle))} entail each other, so they count as one statement."
        builder.note("equivalent", message, statements[circle[0]].place)
    return (link for link in entailments if circle_of.get(link.premises[0], -1) == circle_of.get(link.target, -2))
