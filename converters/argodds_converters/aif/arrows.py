"""What the RA, CA and MA nodes of a graph say, after the repairs that real files need."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from argodds_converters.aif.graph import DEFAULT_SCHEMES, Graph, some
from argodds_schemas.graphs import strong_components
from argodds_schemas.maps import LinkType
from argodds_schemas.problems import LimitError

# Each target repeats all premises, and conflicts with two targets that are aimed at each other double at each step.
_PREMISES_PER_EDGE, _PREMISES_ANYWAY = 20, 10_000


@dataclass(eq=False, slots=True)
class Arrow:
    """A link in terms of node ids."""

    nodes: list[str]  # more than one if links were merged
    type: LinkType
    premises: tuple[str, ...]
    target: "str | Arrow"
    address: str  # in the block: its node's id, followed by '>' and a number or an id if that node has several targets


def find_arrows(graph: Graph, known: Mapping[str, Arrow | None], has_weight: Callable[[str], bool]) -> list[Arrow]:
    """The arrows of all nodes but the `known`, each after the one that it is aimed at. `has_weight` asks of an MA."""
    finder = _Finder(graph, known)
    by_type: dict[str, list[str]] = {kind: [] for kind in DEFAULT_SCHEMES}
    for node_id, node in graph.nodes.items():
        if node.type in by_type and node_id not in known:
            by_type[node.type].append(node_id)
    idle = []
    for node_id in by_type["RA"]:
        finder.add(node_id)
    for node_id in by_type["MA"]:
        if has_weight(node_id):
            finder.add(node_id)
        else:
            idle.append(node_id)
    if idle:
        message = f"rephrases (MA) have no weight unless defaults.rephrase gives them a strength: {some(idle)}."
        graph.note("rephrase", message, idle[0])
    conflicts = set(by_type["CA"])
    aims = {each: [end for end in graph.outputs.get(each, ()) if end in conflicts] for each in by_type["CA"]}
    for circle in strong_components(aims, aims):
        members = set(circle)
        for node_id in circle:
            finder.add(node_id, members)
    return finder.arrows


class _Finder:
    def __init__(self, graph: Graph, known: Mapping[str, Arrow | None]):
        self._graph = graph
        self._of_node = {node: [arrow] for node, arrow in known.items() if arrow}
        self._same: dict[object, Arrow] = {
            (arrow.type, frozenset(arrow.premises), arrow.target): arrow for arrow in known.values() if arrow
        }
        self._propositions: dict[str, list[str]] = {}
        self._room = _PREMISES_ANYWAY + _PREMISES_PER_EDGE * sum(map(len, graph.outputs.values()))
        self.arrows: list[Arrow] = []

    def add(self, node: str, circle: Iterable[str] = ()) -> None:
        graph = self._graph
        kind = graph.nodes[node].type
        premises = tuple(dict.fromkeys(self._statements(node, graph.inputs.get(node, ()))))
        ends = list(dict.fromkeys(graph.outputs.get(node, ())))
        targets: list[str | Arrow] = [*self._statements(node, ends)]
        for end in ends:
            if graph.nodes[end].type not in DEFAULT_SCHEMES:
                continue
            if kind != "CA":
                self._note("no-weight", node, f"has no weight for node {end}: it is a support aimed at a link")
            elif end in circle:
                self._note("no-weight", node, f"has no weight for node {end}: these conflicts form a circle")
            elif end not in self._of_node:
                self._note("no-weight", node, f"has no weight for node {end}, which has none itself")
            else:
                targets += self._of_node[end]
                self._spend(len(self._of_node[end]), node)
        targets = list(dict.fromkeys(targets))
        if not premises:
            self._note("no-weight", node, "has no weight: no proposition leads into it")
        elif targets:
            self._add_arrows(node, premises, targets)
        elif not any(graph.nodes[end].type in DEFAULT_SCHEMES for end in ends):
            self._note("no-weight", node, "has no weight: it leads to no proposition")

    def _add_arrows(self, node: str, premises: tuple[str, ...], targets: list[str | Arrow]) -> None:
        if len(targets) > 1:
            self._spend(len(premises) * len(targets), node)
            self._note("split", node, f"has {len(targets)} targets, and makes a link for each")
        is_conflict, unordered = self._graph.nodes[node].type == "CA", frozenset(premises)
        for position, target in enumerate(targets, 1):
            kind: LinkType = "undercut" if isinstance(target, Arrow) else "attack" if is_conflict else "support"
            address = f"{node}>{target if isinstance(target, str) else f'#{position}'}" if targets[1:] else node
            new = Arrow([node], kind, premises, target, address)
            arrow = self._same.setdefault((kind, unordered, target), new)
            if arrow is new:
                self.arrows.append(arrow)
            else:
                arrow.nodes.append(node)
                self._note("merged", node, f"says the same as node {arrow.nodes[0]}, so the two are one link")
            self._of_node.setdefault(node, []).append(arrow)

    def _statements(self, node: str, ends: Iterable[str]) -> Iterable[str]:
        """The propositions among a node's ends. A locution stands for what it says."""
        nodes = self._graph.nodes
        for end in ends:
            if nodes[end].type == "I":
                yield end
            elif nodes[end].type == "L":
                said = self._said_by(end)
                if len(said) == 1:
                    self._note("locution", node, f"has an end at the locution {end}, read as its proposition {said[0]}")
                    yield said[0]
                else:
                    count = "several propositions" if said else "no proposition"
                    self._note("locution", node, f"loses its end at the locution {end}, which has {count}")

    def _said_by(self, locution: str) -> list[str]:
        if locution not in self._propositions:
            nodes, outputs = self._graph.nodes, self._graph.outputs
            acts = dict.fromkeys(act for act in outputs.get(locution, ()) if nodes[act].type == "YA")
            said = (end for act in acts for end in outputs.get(act, ()) if nodes[end].type == "I")
            self._propositions[locution] = list(dict.fromkeys(said))
        return self._propositions[locution]

    def _spend(self, premises: int, node: str) -> None:
        self._room -= premises
        if self._room < 0:
            message = "nodes with several targets make too many links"
            raise LimitError(message, self._graph.place(node), "Give each RA and CA node one target.")

    def _note(self, kind: str, node: str, predicate: str) -> None:
        self._graph.note(kind, f"the {self._graph.nodes[node].type} node {node} {predicate}.", node)
