"""The rows that set a default: for the whole map, for a tag or for a scheme."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from argodds.compile.priors import PRIOR_OF_A_GRANTED_PREMISE
from argodds.compile.readings import is_deductive
from argodds_schemas.keys import Defaults, Settings, label
from argodds_schemas.maps import Map
from argodds_schemas.numbers import STRENGTHS

_ID = re.compile(r"defaults(?:\.(tag|scheme)s?\.#?(.+))?", re.IGNORECASE)
_BUILT_IN = {
    "prior": 0.5,
    "premise": PRIOR_OF_A_GRANTED_PREMISE,
    "strength": STRENGTHS["moderate"],
    "inference": STRENGTHS["very strong"],
    "rephrase": 1.0,
}


class Default(NamedTuple):
    key: str
    group: str = ""  # tags or schemes
    name: str = ""

    @property
    def id(self) -> str:
        return ".".join(filter(None, ["defaults", self.group, self.name, self.key]))

    @property
    def spelling(self) -> str:
        """Its id without spacing and letter case, which files vary freely in the name of a scheme."""
        return label(self.id)

    @property
    def stand_in(self) -> "Default":
        """A scheme's strength and its inference each serve where the other is missing."""
        other = {"strength": "inference", "inference": "strength"}.get(self.key)
        return self._replace(key=other) if other and self.group == "schemes" else self

    def stated(self, settings: Settings) -> float | None:
        refined = getattr(settings.defaults, self.group) if self.group else {}
        own = refined.get(self.name_in(refined)) if self.group else settings.defaults
        return getattr(own, self.key, None)

    def value(self, settings: Settings) -> float:
        is_certain = self.group == "schemes" and is_deductive(self.name)
        general = STRENGTHS["absolute"] if is_certain else Default(self.key).stated(settings)
        values = self.stated(settings), self.stand_in.stated(settings), general, _BUILT_IN[self.key]
        return next(each for each in values if each is not None)

    def name_in(self, refined: Mapping[str, Defaults]) -> str:
        """Its name as the settings spell it already, if they do."""
        return next((each for each in refined if label(each) == label(self.name)), self.name)


def named_default(owner: str, key: str) -> Default | None:
    match = _ID.fullmatch(owner)
    if not match or key not in _BUILT_IN:
        return None
    return Default(key, f"{match[1].lower()}s", match[2]) if match[1] else Default(key)


def defaults_of(argument_map: Map) -> dict[str, list[Default]]:
    """The defaults that something on a map could take, by their spelling."""
    found = [Default("prior")]
    granted = {key for structure in argument_map.structures.values() for key in structure.premises}
    for statement in argument_map.statements.values():
        for key in ("prior", "premise")[: 1 + (statement.key in granted)]:
            found += [Default(key), *(Default(key, "tags", tag) for tag in statement.tags)]
    rephrases = getattr(argument_map.source, "rephrases", ())
    if rephrases or getattr(argument_map.source, "weightless", ()):
        found.append(Default("rephrase"))
    for link in (each for each in argument_map.links.values() if each.id not in rephrases):
        if link.type in ("support", "attack") and not link.strict:
            key = "inference" if link.argument else "strength"
            found += [Default(key, "schemes", scheme) for scheme in link.schemes]
            if not any(map(is_deductive, link.schemes)):
                found += [Default(key), *(Default(key, "tags", tag) for tag in link.tags)]
    by_spelling: dict[str, list[Default]] = {}
    for default in sorted(set(found), key=lambda each: (each.group, each.name, each.key)):
        by_spelling.setdefault(default.spelling, []).append(default)
    return by_spelling


def with_defaults(settings: Settings, values: Mapping[Default, float]) -> Settings:
    defaults = settings.defaults
    for default, value in values.items():
        update: dict[str, object] = {default.key: value}
        if default.group:
            refined = getattr(defaults, default.group)
            name = default.name_in(refined)
            own = refined.get(name) or Defaults.model_construct()
            update = {default.group: refined | {name: own.model_copy(update=update)}}
        defaults = defaults.model_copy(update=update)
    return settings.model_copy(update={"defaults": defaults})
