"""Notes on what a map says, where that is seldom what its author meant."""

import numpy as np

from argodds.analysis.compiled import Compiled
from argodds.analysis.study import Propagation, Study, belief
from argodds.compile.theses import arrows
from argodds.inference.kernels import log_sum
from argodds_schemas.graphs import distances
from argodds_schemas.maps import Link
from argodds_schemas.problems import Note, listing
from argodds_schemas.results import rounded


def on_structure(compiled: Compiled) -> list[Note]:
    network, statements = compiled.network, compiled.map.statements
    notes = []
    live = {kind: _live_links(compiled, kind) for kind in ("reason", "evidence")}
    attacks = {(link.premises, link.target) for link in live["reason"] if link.type == "attack"}
    for link in live["reason"]:
        if link.type != "attack":
            continue
        name = statements[link.target].name
        if network.statements[link.target][0] in network.findings:
            message = f"'{name}' is observed, so this attack cannot lower it. To doubt what follows from it, write _."
            notes.append(Note("attack-on-finding", message, link.place))
        if ((link.target,), link.premises[0]) in attacks and link.premises[0] < link.target:
            names = listing([statements[link.premises[0]].name, name])
            message = f"{names} attack each other, and both attacks count. If exactly one of them is true, write ><."
            notes.append(Note("mutual-attack", message, link.place))

    if live["evidence"]:
        above: dict[int, list[int]] = {}
        for premise, target in arrows(compiled.map):
            above.setdefault(network.statements[premise][0], []).append(network.statements[target][0])
        grounds = [*network.findings, *(network.statements[link.target][0] for link in live["reason"])]
        grounded = distances(above, grounds)
        for key, link in {link.premises[0]: link for link in live["evidence"]}.items():
            if network.statements[key][0] not in grounded:
                message = (
                    f"the evidence '{statements[key].name}' moves nothing yet. If it is known, add 'observed: true'."
                )
                notes.append(Note("idle-evidence", message, link.place))
    return notes


def needs_prior_beliefs(compiled: Compiled) -> bool:
    return bool(_pools(compiled) or _live_links(compiled, "constraint"))


def pooled_variables(compiled: Compiled) -> list[int]:
    """Those on which `on_prior_beliefs` supposes findings."""
    links = (link for pool in _pools(compiled) for link in pool)
    return [compiled.network.statements[key][0] for link in links for key in (*link.premises, link.target)]


def on_prior_beliefs(study: Study, before: Propagation) -> list[Note]:
    return _on_pools(study, before) + _on_constraints(study, before)


def _pools(study: Study | Compiled) -> list[list[Link]]:
    by_evidence: dict[int, list[Link]] = {}
    for link in _live_links(study, "evidence"):
        by_evidence.setdefault(study.network.statements[link.premises[0]][0], []).append(link)
    return [links for links in by_evidence.values() if len(links) > 1]


def _on_pools(study: Study, before: Propagation) -> list[Note]:
    notes = []
    for links in _pools(study):
        pairs = []
        for link in links:
            if_true, if_false = map(rounded, _realized_pair(study, before, link))
            pairs.append(f"[{if_true}, {if_false}] for '{study.map.statements[link.target].name}'")
        message = (
            f"'{study.map.statements[links[0].premises[0]].name}' is evidence for several claims, so its pairs are "
            f"pooled. They come out as {', '.join(pairs)}. To say how the claims combine, use 'power' or a 'table'."
        )
        notes.append(Note("pooled", message, links[0].place))
    return notes


def _realized_pair(study: Study, before: Propagation, link: Link) -> list[float]:
    """The chance of a link's premise given its conclusion, and given that it is false, in the map as a whole."""
    (premise, seen), (conclusion, true) = (study.network.statements[key] for key in (link.premises[0], link.target))
    changed = [study.factors[study.finding_factors[variable]].parameters[0] for variable in (conclusion, premise)]
    size = study.network.sizes[conclusion]
    to = np.array([np.arange(size).repeat(2), np.tile([seen, 1 - seen], size)], dtype=float)
    joint = log_sum(study.what_if(before, np.array([changed]), to[None])).reshape(size, 2)
    return [float(belief(row)) for row in (joint[true], log_sum(np.delete(joint, true, axis=0), axis=0))]


def _on_constraints(study: Study, before: Propagation) -> list[Note]:
    network, constraints = study.network, _live_links(study, "constraint")
    stated = [statement for statement in study.map.statements.values() if statement.keys.prior is not None]
    if not constraints or not stated:
        return []
    unconstrained = before.parameters.copy()
    for link in constraints:
        unconstrained[network.switches[link.id].parameter] = 0
    free = study.state_chances(study.marginals(unconstrained))
    bound = study.state_chances(log_sum(before.values[study.state_rows] + before.gradients[study.state_rows]))
    notes = []
    for statement in stated:
        variable, state = network.statements[statement.key]
        old, new = (rounded(float(each[study.first_states[variable] + state])) for each in (free, bound))
        if old != new:
            message = f"strict contraries move '{statement.name}' from {old} to {new} before any finding."
            notes.append(Note("moved-prior", message, statement.place_of("prior")))
    return notes


def _live_links(study: Study | Compiled, kind: str) -> list[Link]:
    switches = study.network.switches
    return [study.map.links[key] for key, each in switches.items() if each.kind == kind and each.parameter is not None]
