"""What kind of link each relation is, and how strong, once its keys and the defaults are taken together."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from argodds.compile.builder import Builder
from argodds_schemas.graphs import strong_components
from argodds_schemas.keys import Defaults, MapDefaults, label
from argodds_schemas.maps import Link, Map
from argodds_schemas.network import NumberKind
from argodds_schemas.numbers import STRENGTHS
from argodds_schemas.problems import MeaningError, listing
from argodds_schemas.results import LinkKind

_DEDUCTIVE = re.compile(
    "dedu[ck]t|ponens|tollens|reductio|barbara|kettenschluss|instantiation|spezialisierung|[ck]ontraposition"
)
_INDUCTIVE_SYLLOGISM = re.compile("statisti|pra[ck]ti")
_KIND_OF_KEY: dict[str, LinkKind] = {
    "strength": "reason",
    "likelihood": "evidence",
    "reliability": "evidence",
    "power": "cause",
    "chance": "cause",
}
_READINGS_OF_KEY = {
    "likelihood": ("evidence", "cause"),
    "reliability": ("evidence", "cause"),
    "power": ("cause",),
    "chance": ("cause",),
}


@dataclass(eq=False, slots=True)
class Reading:
    link: Link
    kind: LinkKind
    sign: int
    conclusion: str
    key: str = "strength"  # the key that gives its numbers
    strength: float = math.inf
    is_backward: bool = False  # a cause whose numbers are likelihoods
    switchers: list["Reading"] = field(default_factory=list)  # the undercuts that can switch it off

    def number_id(self, key: str, part: str = "") -> str:
        return f"{self.link.owner if key in self.link.origins else self.link.id}.{key}{part}"

    def parameter(self, builder: Builder, key: str, value: float, part: str = "") -> int:
        kind: NumberKind = "strength" if key == "strength" else "probability"
        return builder.number(self.number_id(key, part), kind, value, self.conclusion, self.link.origins.get(key))


def conclusion_of(argument_map: Map, link: Link) -> str:
    """The statement that a link is aimed at, or that the link it is aimed at concludes."""
    while link.at_link:
        link = argument_map.links[link.target]
    return link.target


def default_for(defaults: MapDefaults, key: str, tags: tuple[str, ...], schemes: tuple[str, ...] = ()) -> Any:
    """The author's default for a key: by scheme, else by tag, else for the whole map. None if there is none."""
    for refined, names in ((defaults.schemes, schemes), (defaults.tags, tags)) if tags or schemes else ():
        if refined and (value := _refinement(refined, names, key)) is not None:
            return value
    return getattr(defaults, key)


def _refinement(refined: Mapping[str, Defaults], names: tuple[str, ...], key: str) -> Any:
    values = (
        getattr(each, key) for name in names for written, each in refined.items() if label(written) == label(name)
    )
    return next((value for value in values if value is not None), None)


def is_deductive(rule: str) -> bool:
    name = rule.lower()
    return bool(_DEDUCTIVE.search(name)) or ("syllogis" in name and not _INDUCTIVE_SYLLOGISM.search(name))


def read_links(builder: Builder) -> dict[str, Reading]:
    readings = {link_id: _read(builder, link) for link_id, link in builder.map.links.items()}
    undercuts = [reading for reading in readings.values() if reading.kind == "undercut"]
    outgoing: dict[str, list[Reading]] = {}
    for reading in readings.values() if undercuts else ():
        for premise in reading.link.premises if reading.kind not in ("contradiction", "table") else ():
            outgoing.setdefault(premise, []).append(reading)
    for undercut in undercuts:
        link = undercut.link
        if link.at_link:
            targets = [readings[link.target]]
        elif link.target in builder.map.structures:
            targets = [readings[builder.map.structures[link.target].steps[-1]]]
        else:
            targets = [each for each in outgoing.get(link.target, ()) if each is not undercut]
        for target in targets:
            target.switchers.append(undercut)
        if not targets:
            problem = f"'{builder.name(link.target)}' has no outgoing link for this undercut to switch off"
            _refuse_keys(link, problem, "To doubt the statement itself, attack it with -.")
            builder.note("no-weight", f"{problem}.", link.place)
    _break_circles_of_undercuts(builder, undercuts)
    return readings


def _break_circles_of_undercuts(builder: Builder, undercuts: list[Reading]) -> None:
    """If undercuts could switch each other off, nothing would say which prevails. So all stay on."""
    for circle in strong_components({each: each.switchers for each in undercuts}, undercuts):
        members = set(circle)
        for undercut in circle:
            undercut.switchers = [each for each in undercut.switchers if each not in members]
        if len(circle) > 1:
            message = f"{listing(each.link.id for each in circle)} form a circle, so none of them switches another off."
            builder.note("undercut-circle", message, circle[0].link.place)


