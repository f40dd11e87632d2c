"""The map behind a network. If it was exported from one, that map comes back, with whatever a colleague changed.

A changed table replaces the links that made it. Where that alone does not give the colleague's network, as inside a
folded cycle, the neighbors take their tables too, and as a last resort every node does.
"""

import os
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from argodds.analysis.model import Model, max_cells
from argodds.compile import compile_map
from argodds.compile.formulas import Weights
from argodds.interop import importing
from argodds.interop.carrying import carried_by
from argodds.interop.differences import Differences
from argodds.interop.importing import NetworkSource
from argodds_converters import argdown
from argodds_converters.documents import InputFile
from argodds_converters.names import UniqueNames
from argodds_schemas.belief_networks import BeliefNetwork
from argodds_schemas.changes import Changes
from argodds_schemas.graphs import distances
from argodds_schemas.keys import LinkKeys
from argodds_schemas.maps import Link, Map, Origin, Statement
from argodds_schemas.network import UNOBSERVED, Array, Factor
from argodds_schemas.problems import ArgoddsError, MeaningError, Note, ReadError, listing

_NOWHERE = Path(os.devnull)  # a network from someone else may not include files
_WIDENINGS = 3
_AGREEMENT = 1e-5  # above what Netica's rounding of tables can do
_MEMORY = 1.0  # gigabytes, for comparing beliefs
_MAX_CELLS = max_cells(_MEMORY)


def to_map(network: BeliefNetwork, format: str | None, file: InputFile | None) -> Map:
    notes = [note for note in network.notes if note.kind != "not-carried"]
    argument_map, keys = None, {key: key for key in network.nodes}
    try:
        if carried := carried_by(network, file.name if file else network.name):
            original = _read_carried(carried.argdown)
            differences = Differences(network, carried, original)
            argument_map, keys = _Merger(network, original, differences).map(), differences.keys
    except (ValueError, zlib.error) as error:
        notes.append(Note("changed", f"the map inside this network is damaged, so only its tables are read: {error}"))
    source = NetworkSource(format, file, network, {key: node for node, key in keys.items()}, argument_map is not None)
    argument_map = argument_map or importing.as_map(network)
    return replace(argument_map, notes=(*notes, *argument_map.notes), source=source)


def _read_carried(text: str) -> Map:
    try:
        return argdown.read(InputFile(str(text), "<carried map>", include_root=_NOWHERE))
    except (ReadError, MeaningError) as error:
        raise ValueError(error.message) from None


