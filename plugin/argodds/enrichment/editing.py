"""Values into a Map. Each function returns the changed map, and leaves its source as it was."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from argodds.enrichment.pooling import Value, complement
from argodds.enrichment.subjects import Subject
from argodds_schemas.maps import Link, Map, Origin, Statement
from argodds_schemas.network import Event
from argodds_schemas.problems import MeaningError
from argodds_schemas.tables import ROUNDING, Table

PAIRS = ("likelihood", "chance")
HALVES = (".if_true", ".if_false")

_Keyed = TypeVar("_Keyed", Statement, Link)


def link_value(link: Link, key: str) -> float | None:
    """What a link states for a key, or for half of a pair."""
    name, _, half = key.partition(".")
    value: Any = getattr(link.keys, name)
    return value[half == "if_false"] if half and value else value  # type: ignore[no-any-return]


def with_link_values(argument_map: Map, values: Mapping[Subject, Mapping[str, Value]]) -> Map:
    """A link that gets a number of its own leaves the keys that it shared, and takes a copy of them along."""
    links = dict(argument_map.links)
    served = Counter(link.owner for link in links.values())
    for subject in sorted(values, key=lambda each: -len(each.links)):
        for link_id in subject.links:
            before = link = links[link_id]
            for name in dict.fromkeys(key.partition(".")[0] for key in values[subject]):
                keys = [name + half for half in HALVES] if name in PAIRS else [name]
                given = {key: values[subject][key] for key in keys if key in values[subject]}
                numbers = tuple(given[key].number if key in given else link_value(link, key) for key in keys)
                link = _with(link, name, numbers if name in PAIRS else numbers[0], _origin(list(given.values())))
            if link != before and len(subject.links) == 1 and served[link.owner] > 1:
                served[link.owner] -= 1
                link = link._replace(owner=link.id)
            links[link_id] = link
    return replace(argument_map, links=links)


def with_priors(argument_map: Map, values: Mapping[str, Value], events: Mapping[str, Event]) -> Map:
    """A contradictory or an equivalent that states its prior too is kept in step."""
    statements = dict(argument_map.statements)
    answered = {events[key][0]: key for key in values}
    for key, statement in statements.items():
        first = answered.get(events[key][0])
        if first is not None and (key == first or statement.keys.prior is not None):
            number, origin, _ = values[first]
            statements[key] = _with(
                statement, "prior", number if events[key] == events[first] else complement(number), origin
            )
    return replace(argument_map, statements=statements)


def with_entries(argument_map: Map, values: Mapping[str, Mapping[tuple[int, int], Value]]) -> Map:
    statements = dict(argument_map.statements)
    for key, entries in values.items():
        statement = statements[key]
        table = list(statement.keys.table or ())
        by_row: dict[int, dict[int, Value]] = {}
        for (row, state), value in entries.items():
            by_row.setdefault(row, {})[state] = value
        for row, given in by_row.items():
            table[row] = _row(statement, table[row], given)
        statements[key] = _with(statement, "table", Table(table), _origin(list(entries.values())))
    return replace(argument_map, statements=statements)


def _row(statement: Statement, old: list[float], given: Mapping[int, Value]) -> list[float]:
    """The entries that have no answer are scaled to fit."""
    total = sum(value.number for value in given.values())
    others = np.array([0.0 if state in given else each for state, each in enumerate(old)])
    is_full = len(given) == len(old)
    is_pooled = any(value.is_pooled for value in given.values())
    if not total * is_pooled and (total > 1 + ROUNDING or (is_full and total < 1 - ROUNDING)):
        places = [value.origin.place for value in given.values()]
        message = f"the answers for one row of the table of '{statement.name}' add up to {total:.6g}"
        raise MeaningError(message, places[0], "Make them add up to 1, or leave one empty.", places)
    if not others.any():
        others = np.array([float(state not in given) for state in range(len(old))])
    scale = total if total > 1 or is_full else 1.0
    rest = others * (complement(total / scale) / (others.sum() or 1))
    return [float(f"{given[i].number / scale if i in given else rest[i]:.15g}") for i in range(len(old))]


def _origin(values: list[Value]) -> Origin:
    sources = dict.fromkeys(value.origin.source for value in values if value.origin.source)
    return Origin(values[0].origin.place, "; ".join(sources) or None)


def _with(keyed: _Keyed, key: str, value: object, origin: Origin) -> _Keyed:
    """A number with no source of its own keeps that of the one it replaces."""
    old = keyed.origins.get(key)
    source = origin.source or (old.source if old else None)
    if old and getattr(keyed.keys, key) == value and source == old.source:
        return keyed
    origins = {**keyed.origins, key: Origin(origin.place, source)}
    return keyed._replace(keys=keyed.keys.model_copy(update={key: value}), origins=origins)
