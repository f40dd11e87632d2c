"""A map whose numbers are no longer those of the file that it came from."""

from dataclasses import dataclass, field

from argodds_schemas.maps import Map


@dataclass(frozen=True, repr=False)
class RevisedMap(Map):
    """Writing it to its own format has to put the new numbers into the source."""

    original: Map = field(kw_only=True, compare=False)  # as it was read


def revision_of(original: Map, changed: Map) -> RevisedMap:
    first = original.original if isinstance(original, RevisedMap) else original
    parts = changed.statements, changed.links, changed.structures, changed.settings, changed.notes, changed.source
    return RevisedMap(*parts, original=first)
