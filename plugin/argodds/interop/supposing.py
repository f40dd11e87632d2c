"""What was supposed of a map, under the keys and ids that things have once it is written as Argdown."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from argodds_schemas.changes import Changes
from argodds_schemas.maps import Link, Map
from argodds_schemas.problems import MeaningError

_NUMBER_ID = re.compile(r"(?s)(.*?)(\.(?:likelihood|chance)\.if_\w+|\.\w+)")
_FOR_THE_CONTRADICTORY = {".likelihood.if_true": ".likelihood.if_false", ".likelihood.if_false": ".likelihood.if_true"}


def in_new_terms(supposed: Changes, old: Map, said: Map, new: Map, keys: Mapping[str, str]) -> Changes:
    """`said` is the `old` map restated, and `new` is that one composed with these `keys` and read again."""
    by_ends = {_ends(new, link, str): link for link in new.links.values()}
    twins = {link.id: by_ends.get(_ends(said, link, keys.__getitem__), link) for link in said.links.values()}

    def key(name: str) -> str:
        return keys[old.find(name).key]

    def number_ids(number_id: str) -> Iterator[str]:
        match = _NUMBER_ID.fullmatch(number_id)
        owner, number = match.groups() if match else (number_id, "")
        links = [link for link in old.links.values() if owner in (link.id, link.owner)]
        if number.lower() == ".prior" or not links:
            with suppress(MeaningError):
                number_id = new.statements[key(owner)].name + number
            yield number_id
            return
        for link in (link for link in links if link.id in twins):
            twin, is_turned = twins[link.id], twins[link.id].type != link.type
            new_owner = twin.owner if owner == link.owner and number.split(".")[1] in twin.origins else twin.id
            yield new_owner + (_FOR_THE_CONTRADICTORY.get(number, number) if is_turned else number)

    return Changes(
        thesis=supposed.thesis and key(supposed.thesis),
        observe={key(name): state for name, state in supposed.observe.items()},
        retract=tuple(map(key, supposed.retract)),
        set={new_id: value for number_id, value in supposed.set.items() for new_id in number_ids(number_id)},
        without=tuple(twins[link_id].id for link_id in supposed.without if link_id in twins),
    )


def _ends(of: Map, link: Link, spelled: Callable[[str], str]) -> tuple[object, ...]:
    target = _ends(of, of.links[link.target], spelled) if link.at_link else spelled(link.target)
    return link.type, link.argument and spelled(link.argument), frozenset(map(spelled, link.premises)), target
