"""A network as a map: a statement with an exact table for each node, and a support or an attack for each arc."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from argodds_converters.documents import InputFile
from argodds_converters.names import UniqueNames
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.keys import LinkKeys, StatementKeys
from argodds_schemas.maps import TRUE_FALSE, Link, LinkType, Map, Origin, Statement
from argodds_schemas.tables import Table

_DENIAL = re.compile(r"no?|f(alse)?|absent|off|none|neg(ative)?|0|not?[_ ].*", re.IGNORECASE)
_NO_STATEMENT_KEYS = StatementKeys.model_construct()
_NO_LINK_KEYS = LinkKeys.model_construct()


@dataclass(frozen=True, eq=False)
class NetworkSource:
    """The network behind a map, and its file if it has one."""

    format: str | None
    file: InputFile | None
    network: BeliefNetwork
    node_ids: Mapping[str, str]  # by statement
    was_a_map: bool = False


def as_map(network: BeliefNetwork, keys: Mapping[str, str] | None = None) -> Map:
    """`keys` gives the key of each node's statement, if that is not its id."""
    keys = keys or {key: key for key in network.nodes}
    statements = {
        keys[node.id]: with_table(new_statement(keys[node.id], node), node, keys) for node in network.nodes.values()
    }
    ids = UniqueNames()
    links = [link for node in network.nodes.values() for link in arcs_into(node, network, keys, statements, ids)]
    return Map(statements, {link.id: link for link in links})


def new_statement(key: str, node: Node) -> Statement:
    title, comment = (" ".join(each.split()) for each in (node.title, node.comment))
    if title == node.id or title in comment:
        title = ""
    if comment in title:
        comment = ""
    text = f"{title}{'.' * title[-1].isalnum()} {comment}" if title and comment else title or comment
    return Statement(key, key, text, _NO_STATEMENT_KEYS, {}, place=node.place)


def with_table(statement: Statement, node: Node, keys: Mapping[str, str], states: tuple[str, ...] = ()) -> Statement:
    """The statement with a node's table and finding in place of its own. `states` names the node's states anew."""
    states = states or node.states
    stated: dict[str, Any] = {"states": states if states != TRUE_FALSE else None, "prior": None}
    stated |= {"given": tuple(keys[parent] for parent in node.parents) or None, "table": Table(node.table)}
    is_plain_root = node.table.size == 2 and not _affirmative(states)
    if is_plain_root and math.isclose(1 - node.table[0, 0], node.table[0, 1], rel_tol=1e-12):
        stated |= {"prior": float(node.table[0, 0]), "table": None}
    stated["observed"] = None if node.finding is None else states[node.states.index(node.finding)]
    return with_keys(statement, stated, Origin(node.place))


def with_keys(statement: Statement, stated: Mapping[str, Any], origin: Origin) -> Statement:
    """A key whose value is None is removed."""
    origins = {key: each for key, each in statement.origins.items() if key not in stated}
    origins |= {key: origin for key, value in stated.items() if value is not None}
    return statement._replace(keys=statement.keys.model_copy(update=stated), origins=origins)


def arcs_into(
    node: Node, network: BeliefNetwork, keys: Mapping[str, str], statements: Mapping[str, Statement], ids: UniqueNames
) -> Iterator[Link]:
    """An arc is a support if, on average, the parent's being so makes it more likely that the child is so."""
    chances, rows_before, target = node.table[:, _affirmative(node.states)], 1, statements[keys[node.id]]
    mean = chances.sum() / len(chances)
    for parent in node.parents:
        states, premise = network.nodes[parent].states, statements[keys[parent]]
        if_so = chances.reshape(rows_before, len(states), -1)[:, _affirmative(states)]
        rows_before *= len(states)
        link_type: LinkType = "attack" if if_so.sum() / if_so.size < mean - 1e-12 else "support"
        link_id = ids.claim(f"{premise.name}->{target.name}")
        yield Link(link_id, link_type, (premise.key,), target.key, _NO_LINK_KEYS, {}, link_id, place=node.place)


def _affirmative(states: tuple[str, ...]) -> int:
    """The state that a reader takes a node's title to assert: the first, unless that is the 'no' of a pair."""
    return int(len(states) == 2 and _DENIAL.fullmatch(states[0]) is not None)