class _Merger:
    def __init__(self, network: BeliefNetwork, original: Map, differences: Differences):
        self._network = network
        self._original = original
        self._differences = differences
        self._keys = differences.keys

    def map(self) -> Map:
        differences, nodes = self._differences, self._network.nodes
        if not differences.changed and not differences.removed:
            return replace(differences.map, notes=tuple(differences.notes))
        self._compiled = compile_map(self._original, Changes(), _MAX_CELLS)
        plain = importing.as_map(self._network, self._keys)
        for tabled in self._widening():
            merged = self._with_tables(tabled)
            if _have_same_joint(merged, plain, list(differences.map.statements)):
                break
        else:
            tabled = set(nodes)
            merged = replace(plain, statements=self._tabled_statements(tabled))
        notes = list(differences.notes)
        if extra := [self._keys[key] for key in nodes if key in tabled and key not in differences.changed]:
            notes.append(
                Note("changed", f"to keep that exact, the map also takes the tables of {listing(extra, 100)}.")
            )
        return replace(merged, notes=tuple(notes))

    def _widening(self) -> Iterator[set[str]]:
        """Ever larger sets of nodes to take tables from."""
        nodes, own = self._network.nodes, self._differences.own
        neighbors: dict[str, list[str]] = {key: [] for key in nodes}
        needs: dict[str, list[str]] = {key: [] for key in nodes}  # a helper's table is only of use with its children's
        for node in nodes.values():
            for parent in node.parents:
                for graph in (neighbors, needs)[: 1 + (parent not in own)]:
                    graph[parent].append(node.id)
                    graph[node.id].append(parent)
        node_of = {key: node for node, key in own.items()}
        for link in self._original.links.values():  # a cause known backwards makes the tables at both its ends
            ends = [node_of[key] for key in (*link.premises, link.target) if key in node_of]
            if link.keys.reading == "cause" and link.origins.keys() & {"likelihood", "reliability"}:
                for end in ends:
                    needs[end] += ends
        tabled = set(distances(needs, self._differences.changed))
        for _ in range(_WIDENINGS):
            yield tabled
            tabled = set(distances(needs, [*tabled, *(other for key in tabled for other in neighbors[key])]))

    def _tabled_statements(self, tabled: set[str]) -> dict[str, Statement]:
        statements = dict(self._differences.map.statements)
        for node in (node for node in self._network.nodes.values() if node.id in tabled):
            key = self._keys[node.id]
            statement = statements.get(key) or importing.new_statement(key, node)
            statements[key] = importing.with_table(statement, node, self._keys, self._differences.states(node))
        return statements

    def _with_tables(self, tabled: set[str]) -> Map:
        base, nodes = self._differences.map, [node for node in self._network.nodes.values() if node.id in tabled]
        statements = self._tabled_statements(tabled)
        gone = self._original.statements.keys() - statements.keys()
        replaced = gone | {self._keys[key] for key in tabled}
        structures = {
            key: structure
            for key, structure in base.structures.items()
            if key not in replaced
            and gone.isdisjoint([*structure.premises, *(base.links[s].target for s in structure.steps)])
        }
        links = {link.id: link for link in self._kept_links(replaced, gone, set(base.structures) - set(structures))}
        ids = UniqueNames()
        for link_id in links:
            ids.claim(link_id)
        arrows = [
            arrow
            for node in nodes
            for arrow in importing.arcs_into(node, self._network, self._keys, statements, ids)
            if arrow.premises[0] not in structures  # Argdown would move such an arrow to the argument's conclusion
        ]
        return replace(
            base, statements=statements, links=links | {each.id: each for each in arrows}, structures=structures
        )

    def _kept_links(self, replaced: set[str], gone: set[str], dissolved: set[str]) -> list[Link]:
        compiled = self._compiled

        def is_replaced(key: str) -> bool:  # contradictories have their table on the first of the two
            return key in replaced or compiled.about[compiled.statements[key][0]] in replaced

        kept, undercuts = [], []
        for link in self._original.links.values():
            kind = compiled.switches[link.id].kind
            if not gone.isdisjoint([*link.premises, link.target]) or {link.argument, link.target} & dissolved:
                continue
            if link.type == "undercut":
                undercuts.append(link)
            elif kind == "contradiction":
                copies = [
                    key for key in (*link.premises, link.target) if key != compiled.about[compiled.statements[key][0]]
                ]
                kept += [link] * replaced.isdisjoint(copies)
            elif not is_replaced(link.premises[0] if kind == "evidence" else link.target):
                kept.append(link)
            elif link.argument:  # the structure stays, with a step that no longer moves its conclusion
                keys = LinkKeys.model_construct(strength=1.0, holds=link.keys.holds)
                origins = dict.fromkeys(["strength", "holds"][: 1 + (keys.holds is not None)], Origin(link.place))
                kept.append(link._replace(keys=keys, origins=origins, owner=link.id))
        targets = {name for link in kept for name in (link.id, *link.premises)}
        by_target: dict[str, list[str]] = {}
        for link in undercuts:
            by_target.setdefault(link.target, []).extend([link.id, *link.premises])
        targets.update(distances(by_target, targets))
        kept_ids = {link.id: link for link in [*kept, *(each for each in undercuts if each.target in targets)]}
        return [kept_ids[link_id] for link_id in self._original.links if link_id in kept_ids]


def _have_same_joint(first: Map, second: Map, keys: list[str]) -> bool:
    """Two joint distributions that differ will almost surely differ in a belief under random uncertain findings."""
    try:
        return all(
            np.allclose(_beliefs(first, keys, seed), _beliefs(second, keys, seed), rtol=0, atol=_AGREEMENT)
            for seed in (0, 1)
        )
    except ArgoddsError:
        return False


def _beliefs(argument_map: Map, keys: list[str], seed: int) -> Array:
    network, random = compile_map(argument_map, Changes(), _MAX_CELLS), np.random.default_rng(seed)
    events = [network.statements[key] for key in keys]
    findings = [
        Factor(Weights(np.roll(random.lognormal(0, 1, network.sizes[variable]), state)), (variable,), ())
        for variable, state in events
    ]
    parameters = network.values.copy()
    parameters[[network.findings[v].parameter for v, _ in events if v in network.findings]] = UNOBSERVED
    model = Model(argument_map, network, [*network.factors, *findings], _MEMORY)
    chances: Array = model.state_chances(model.marginals(parameters))[[model.first_states[v] + s for v, s in events]]
    return chances
