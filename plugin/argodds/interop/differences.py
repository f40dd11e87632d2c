"""What a colleague has changed in a network since it was exported."""

from dataclasses import replace

from argodds.interop.carrying import Carried, Record, remarks_of
from argodds.interop.importing import with_keys
from argodds_converters.names import UniqueNames
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.maps import Map, Origin, Statement
from argodds_schemas.network import Array
from argodds_schemas.problems import Note, listing


class Differences:
    def __init__(self, network: BeliefNetwork, carried: Carried, original: Map):
        self._records = carried.records
        self._original = original
        self._nodes = network.nodes
        # The key of each node that stands for a statement, and then of every node.
        self.own = {key: each.statement for key, each in self._records.items() if each.statement is not None}
        if not original.statements.keys() >= set(self.own.values()):
            raise ValueError("it lacks a statement that a node stands for")
        names = UniqueNames()
        for key in original.statements:
            names.claim(key)
        self.keys = {key: self.own.get(key) or names.claim(key) for key in network.nodes}

        present = {record.id for record in self._records.values()}
        self.removed = [each for each in carried.node_ids if each not in present]
        self.notes = [Note("changed", f"nodes were removed: {listing(self.removed, 100)}.")] if self.removed else []
        self.changed = {node.id for node in network.nodes.values() if self._has_new_table(node)}
        self._concluded = {link.target for link in original.links.values() if link.argument}
        updated = {self.keys[key]: self._updated(network.nodes[key]) for key in self.own}
        if len(original.statements) > len(updated) + len(self.removed):
            raise ValueError("it has a statement that no node stands for")
        self.map = replace(original, statements={key: updated[key] for key in original.statements if key in updated})

    def states(self, node: Node) -> tuple[str, ...]:
        """The author's name for each of a node's states, unless the colleague has changed it."""
        if node.id not in self.own:
            return node.states
        statement = self._original.statements[self.own[node.id]]
        if statement.key in self._original.structures and len(node.states) == 2 and node.id not in self.changed:
            return statement.states  # an argument's states have no names
        names = dict(zip(self._records[node.id].states, statement.states, strict=True))
        states = tuple(names.get(state, state) for state in node.states)
        return states if len(set(states)) == len(states) else node.states

    def _has_new_table(self, node: Node) -> bool:
        record = self._records.get(node.id)
        parents = [self._records[each].id if each in self._records else "" for each in node.parents]
        if record is None:
            what = "is new"
        elif len(node.states) != len(record.states) or _is_reordered(node, record):
            what = "has other states"
        elif sorted(parents) != sorted(record.parents):
            what = "has other parents"
        elif not record.has_table(self._reordered(node, [parents.index(each) for each in record.parents])):
            what = "has other numbers"
        elif node.id not in self.own and node.finding is not None and record.finding is None:
            what = "is a helper with a finding"
        else:
            return False
        self._note(node, f"{what}, so the map takes its table")
        return True

    def _reordered(self, node: Node, order: list[int]) -> Array:
        """A node's table, with its parents in another order."""
        table: Array = node.table.reshape(*(len(self._nodes[each].states) for each in node.parents), -1)
        return table.transpose(*order, len(order))

    def _updated(self, node: Node) -> Statement:
        """A statement with the title, the state names and the finding that its node has now."""
        statement, record = self._original.statements[self.keys[node.id]], self._records[node.id]
        states, origin = self.states(node), Origin(node.place)
        if node.title and "".join(node.title.split()) != "".join(record.title.split()):
            self._note(node, "has a new title")
            statement = statement._replace(text=" ".join(node.title.split()).removeprefix(f"{statement.key}: "))
        if remarks_of(node) != record.remarks:
            remarks = " ".join([*node.comment.split(), *node.state_titles])
            self._note(node, f'has a new comment or state titles, which a map has no place for: "{remarks}"')
        finding = None if node.finding is None else node.states.index(node.finding)
        observed = {"observed": None if finding is None else states[finding]}
        if states != statement.states and node.id not in self.changed:
            self._note(node, "has new names for its states")
            statement = with_keys(statement, {"states": states, **observed}, origin)
        if finding != record.finding:
            self._note(node, "has no finding any more" if finding is None else f"has the finding '{states[finding]}'")
            if statement.key in self._concluded and None in (finding, record.finding):
                self._note(node, "must be earned unless it has a finding, so beliefs may differ from the network's")
        return with_keys(statement, observed, origin)._replace(place=node.place)

    def _note(self, node: Node, what: str) -> None:
        self.notes.append(Note("changed", f"'{self.keys[node.id]}' {what}.", node.place))


def _is_reordered(node: Node, record: Record) -> bool:
    return any(state in record.states and record.states.index(state) != i for i, state in enumerate(node.states))
