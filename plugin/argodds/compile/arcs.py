"""Which links have weight. Nothing may count twice, and circular support must not create belief."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from argodds.compile.builder import Builder
from argodds.compile.readings import Reading
from argodds.compile.theses import arrows, find_theses
from argodds_schemas.graphs import distances, strong_components
from argodds_schemas.network import Event
from argodds_schemas.problems import MeaningError, listing


@dataclass(eq=False, slots=True)
class Arc:
    """A link's bearing on one statement. A support for a whole argument has one for each premise."""

    reading: Reading
    premises: tuple[Event, ...]
    conclusion: str
    event: Event  # of the conclusion
    share: float = 1.0  # of the link's log strength
    floor: float = 1.0  # the strength of a weaker duplicate that it stands for
    favors: Event = field(init=False)  # the state of a two-valued conclusion that it raises

    def __post_init__(self) -> None:
        self.favors = self.event if self.reading.sign > 0 else (self.event[0], 1 - self.event[1])


def weighted_arcs(builder: Builder, readings: Mapping[str, Reading]) -> list[Arc]:
    arcs = [arc for arc in _all_arcs(builder, readings) if arc.favors not in arc.premises or not _is_idle(builder, arc)]
    _refuse_causal_cycles(builder, arcs)
    arcs = _without_circles(builder, arcs)
    if len(builder.sizes) < len(builder.events) or any(arc.reading.kind != "reason" for arc in arcs):
        arcs = _without_duplicates(builder, arcs)
    return arcs


def _all_arcs(builder: Builder, readings: Mapping[str, Reading]) -> Iterable[Arc]:
    events, structures = builder.events, builder.map.structures
    links = builder.map.links.values() if structures else ()
    direct = {(link.premises, link.target) for link in links if link.type == "support" and link.argument is None}
    for reading in readings.values():
        if reading.kind in ("undercut", "contradiction", "table"):
            continue
        link = reading.link
        premises = tuple(map(events.__getitem__, link.premises))
        if link.target not in structures:
            yield Arc(reading, premises, link.target, events[link.target])
            continue
        numbered = structures[link.target].premises
        supported = [key for key in numbered if (link.premises, key) not in direct]
        yield from (Arc(reading, premises, key, events[key], 1 / len(numbered)) for key in supported)
        if not supported:
            _note(builder, reading, "it supports each premise of that argument directly")


def _is_idle(builder: Builder, arc: Arc) -> bool:
    """Whether a link that favors one of its own premises only says again that a statement is itself."""
    if arc.reading.sign < 0 and builder.sizes[arc.event[0]] > 2:
        return False
    link = arc.reading.link
    if arc.reading.sign < 0:
        _note(builder, arc.reading, "it attacks its own contradictory")
    elif arc.conclusion in link.premises or len(link.premises) > 1 or arc.reading.strength < math.inf:
        _note(builder, arc.reading, "a statement cannot support itself", arc)
    return True


def _refuse_causal_cycles(builder: Builder, arcs: list[Arc]) -> None:
    children: dict[int, list[int]] = {}
    for arc in arcs:
        if arc.reading.kind == "evidence":
            children.setdefault(arc.event[0], []).append(arc.premises[0][0])
        elif arc.reading.kind == "cause":
            for variable, _ in arc.premises:
                children.setdefault(variable, []).append(arc.event[0])
    for key, parents in builder.given.items():
        for parent in parents:
            children.setdefault(builder.events[parent][0], []).append(builder.events[key][0])
    # Every cycle has an arc that runs against the order of the file.
    for circle in strong_components(children, [parent for parent, each in children.items() if min(each) <= parent]):
        if len(circle) > 1 or circle[0] in children.get(circle[0], ()):
            import networkx

            cycle = networkx.find_cycle(networkx.DiGraph([(a, b) for a in circle for b in children[a]]), circle[0])
            keys = [builder.about[edge[0]] for edge in [*cycle, cycle[0]]]
            message = f"causes, evidence and tables form a cycle: {' -> '.join(map(builder.name, keys))}"
            fix = "Evidence runs from a conclusion to its sign, and a cause the other way. Give one link a 'strength'."
            raise MeaningError(message, builder.map.statements[keys[0]].place, fix)


