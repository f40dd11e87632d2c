"""pgmpy's networks, both ways. Importing pgmpy takes seconds, so nothing else imports this module until it must."""

import warnings
from collections.abc import Sequence
from typing import Any

from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork

from argodds.interop.flattening import flatten
from argodds_converters.networks.assembly import Draft, assemble
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, ReadError


def to_pgmpy(argument_map: Map, changes: Changes, memory: float) -> Any:
    nodes = flatten(argument_map, changes, memory).nodes
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(nodes)
    for node in nodes.values():
        model.add_edges_from((parent, node.id) for parent in node.parents)
        names = {key: list(nodes[key].states) for key in (node.id, *node.parents)}
        sizes = [len(names[parent]) for parent in node.parents]
        model.cpds.append(TabularCPD(node.id, len(node.states), node.table.T, list(node.parents), sizes, names))
    model.graph["findings"] = {node.id: node.finding for node in nodes.values() if node.finding is not None}
    return model


def from_pgmpy(model: Any) -> BeliefNetwork:
    tables = {cpd.variable: cpd for cpd in model.cpds}
    for name in model.nodes:
        if not isinstance(tables.get(name), TabularCPD):
            raise ReadError(f"the node '{name}' has no TabularCPD", fix="Add one with add_cpds.")
        if set(tables[name].variables[1:]) != set(model.predecessors(name)):
            raise ReadError(
                f"the table of '{name}' does not match its parents", fix="Make the edges and the CPD agree."
            )
    findings = model.graph.get("findings", {})
    drafts = []
    for name in model.nodes:
        cpd = tables[name]
        table, parents = cpd.values, cpd.variables[1:]
        for axis, parent in enumerate(parents, 1):  # a table may list a parent's states in an order of its own
            here, there = cpd.state_names[parent], tables[parent].state_names[parent]
            if set(here) == set(there):
                table = table.take([here.index(state) for state in there], axis)
            elif list(range(len(here))) not in (list(here), list(there)):  # pgmpy numbers states that have no names
                raise ReadError(f"the table of '{name}' has other states for '{parent}'", fix="Name them alike.")
        states, finding = tuple(map(str, cpd.state_names[name])), str(findings[name]) if name in findings else None
        flat = table.reshape(len(states), -1).T.ravel()
        drafts.append(Draft(Node(str(name), states, tuple(map(str, parents)), flat, finding=finding)))
    notes: list[Note] = []
    return BeliefNetwork(model.name or "network", assemble(drafts, "the pgmpy network", notes), notes=tuple(notes))


def beliefs(model: Any, keys: Sequence[str]) -> dict[str, float]:
    """By pgmpy's variable elimination, under the network's findings."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about pgmpy's own imports
        from pgmpy.inference import VariableElimination

    findings, inference = model.graph["findings"], VariableElimination(model)
    return {
        key: float(findings[key] == model.get_cpds(key).state_names[key][0])
        if key in findings
        else float(inference.query([key], findings, show_progress=False).values[0])
        for key in keys
    }