def _read(builder: Builder, link: Link) -> Reading:
    argument_map, keys = builder.map, link.keys
    conclusion = conclusion_of(argument_map, link) if link.at_link else link.target
    reading = Reading(link, "reason", 1 if link.type == "support" else -1, conclusion)
    if link.type == "contradiction":
        _refuse_keys(link, "a contradiction is all or nothing", "For an attack by degrees, write - in place of ><.")
        reading.kind = "contradiction"
        return reading
    given = builder.given.get(link.target)
    if given and link.premises[0] in given and link.type != "undercut" and link.argument is None:
        if link.origins:
            _refuse_keys(link, "the table gives this link its numbers", "Change the table, or take it out of 'given'.")
        reading.kind = "table"
        return reading

    if link.type == "undercut" or link.at_link or link.target in argument_map.structures:
        for key in link.origins.keys() - {"strength", "holds"}:
            message = f"'{key}' has no effect on a link that is aimed at an inference or a whole argument"
            raise MeaningError(message, link.place_of(key), "Write 'strength' or 'holds', or aim at a statement.")
        reading.kind = "reason" if link.type == "support" else "undercut"
    elif link.origins:
        _read_keys(reading)
    elif link.strict and link.type == "attack" and not _is_changed(builder, link):
        reading.kind = "constraint"
        return reading
    defaults = argument_map.settings.defaults
    if default_for(defaults, "reading", link.tags, link.schemes) == "evidence" and reading.kind == "reason":
        is_relation = link.argument is None and link.target not in argument_map.structures and len(link.premises) == 1
        if is_relation and not link.strict and keys.reading is None:
            reading.kind = "evidence"
    if keys.otherwise is not None and reading.kind != "evidence":
        fix = "Only evidence has a chance while it is off. Remove the key, or give the link a 'likelihood'."
        raise MeaningError("'otherwise' has no effect here", link.place_of("otherwise"), fix)
    if reading.key == "strength":
        reading.strength = keys.strength or _default_strength(defaults, link)
        if builder.overrides:
            reading.strength = builder.chosen(reading.number_id("strength"), "strength", reading.strength)
    return reading


def _is_changed(builder: Builder, link: Link) -> bool:
    return any(f"{link.id}.{key}" in builder.overrides for key in ("strength", "holds"))


def _default_strength(defaults: MapDefaults, link: Link) -> float:
    if link.type == "undercut" or link.strict:
        return math.inf
    if link.schemes and defaults.schemes:  # the author knows a scheme better than we do
        keys = ("inference", "strength") if link.argument else ("strength", "inference")
        if stated := next(filter(None, (_refinement(defaults.schemes, link.schemes, key) for key in keys)), None):
            return float(stated)
    if link.schemes and any(map(is_deductive, link.schemes)):
        return math.inf
    if link.argument is None:
        return default_for(defaults, "strength", link.tags, link.schemes) or STRENGTHS["moderate"]
    return default_for(defaults, "inference", link.tags, link.schemes) or STRENGTHS["very strong"]


def _read_keys(reading: Reading) -> None:
    link = reading.link
    if len(link.origins) == 1 and "strength" in link.origins:
        return
    stated = [key for key in link.origins if key in _KIND_OF_KEY]
    if len(stated) > 1:
        message = f"a link has one kind, so '{stated[0]}' and '{stated[1]}' cannot both have an effect"
        raise MeaningError(message, link.place_of(stated[1]), "Keep one of the two.", [link.place_of(stated[0])])
    key = reading.key = stated[0] if stated else "strength"
    reading.kind = _KIND_OF_KEY[key]
    if as_written := link.keys.reading:
        if key != "strength" and as_written not in _READINGS_OF_KEY[key]:
            message = f"a link with '{key}' cannot be read as {as_written}"
            raise MeaningError(message, link.place_of("as"), f"Remove 'as', or write 'strength' in place of '{key}'.")
        reading.is_backward = reading.kind == "evidence" and as_written == "cause"
        if reading.is_backward or as_written == "evidence":
            reading.kind = as_written
    if (reading.kind == "evidence" or reading.is_backward) and len(link.premises) != 1:
        message = "a likelihood is the chance of one premise, but this step has several"
        raise MeaningError(message, link.place_of(key), "Write 'strength' or 'chance'.")
    if key in ("likelihood", "chance", "reliability"):
        value = getattr(link.keys, key)
        first, second = (value, 1 - value) if key == "reliability" else value[:: reading.sign]
        if first < second:
            effect = "support lowers" if reading.sign > 0 else "attack raises"
            remedy = "Write a reliability of at least 0.5" if key == "reliability" else "Swap the two numbers"
            fix = f"{remedy}, or change the relation to {'-' if reading.sign > 0 else '+'}."
            raise MeaningError(f"with this {key}, the {effect} its conclusion", link.place_of(key), fix)


def _refuse_keys(link: Link, problem: str, fix: str) -> None:
    for key in link.origins if link.owner == link.id else ():
        raise MeaningError(f"'{key}' has no effect: {problem}", link.place_of(key), fix)
