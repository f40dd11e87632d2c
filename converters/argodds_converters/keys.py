"""Our keys among whatever else a file's data holds: which they are, what they say, and what nearly was one."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from argodds_schemas.keys import RESERVED_KEYS, RESERVED_ROLES, ROLES, Keys, LinkKeys, Settings, StatementKeys
from argodds_schemas.maps import Origin
from argodds_schemas.numbers import NumberError
from argodds_schemas.problems import MeaningError, Note, Place, listing, suggestion

STATEMENT_KEYS = frozenset(StatementKeys.model_fields)
LINK_KEYS = frozenset(field.alias or name for name, field in LinkKeys.model_fields.items())
OUR_KEYS = STATEMENT_KEYS | LINK_KEYS | RESERVED_KEYS | {"credence", "inference", "source"}

_FIELDS = {"as": "reading"}
_SYNONYMS = {"credence": "prior"}
_MEANT = {
    "argodds": "to write the keys directly in the block",
    "belief": "'prior' (a belief is a result)",
    "confidence": "'prior' or 'holds'",
    "probability": "'prior'",
    "prob": "'prior'",
    "posterior": "'prior' (a posterior is a result)",
    "bayes_factor": "'strength' or 'likelihood' (a Bayes factor is a result)",
    "weight": "'strength'",
}
_NOT_FIELDS = ("tags", "schemes")  # the settings whose keys are the author's own names

_Model = TypeVar("_Model", bound=BaseModel)


class Entry(NamedTuple):
    """A key and its value, as plain strings, lists and dicts."""

    key: str
    value: Any
    place: Place | None


class Stated(NamedTuple):
    value: Any
    origin: Origin


StatedKeys = dict[str, Stated]


def is_relevant(key: str) -> bool:
    """Whether `read_keys` has anything to say about a key."""
    return key.lower() in OUR_KEYS or _near_miss(key) is not None


def read_keys(entries: Iterable[Entry], notes: list[Note]) -> StatedKeys:
    """Our keys among the entries of one line, checked and in lower case."""
    ours: dict[str, Entry] = {}
    source = None
    for entry in entries:
        key = entry.key.lower()
        if key in RESERVED_KEYS:
            raise MeaningError(f"'{key}' is not supported in this version", entry.place, "Remove the key.")
        if key == "source":
            source = entry.value if isinstance(entry.value, str) else None
        elif key in ours:
            raise MeaningError(f"'{key}' is given twice", entry.place, "Keep one of the two.")
        elif key in OUR_KEYS:
            if _belongs_to_us(key, entry, notes):
                ours[key] = entry
        elif meant := _near_miss(entry.key):
            message = f"'{entry.key}' is not an argodds key and has no effect. Did you mean {meant}?"
            notes.append(Note("near-miss", message, entry.place))
    if not ours:
        return {}
    for key, entry in ours.items():
        if entry.value is None and key != "observed":
            raise MeaningError(f"'{key}' has no value", entry.place, f"Write '{key}: ' and a value, or remove the key.")
    checked = _validated(Keys, {key: entry.value for key, entry in ours.items()}, {k: e.place for k, e in ours.items()})
    stated: StatedKeys = {}
    for key, entry in ours.items():
        value = getattr(checked, _FIELDS.get(key, key))
        merge_keys(stated, {_SYNONYMS.get(key, key): Stated(value, Origin(entry.place, source))})
    return stated


def merge_keys(known: StatedKeys, more: Mapping[str, Stated]) -> None:
    """Add the keys of another line that speaks of the same thing."""
    for key, stated in more.items():
        first = known.setdefault(key, stated)
        if first.value != stated.value and not _same_words(first.value, stated.value):
            where = [f"line {place.line}" for place in (first.origin.place, stated.origin.place) if place]
            message = f"'{key}' has two different values" + (f", on {' and '.join(where)}" if where else "")
            raise MeaningError(message, stated.origin.place, "Keep one of the two.", [first.origin.place])


def typed_keys(model: type[_Model], stated: StatedKeys) -> tuple[_Model, dict[str, Origin]]:
    """Keys that `read_keys` has checked, as a model and the origin of each."""
    values = tuple((_FIELDS.get(key, key), each.value) for key, each in stated.items())
    keys: _Model = _construct(model, values)  # type: ignore[assignment]
    return keys, {key: each.origin for key, each in stated.items()}


def read_settings(settings: object, places: Mapping[str, Place | None]) -> Settings:
    """The map-wide settings. `places` has the place of each key by its dotted path, and of the whole under ''."""
    checked = _validated(Settings, _lowercase_keys(settings or {}), places)
    for name, defaults in checked.defaults.schemes.items():
        for key in (key for key in ("prior", "premise") if getattr(defaults, key) is not None):
            place = places.get(f"defaults.schemes.{name}.{key}".lower(), places.get(""))
            raise MeaningError(
                f"'{key}' has no effect under a scheme", place, "Put it under a tag, or for the whole map."
            )
    return checked


@lru_cache(maxsize=1024)
def _construct(model: type[BaseModel], values: tuple[tuple[str, Any], ...]) -> BaseModel:
    return model.model_construct(**dict(values))


def _same_words(first: object, second: object) -> bool:
    return isinstance(first, str) and isinstance(second, str) and first.casefold() == second.casefold()


def _belongs_to_us(key: str, entry: Entry, notes: list[Note]) -> bool:
    """Other tools use `role` and `inference` too, for words that mean nothing here."""
    word = entry.value.strip(" ,").lower() if isinstance(entry.value, str) else ""
    if key == "inference":
        return word[:1].isdigit() or word[:1] in (".", "-")
    if key == "role" and word in RESERVED_ROLES:
        fix = "Remove the role, and write 'observed: true' if the statement is known."
        raise MeaningError(f"the role '{word}' is not supported in this version", entry.place, fix)
    if key == "role" and word not in ROLES:
        message = f"the role '{entry.value}' means nothing to argodds. Its roles are {listing(sorted(ROLES))}."
        notes.append(Note("unknown-role", message, entry.place))
        return False
    return True


@lru_cache(maxsize=1024)
def _near_miss(key: str) -> str | None:
    word = key.lower()
    if word in _MEANT:
        return _MEANT[word]
    close = get_close_matches(word, OUR_KEYS - {"source", "inference"}, n=1, cutoff=0.8)
    return f"'{close[0]}'" if close and word not in OUR_KEYS else None


def _lowercase_keys(value: object, keep: bool = False) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        (key if keep else key.lower()): _lowercase_keys(item, not keep and key.lower() in _NOT_FIELDS)
        for key, item in value.items()
    }


def _validated(model: type[_Model], values: object, places: Mapping[str, Place | None]) -> _Model:
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        error = failure.errors()[0]
    path = [part for part in error["loc"] if isinstance(part, str)]
    name = ".".join(path)
    place = places.get(name.lower(), places.get(""))
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, NumberError):
        raise MeaningError(f"{name}: {cause}", place, cause.fix)
    if error["type"] == "extra_forbidden":
        known = ["defaults", "prior", "premise", "strength", "inference", "as", "rephrase", "tags", "schemes"]
        others = [each for each in known if each != path[-1]]
        fix = suggestion(path[-1], others, f"Settings go under 'defaults:', and are {listing(known[1:])}.")
        raise MeaningError(f"there is no setting '{name}' in this version", place, fix)
    expected = _EXPECTED.get(path[-1] if path else "", "keys and their values, as in 'defaults: {prior: 0.3}'")
    raise MeaningError(f"'{name or 'argodds'}' cannot have this value", place, f"Write {expected}.")


_EXPECTED = {
    "as": "reason, evidence or cause",
    "thesis": "true or false",
    "states": "a list of names, such as [low, high]",
    "given": "a list of titles, such as [Rain, Sprinkler]",
    "table": "a list of rows, such as [[0.9, 0.1], [0.2, 0.8]]",
}
