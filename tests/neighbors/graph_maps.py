"""Seeded random maps with all that a graph of propositions and schemes can hold, and Argdown cannot say as it is."""

import random

from argodds_schemas.keys import LinkKeys, Settings, StatementKeys
from argodds_schemas.maps import Link, Map, Origin, Statement

TEXTS = ["plain", "", "a [b]: <c> {d: 1} #e // f", "+ (1) *x* _y_ \\", "two\nlines", "é😀 .v. @[A]", "<!-- ===", "1"]
DEFAULTS = [
    {},
    {},
    {"prior": 0.3, "strength": 5},
    {"premise": 0.8, "inference": 7, "schemes": {"Sign": {"strength": 2}}},
    {"as": "evidence"},
]


def keyed(model, **keys):
    return model.model_validate(keys), dict.fromkeys(keys, Origin(None))


def statement(key, text="", **keys):
    return Statement(key, key, text, *keyed(StatementKeys, **keys))


def link(link_id, kind, premises, target, schemes=(), **keys):
    at_link = kind == "undercut"
    return Link(link_id, kind, tuple(premises), target, *keyed(LinkKeys, **keys), link_id, at_link, schemes=schemes)


def map_of(statements, links, **defaults):
    settings = Settings.model_validate({"defaults": defaults})
    return Map({each.key: each for each in statements}, {each.id: each for each in links}, settings=settings)


def random_map(seed):
    """Circles and repeats come up often. Some of these maps mean nothing, and raise a MeaningError."""
    chance = random.Random(seed)
    keys = [str(number) for number in chance.sample(range(1, 50), chance.randint(2, 8))]
    statements = []
    for key in keys:
        stated = [{"prior": chance.randint(1, 9) / 10}, {"observed": chance.random() < 0.7}, {"thesis": True}, {}]
        statements.append(statement(key, chance.choice(TEXTS), **chance.choices(stated, [4, 2, 1, 12])[0]))
    links = []
    for number in range(chance.randint(1, 9)):
        kind = chance.choices(["support", "attack", "undercut"], [4, 3, 3 * bool(links)])[0]
        premises = chance.sample(keys, min(len(keys), chance.choice([1, 1, 1, 2, 3])))
        target = chance.choice(links).id if kind == "undercut" else chance.choice(keys)
        stated = [{}] * 6 + [{"strength": chance.choice([1.5, 4, 20])}] * 2 + [{"holds": 0.6}]
        if kind != "undercut":
            pair = [0.8, 0.3][:: 1 if kind == "support" else -1]
            stated += [{"power": 0.7}, {"chance": pair}]
            stated += [{"likelihood": pair}, {"reliability": 0.75}] * (len(premises) == 1)
        schemes = chance.choice([(), (), (), ("Sign",), ("Modus Ponens",)])
        links.append(link(f"s{number}", kind, premises, target, schemes, **chance.choice(stated)))
    return map_of(statements, links, **chance.choice(DEFAULTS))
