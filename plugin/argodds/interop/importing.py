"""A network as a map: a statement with an exact table for each node, and a support or an attack for each arc."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from argodds_converters.documents import InputFile
from argodds_converters.names import UniqueNames
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.keys import LinkKeys, StatementKeys
from argodds_schemas.maps import TRUE_FALSE, Link, LinkType, Map, Origin, Statement
from argodds_schemas.tables import Table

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
    text = f"{title.rstrip('.')}. {comment}" if title and comment else title or comment
    return Statement(key, key, text, _NO_STATEMENT_KEYS, {}, place=node.place)


def with_table(statement: Statement, node: Node, keys: Mapping[str, str], states: tuple[str, ...] = ()) -> Statement:
    """The statement with a node's table and finding in place of its own. `states` names the node's states anew."""
    states = states or node.states
    stated: dict[str, Any] = {"states": states if states != TRUE_FALSE else None, "prior": None}
    stated |= {"given": tuple(keys[parent] for parent in node.parents) or None, "table": Table(node.table)}
    if node.table.size == 2 and math.isclose(1 - node.table[0, 0], node.table[0, 1], rel_tol=1e-12):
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
    """An arc is a support if, on average, the parent's first state makes the child's first state more likely."""
    first_states, rows_before, target = node.table[:, 0], 1, statements[keys[node.id]]
    mean = first_states.sum() / len(first_states)
    for parent in node.parents:
        size, premise = len(network.nodes[parent].states), statements[keys[parent]]
        mean_if_first = first_states.reshape(rows_before, size, -1)[:, 0].sum() * size / len(first_states)
        rows_before *= size
        link_type: LinkType = "attack" if mean_if_first < mean - 1e-12 else "support"
        link_id = ids.claim(f"{premise.name}->{target.name}")
        yield Link(link_id, link_type, (premise.key,), target.key, _NO_LINK_KEYS, {}, link_id, place=node.place)
