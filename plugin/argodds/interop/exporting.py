"""A map as a network for another tool: legal ids, readable titles, our results, a layout, and the map itself."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from argodds.interop import carrying
from argodds.interop.flattening import Flat, flatten
from argodds.interop.importing import NetworkSource
from argodds.interop.restating import restated
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.changes import Changes
from argodds_schemas.maps import Map, Statement
from argodds_schemas.problems import Note, WriteError, listing
from argodds_schemas.results import Analysis, rounded

_LONGEST_ID = 30  # in Netica
_LEGAL_ID = re.compile(rf"[A-Za-z][A-Za-z0-9_]{{0,{_LONGEST_ID - 1}}}")
_NODE_WIDTH, _LINE_HEIGHT, _CHARACTERS_IN_A_LINE = 220, 15, 26  # pixels, and what fits with breaks at spaces
_HELPER = "A helper node. It stands for no statement, and is here to make the other nodes' tables exact."
_ABOUT = (
    "Exported from an argument map by argodds. Change any table, finding or arc: converting back keeps your changes."
)


def export(argument_map: Map, analysis: Analysis | None, changes: Changes, memory: float, name: str) -> BeliefNetwork:
    if not argument_map.statements:
        raise WriteError("this map has no statements, and a network needs a node")
    if not (changes.set or changes.without):  # then the export carries the map, as Argdown
        argument_map = restated(argument_map)
    flat = flatten(argument_map, changes, memory)
    source = argument_map.source
    # A network that never was a map keeps its own titles, comments and picture, and has no map to carry.
    original = source.network if isinstance(source, NetworkSource) and not source.was_a_map else None
    ids = dict(zip(flat.nodes, legal_ids(flat.nodes), strict=True))
    results = result_lines(analysis, ids) if analysis else {}
    nodes, sources = {}, _sources(argument_map)
    for key, node in flat.nodes.items():
        if original and key in original.nodes:
            node = replace(original.nodes[key], table=node.table, finding=node.finding)
        else:
            node = _described(node, argument_map, flat, sources)
        nodes[ids[key]] = _renamed(replace(node, results=results.get(key, "")), ids)
    if not all(node.box for node in nodes.values()):
        nodes = _laid_out(nodes)

    if original:
        renamed = [f"{key} to {new}" for key, new in ids.items() if key != new]
        notes = [Note("renamed", f"to be legal in every tool, ids are changed: {listing(renamed)}.")] if renamed else []
        return replace(original, name=legal_ids([original.name or name])[0], nodes=nodes, fields={}, notes=tuple(notes))
    network = BeliefNetwork(legal_ids([name])[0], nodes, name, _ABOUT, notes=tuple(_notes(flat, ids)))
    if changes.set or changes.without:
        message = "the tables hold what --set or --without supposed, so converting back gives tables, and not this map."
        return replace(network, notes=(*network.notes, Note("not-carried", message)))
    return carrying.with_map(replace(network, notes=(*network.notes, *argument_map.notes)), argument_map, ids)


def legal_ids(names: Iterable[str]) -> list[str]:
    """Ids that Netica and GeNIe both take, and that differ by more than case. A name that is one already stays."""
    names = list(names)
    taken: dict[str, str] = {}
    for name in filter(_LEGAL_ID.fullmatch, names):
        taken.setdefault(name.lower(), name)
    ids = []
    repeats: dict[str, int] = {}
    for name in names:
        new = name
        if taken.get(name.lower()) != name or not name.isascii():
            spelled = name.replace("<", "lt_").replace(">", "gt_") if re.match(r"[<>]=?\s*[-\d]", name) else name
            words = re.findall(
                r"[A-Za-z0-9]+",
                unicodedata.normalize("NFKD", spelled.replace("ß", "ss")).encode("ascii", "ignore").decode(),
            )
            new = stem = re.sub(r"^(?![A-Za-z])", "x", "_".join(words))[:_LONGEST_ID].rstrip("_")
            while new.lower() in taken:
                repeats[stem] = repeats.get(stem, 1) + 1
                new = f"{stem[: _LONGEST_ID - 1 - len(str(repeats[stem]))]}_{repeats[stem]}"
            taken[new.lower()] = ""
        ids.append(new)
    return ids


def result_lines(analysis: Analysis, ids: dict[str, str]) -> dict[str, str]:
    """For each statement, its results in words that a colleague can check against their own tool."""
    lines: dict[str, list[str]] = {}
    for key, each in analysis.statements.items():
        first = legal_ids(each.states)[0]
        lines[key] = [f"belief {rounded(each.belief)}" + (f" in {first}" if first != "true" else "")]
        if each.thesis != key and (sensitivity := each.shown_sensitivity()):
            lines[key].append(f"sensitivity {sensitivity} for {ids[each.thesis]}")
    for finding in analysis.findings:
        if finding.bayes_factor is not None:
            thesis = ids[analysis.statements[finding.statement].thesis]
            factor = rounded(finding.bayes_factor, certain_at_one=False)
            lines[finding.statement].append(f"Bayes factor of its finding {factor} for {thesis}")
    for link in analysis.links:
        for premise in link.premises if link.bayes_factor is not None else ():
            factor = rounded(link.bayes_factor or 0.0, certain_at_one=False)
            lines[premise].append(f"Bayes factor of its link {factor} for {ids[link.conclusion]}")
    return {key: ", ".join(parts) + ("" if analysis.exact else " (within 0.001)") for key, parts in lines.items()}


def _sources(argument_map: Map) -> dict[str, dict[str, None]]:
    """For each statement, the sources of its own numbers and of those of the links that start from it."""
    origins = [(key, each.origins) for key, each in argument_map.statements.items()]
    origins += [(link.argument or link.premises[0], link.origins) for link in argument_map.links.values()]
    sources: dict[str, dict[str, None]] = {}
    for key, by_key in origins:
        sources.setdefault(key, {}).update({each.source: None for each in by_key.values() if each.source})
    return sources


def _described(node: Node, argument_map: Map, flat: Flat, sources_of: dict[str, dict[str, None]]) -> Node:
    turned = [flat.nodes[parent].title or parent for parent in node.parents if (parent, node.id) in flat.turned]
    remarks = [f"The arcs from {listing(turned)} are not causal: they stand for a cycle or a constraint."] * bool(
        turned
    )
    if node.is_helper:
        return replace(node, comment="\n".join([_HELPER, *remarks]))
    statement = argument_map.statements[node.id]
    sources = [f"Source: {source}" for source in sources_of.get(node.id, ())]
    return replace(
        node, title=title_of(statement), comment="\n".join(filter(None, [statement.text, *sources, *remarks]))
    )


def title_of(statement: Statement) -> str:
    is_untitled = re.sub(r" #\d+$", "", statement.key) == statement.text
    return statement.text if is_untitled else f"{statement.key}: {statement.text}".removesuffix(": ")


def _laid_out(nodes: dict[str, Node]) -> dict[str, Node]:
    from argodds_converters.layout import boxes

    sizes = {}
    for key, node in nodes.items():
        title_lines = math.ceil(len(node.title or node.id) / _CHARACTERS_IN_A_LINE)
        sizes[key] = _NODE_WIDTH, _LINE_HEIGHT * (title_lines + len(node.states) + 2)
    placed = boxes(sizes, {key: node.parents for key, node in nodes.items()})
    return {key: replace(node, box=placed[key]) for key, node in nodes.items()}


def _renamed(node: Node, ids: dict[str, str]) -> Node:
    states = tuple(legal_ids(node.states))
    return replace(
        node,
        id=ids[node.id],
        parents=tuple(ids[parent] for parent in node.parents),
        states=states,
        state_titles=node.state_titles or (node.states if states != node.states else ()),
        finding=None if node.finding is None else states[node.states.index(node.finding)],
    )


def _notes(flat: Flat, ids: dict[str, str]) -> Iterable[Note]:
    yield from flat.notes
    if flat.turned:
        arcs = listing(sorted(f"{ids[parent]} -> {ids[child]}" for parent, child in flat.turned))
        yield Note("not-causal", f"to fold in cycles and constraints, arcs are added or turned. Not causal: {arcs}.")
