"""A map as nodes with ordinary tables: one for each statement, named by its key, and helpers where they are needed."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from argodds.analysis.model import max_cells
from argodds.compile import compile_map
from argodds.inference.ordering import TooCostlyError
from argodds.inference.tables import evaluate
from argodds.interop.folding import MAX_EXPORT_CELLS, Potential, fold
from argodds_converters.names import UniqueNames
from argodds_schemas.belief_networks import Node
from argodds_schemas.changes import Changes
from argodds_schemas.graphs import strong_components
from argodds_schemas.maps import TRUE_FALSE, Map
from argodds_schemas.network import Array, Factor, Network, Observation
from argodds_schemas.problems import LimitError, Note, listing

# A finding on a conclusion lifts the rule that it must be earned, which no finding on its own node could do. So a
# helper with a finding of its own does that. With nothing entered it has this chance, too small to move any belief.
_LIFTED = 1e-13


class Flat(NamedTuple):
    nodes: dict[str, Node]
    turned: set[tuple[str, str]]  # the arcs that folding added or turned round
    notes: list[Note]


def flatten(argument_map: Map, changes: Changes, memory: float) -> Flat:
    network = compile_map(argument_map, changes, max_cells(memory))
    if untallied := _smaller_without_tally(network):
        network = compile_map(argument_map, changes, max_cells(memory), untallied)
    sizes = list(network.sizes)
    lifts = {network.earning[variable]: variable for variable in network.findings if variable in network.earning}
    lifters = {parameter: len(sizes) + index for index, parameter in enumerate(lifts)}
    sizes += [2] * len(lifters)
    factors = [factor for factor in network.factors if not isinstance(factor.formula, Observation)]
    try:
        scopes = [(math.prod(sizes[variable] for variable in factor.scope), factor.scope) for factor in factors]
        if (cells := sum(cells for cells, _ in scopes)) > MAX_EXPORT_CELLS:
            raise TooCostlyError(max(scopes)[1], cells)
        potentials = [*_potentials(network, factors, lifters)]
        conditionals = fold(sizes, potentials)
    except TooCostlyError as error:
        keys = list(dict.fromkeys(network.about[each] for each in error.variables if each < len(network.about)))
        statements = [argument_map.statements[key] for key in keys]
        message = (
            f"as plain tables, the links of {listing(each.name for each in statements)} pass the limit of "
            f"{MAX_EXPORT_CELLS:,} entries"
        )
        raise LimitError(message, statements[0].place, "Group them under intermediate claims.") from None

    meanings = dict(network.helpers)
    for parameter, variable in lifters.items():
        name = argument_map.statements[network.findings[lifts[parameter]].statement].name
        meanings[variable] = f"{name} has a finding, so it need not be earned"
    names = UniqueNames()
    for key in argument_map.statements:
        names.claim(key)
    ids = dict(enumerate(network.about)) | {v: names.claim(f"helper_{n}") for n, v in enumerate(meanings, 1)}

    nodes = {}
    for variable in range(len(sizes)):
        scope, logs = conditionals[variable]
        parents, table = tuple(ids[each] for each in scope[:-1]), _tidy(np.exp(logs).reshape(-1, sizes[variable]))
        if variable in meanings:
            states = TRUE_FALSE if sizes[variable] == 2 else tuple(f"s{n}" for n in range(sizes[variable]))
            finding = "true" if variable >= len(network.sizes) else None
            node = Node(ids[variable], states, parents, table, meanings[variable], finding=finding, is_helper=True)
        else:
            node = Node(ids[variable], argument_map.statements[ids[variable]].states, parents, table)
        nodes[node.id] = node
    for key, (variable, state) in network.statements.items():
        if key not in nodes:  # a contradictory or an equivalent of the statement that the variable is named after
            nodes[key] = Node(key, argument_map.statements[key].states, (ids[variable],), np.eye(2)[:: 1 - 2 * state])
    for known in network.findings.values():
        nodes[known.statement] = replace(nodes[known.statement], finding=known.state)

    given = {(parent, each.scope[-1]) for each in potentials for parent in each.scope[:-1]}
    arcs = ((parent, variable) for variable, each in conditionals.items() for parent in each.scope[:-1])
    turned = {(ids[parent], ids[child]) for parent, child in arcs if (parent, child) not in given}
    order = strong_components({key: node.parents for key, node in nodes.items()}, [*argument_map.statements, *nodes])
    return Flat({key: nodes[key] for (key,) in order}, turned, list(network.notes))


def _smaller_without_tally(network: Network) -> set[str]:
    """A tally's tables are nearly all zeros, but files spell them out. With many distinct sums, one table is less."""
    steps: dict[str, list[int]] = {}
    for factor in network.factors:
        if factor.entries is not None:
            cells = math.prod(network.sizes[variable] for variable in factor.scope)
            steps.setdefault(network.about[factor.scope[-1]], []).append(cells)
    return {key for key, cells in steps.items() if 2 ** (len(cells) + 1) < sum(cells)}


def _potentials(network: Network, factors: list[Factor], lifters: dict[int, int]) -> Iterator[Potential]:
    for factor in factors:
        parameters = network.values[list(factor.parameters)][:, None]
        shape = [network.sizes[variable] for variable in factor.scope]
        if factor.entries is not None:
            logs = np.full(shape, -np.inf)
            logs[tuple(factor.entries.T)] = evaluate(factor.formula, parameters)[:, 0]
            yield Potential(factor.scope, logs)
        elif lifted := lifters.keys() & factor.parameters[:1]:  # it is the switch of a gate
            parameters = parameters.repeat(2, axis=1)
            parameters[0] = 0, 1
            logs = evaluate(factor.formula, parameters).T.reshape(2, *shape)
            yield Potential((lifters[lifted.pop()], *factor.scope), logs)
        else:
            yield Potential(factor.scope, evaluate(factor.formula, parameters).reshape(shape))
    for variable in lifters.values():
        yield Potential((variable,), np.log([_LIFTED, 1 - _LIFTED]))


def _tidy(table: Array) -> Array:
    """Fifteen digits, so that 0.3 does not come out as 0.30000000000000004."""
    distinct, which = np.unique(table, return_inverse=True)
    tidy: Array = np.array([float(f"{value:.15g}") for value in distinct.tolist()])[which].reshape(table.shape)
    return tidy