def _without_circles(builder: Builder, arcs: list[Arc]) -> list[Arc]:
    circles = _circles(arcs)
    if not circles:
        return arcs

    def within(arc: Arc) -> list[Event]:
        """The premises by which a support belongs to a circle."""
        circle = circles.get(arc.favors) if arc.reading.kind != "constraint" else None
        return [premise for premise in arc.premises if circle and circles.get(premise) == circle]

    why = "it closes a circle of supports"
    arcs = _dropping(builder, arcs, lambda arc: arc.conclusion != arc.reading.link.target and bool(within(arc)), why)
    circles = _circles(arcs)

    below: dict[int, list[int]] = {}
    for premise, target in arrows(builder.map):
        below.setdefault(builder.events[target][0], []).append(builder.events[premise][0])
    theses = find_theses(builder.map, builder.events).keys
    to_thesis = distances(below, [builder.events[key][0] for key in theses])
    steps = {
        first: to_thesis if first[0] in to_thesis else distances(below, [first[0]]) for first in set(circles.values())
    }

    def leads_away(arc: Arc) -> bool:
        away = steps[circles[arc.favors]] if within(arc) else {}
        return any(away[arc.event[0]] >= away[variable] for variable, _ in within(arc))

    return _dropping(builder, arcs, leads_away, f"{why}, and leads no nearer to the thesis")


def _circles(arcs: list[Arc]) -> dict[Event, Event]:
    """For each statement in a circle of supports, the first statement of that circle."""
    supported: dict[Event, list[Event]] = {}
    turning_points = []  # every circle has an arc that runs against the order of the file
    for arc in arcs:
        favored = arc.favors  # to attack a statement is to support its contradictory
        for premise in arc.premises if arc.reading.kind != "constraint" else ():
            supported.setdefault(premise, []).append(favored)
            if premise < favored:
                turning_points.append(premise)
    circles: dict[Event, Event] = {}
    for circle in strong_components(supported, turning_points):
        if len(circle) > 1:
            circles.update(dict.fromkeys(circle, min(circle)))
    return circles


def _without_duplicates(builder: Builder, arcs: list[Arc]) -> list[Arc]:
    """Of links that say one thing through contradictories or equivalents, keep the strongest."""
    kept: dict[object, Arc] = {}
    dropped = set()
    for arc in arcs:
        reading = arc.reading
        if pair := _pair(arc):
            is_cause = reading.kind == "cause" and not reading.is_backward
            first = kept.setdefault((is_cause, tuple(sorted(v for v, _ in arc.premises)), arc.event[0]), arc)
            if not all(map(math.isclose, pair, _pair(first) or ())):
                message = f"this pair disagrees with that of '{first.reading.link.id}', though both say the same thing"
                fix = "Keep one of the two. For a contradictory, the numbers change places."
                raise MeaningError(message, reading.link.place, fix, [first.reading.link.place])
            weaker = arc
        elif reading.kind == "constraint":
            first = kept.setdefault(frozenset([*arc.premises, arc.event]), arc)
            weaker = arc
        else:
            same = reading.kind, frozenset(arc.premises), arc.favors
            first = kept.setdefault(same, arc)
            if first.conclusion == arc.conclusion and {*first.reading.link.premises} == {*reading.link.premises}:
                continue
            weaker, kept[same] = (arc, first) if _weight(arc) <= _weight(first) else (first, arc)
            if reading.kind == "reason" and first.reading.number_id("strength") != reading.number_id("strength"):
                kept[same].floor = max(kept[same].floor, math.exp(_weight(weaker) / kept[same].share))
        if first is not arc:
            dropped.add(weaker)
    return _dropping(builder, arcs, dropped.__contains__, "another link says the same, at least as strongly")


def _weight(arc: Arc) -> float:
    return (
        arc.reading.link.keys.power or 0 if arc.reading.key == "power" else arc.share * math.log(arc.reading.strength)
    )


def _pair(arc: Arc) -> tuple[float, float] | None:
    """An arc's pair, put in terms of the first state of both variables."""
    reading, keys = arc.reading, arc.reading.link.keys
    if reading.kind not in ("evidence", "cause") or reading.key == "power":
        return None
    reliability = 1 / (1 + 1 / reading.strength) if keys.reliability is None else keys.reliability
    a, b = keys.likelihood or keys.chance or (reliability, 1 - reliability)[:: reading.sign]
    outcome, condition = (arc.event, arc.premises[0]) if keys.chance else (arc.premises[0], arc.event)
    a, b = (b, a) if condition[1] else (a, b)
    return (1 - a, 1 - b) if outcome[1] else (a, b)


def _dropping(builder: Builder, arcs: list[Arc], is_dropped: Callable[[Arc], bool], why: str) -> list[Arc]:
    kept = []
    for arc in arcs:
        if is_dropped(arc):
            _note(builder, arc.reading, why, arc)
        else:
            kept.append(arc)
    return kept


def _note(builder: Builder, reading: Reading, why: str, arc: Arc | None = None) -> None:
    link = reading.link
    part = f" for {listing([builder.name(arc.conclusion)])}" if arc and arc.conclusion != link.target else ""
    builder.note("no-weight", f"the link '{link.id}' has no weight{part}: {why}.", link.place)
