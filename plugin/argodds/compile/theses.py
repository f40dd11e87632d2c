"""The connected parts of a map, and the thesis of each."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from argodds.compile.readings import conclusion_of
from argodds_schemas.graphs import distances, strong_components
from argodds_schemas.maps import Map
from argodds_schemas.network import Event
from argodds_schemas.problems import Note, listing


class Theses(NamedTuple):
    keys: list[str]  # by part
    part_of: dict[int, int]  # by variable
    notes: list[Note]


def arrows(argument_map: Map) -> Iterator[tuple[str, str]]:
    """From each statement to each that it bears on directly."""
    for link in argument_map.links.values():
        targets: tuple[str, ...] = (conclusion_of(argument_map, link),)
        if structure := argument_map.structures.get(targets[0]):
            last_step = argument_map.links[structure.steps[-1]]
            targets = structure.premises if link.type == "support" else (last_step.target,)
        if link.type != "contradiction":
            yield from ((premise, target) for premise in link.premises for target in targets)
    for key, parents in argument_map.table_parents().items():
        yield from ((parent, key) for parent in parents)


def find_theses(argument_map: Map, events: Mapping[str, Event], asked: str | None = None) -> Theses:
    above: dict[int, list[int]] = {}
    neighbors: dict[int, list[int]] = {}

    def connect(first: str, second: str) -> tuple[int, int]:
        one, other = events[first][0], events[second][0]
        neighbors.setdefault(one, []).append(other)
        neighbors.setdefault(other, []).append(one)
        return one, other

    for premise, target in arrows(argument_map):
        lower, upper = connect(premise, target)
        if lower != upper:
            above.setdefault(lower, []).append(upper)
    for key, structure in argument_map.structures.items():
        for member in (*structure.premises, *(argument_map.links[step].target for step in structure.steps)):
            connect(key, member)

    theses = Theses([], {}, [])
    parts: list[list[str]] = []
    for key in argument_map.statements:
        variable = events[key][0]
        if variable not in theses.part_of:
            for connected in distances(neighbors, [variable]) if variable in neighbors else (variable,):
                theses.part_of[connected] = len(parts)
            parts.append([])
        parts[theses.part_of[variable]].append(key)
    asked = argument_map.find(asked).key if asked is not None else None
    for part in parts:
        if len(part) == 1:
            theses.keys.append(part[0])
            continue
        chosen = [key for key in part if key == asked] or [k for k in part if argument_map.statements[k].keys.thesis]
        if not chosen:
            chosen = _tops([key for key in part if key not in argument_map.structures], events, above)
            if len(chosen) > 1:
                names = listing(argument_map.statements[key].name for key in chosen)
                message = f"{names} could each be the thesis. The first is taken. To choose, write {{thesis: true}}."
                theses.notes.append(Note("tied-thesis", message, argument_map.statements[chosen[0]].place))
        theses.keys.append(chosen[0])
    return theses


def _tops(part: list[str], events: Mapping[str, Event], above: Mapping[int, list[int]]) -> list[str]:
    """The top statements that have the most statements beneath them. Of contradictories, the first stands for both."""
    first_of = {events[key][0]: key for key in reversed(part)}
    candidates = [key for key in part if events[key][0] not in above and first_of[events[key][0]] == key]
    if len(candidates) == 1:
        return candidates
    candidates = candidates or [key for key in part if first_of[events[key][0]] == key]
    # Each variable gets the set of candidates that it is beneath, as the bits of an integer.
    reaches = {events[key][0]: 1 << bit for bit, key in enumerate(candidates)}
    for circle in strong_components(above, first_of):
        bits = 0
        for variable in circle:
            for other in (variable, *above.get(variable, ())):
                bits |= reaches.get(other, 0)
        reaches.update(dict.fromkeys(circle, bits))
    beneath = [0] * len(candidates)
    for bits, count in Counter(reaches[variable] for variable in first_of).items():
        while bits:
            beneath[bits.bit_length() - 1] += count
            bits ^= 1 << (bits.bit_length() - 1)
    most = max(beneath)
    return [key for key, count in zip(candidates, beneath, strict=True) if count == most]
