"""Notes on numbers that were typed into a file, but stand where they have no effect."""

from collections.abc import Iterator, Mapping

from argodds_converters.aif.block import NAME
from argodds_converters.aif.graph import DEFAULT_SCHEMES, Graph, some
from argodds_converters.keys import LINK_KEYS, STATEMENT_KEYS
from argodds_schemas.keys import label
from argodds_schemas.maps import Map
from argodds_schemas.problems import Note, Place

_KEYS = (STATEMENT_KEYS | LINK_KEYS | {"credence", "inference"}) - {"role"}
_WITHOUT_STEPS = {"inference": "For an RA or CA, write 'strength'.", "premise": "For an I node, write 'prior'."}


def misplaced(graph: Graph) -> Iterator[Note]:
    if graph.holder is not graph.root and (block := graph.holder.find(NAME)):
        message = f"'{block.key}' has no effect inside 'AIF'. Move it to the top level, beside 'AIF'."
        yield Note("near-miss", message, graph.file.place(block.start))
    used = set[str]().union(*[node.fields for node in graph.nodes.values()])
    for key in sorted(key for key in used if key.lower() in _KEYS):
        if ids := [node_id for node_id, node in graph.nodes.items() if node.fields.get(key) not in (None, "")]:
            example = f'"{NAME}": {{"nodes": {{"{ids[0]}": {{"{key}": ...}}}}}}'
            message = f"'{key}' has no effect on a node itself ({some(ids)}). At the top level, write {example}."
            yield Note("near-miss", message, graph.place(ids[0]))


def idle_defaults(graph: Graph, argument_map: Map, places: Mapping[str, Place]) -> Iterator[Note]:
    defaults, links = argument_map.settings.defaults, argument_map.links.values()
    for key, fix in _WITHOUT_STEPS.items():
        if getattr(defaults, key) is not None and not argument_map.structures:
            message = f"the default '{key}' has no effect: the map has no argument with steps. {fix}"
            yield Note("idle-default", message, places.get(f"defaults.{key}"))
    if not defaults.schemes and not defaults.tags:
        return
    schemes = [name for link in links for name in link.schemes]
    schemes += (node.scheme for node in graph.nodes.values() if node.type in DEFAULT_SCHEMES)
    tags = [tag for part in (argument_map.statements.values(), links) for each in part for tag in each.tags]
    for group, names in (("schemes", schemes), ("tags", tags)):
        labels, known = set(map(label, names)), some([f"'{name}'" for name in dict.fromkeys(names)])
        fix = f"Name one that it has: {known}." if known else "Put the numbers under 'nodes', by id."
        for name in (name for name in getattr(defaults, group) if label(name) not in labels):
            message = f"these defaults have no effect: nothing in the map has the {group[:-1]} '{name}'. {fix}"
            yield Note("idle-default", message, places.get(f"defaults.{group}.{name}".lower()))
