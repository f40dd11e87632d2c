"""Editors give nodes new ids. The block then follows its nodes, which it knows again by their checksums."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from argodds_converters.aif.block import find_block
from argodds_converters.aif.graph import DEFAULT_SCHEMES, Graph, as_id, some
from argodds_converters.aif.json_text import JsonObject, Member, dumped, item_starts, object_at, value_at
from argodds_converters.aif.records import Records, checksum, read_records
from argodds_converters.names import UniqueNames
from argodds_schemas.problems import Note, ReadError

_BY_ID = ("nodes", "checksums")
_RECORDED_IDS = {"node", "from", "to", "target", "twin", "owner", "premises", "steps", "table_node"}

_Links = Mapping[str, tuple[str, Iterable[str], Iterable[str]]]  # by node: its type, its inputs and its outputs


def checksums_for(graph: Graph, entries: Iterable[str]) -> dict[str, int]:
    """For the nodes that these entries name. One that two nodes share would tell nothing."""
    sums = _of_graph(graph)
    counts = Counter(sums.values())
    nodes = (node for entry in entries for node in ([entry] if entry in sums else entry.split(">")))
    return {node: sums[node] for node in nodes if node in sums and counts[sums[node]] == 1}


def followed(graph: Graph) -> tuple[str, list[Note]]:
    """The file's text, with the ids in its block brought up to date. Every line stays where it is."""
    text, block = graph.file.text, find_block(graph.file, graph.root)
    stored, records = (block.find("checksums"), block.find("map")) if block else (None, None)
    if not block or not (member := records or stored):
        return text, []
    old = _of_records(read_records(graph, member)) if records else _stored(graph, member)
    new = _of_graph(graph)
    moves, notes = _moves(old, new), []
    if moves:
        pairs = some([f"{before} is now {after}" for before, after in moves.items()])
        message = f"nodes have new ids, and their numbers follow them: {pairs}."
        notes.append(Note("edited", message, graph.place(next(iter(moves.values())))))
    taken = set(moves.values())
    for node in () if records else old:
        if node in new and old[node] != new[node] and node not in moves and node not in taken:
            message = f"node {node} is not as it was when its numbers were written. Check that they still fit."
            notes.append(Note("edited", message, graph.place(node)))
    return _renamed(block, _with_displaced(moves, block, old, graph)) if moves else text, notes


def _stored(graph: Graph, member: Member) -> dict[str, int]:
    if not isinstance(member.value, dict) or not all(isinstance(each, int) for each in member.value.values()):
        raise ReadError("'checksums' is damaged", graph.file.place(member.start), "Restore it, or remove it.")
    return member.value


def _of_graph(graph: Graph) -> dict[str, int]:
    texts = {node_id: checksum(node.text) for node_id, node in graph.nodes.items() if node.type == "I"}
    links = {
        node_id: (node.type, graph.inputs.get(node_id, ()), graph.outputs.get(node_id, ()))
        for node_id, node in graph.nodes.items()
        if node.type in DEFAULT_SCHEMES
    }
    return _with_links(texts, links)


def _of_records(records: Records) -> dict[str, int]:
    texts = {each.node: each.checksum for each in records.statements if each.checksum is not None}
    links = {each.node: (each.node_type, each.inputs, each.outputs) for each in records.links}
    links |= {each.twin: ("CA", each.outputs, each.inputs) for each in records.links if each.twin}
    links |= {each.table_node: ("RA", each.premises, (each.node,)) for each in records.statements if each.table_node}
    return _with_links(texts, links)


def _with_links(texts: dict[str, int], links: _Links) -> dict[str, int]:
    """A link is known by its type and its ends. The second round adds the ends that are links."""

    def among(nodes: Iterable[str], known: dict[str, int]) -> list[int]:
        return sorted({known[node] for node in nodes if node in known})

    sums = texts
    for _ in range(2):
        sums = texts | {
            node: checksum(f"{kind} {among(inputs, texts)} {among(outputs, sums)}")
            for node, (kind, inputs, outputs) in links.items()
        }
    return sums


def _moves(old: dict[str, int], new: dict[str, int]) -> dict[str, str]:
    """The new id of each node that is not in its place, if just one other can be it."""
    lost = {node: each for node, each in old.items() if new.get(node) != each}
    free = {node: each for node, each in new.items() if old.get(node) != each}
    seekers, offers = Counter(lost.values()), Counter(free.values())
    found = {each: node for node, each in free.items()}
    return {node: found[each] for node, each in lost.items() if seekers[each] == offers[each] == 1}


def _with_displaced(moves: dict[str, str], block: JsonObject, old: dict[str, int], graph: Graph) -> dict[str, str]:
    """What the block says of an id that another node has taken goes under an id that no node has."""
    keyed = [each.value for each in block.members if each.key.lower() in _BY_ID and isinstance(each.value, dict)]
    names = UniqueNames()
    for name in {*graph.nodes, *old}.union(*keyed):
        names.claim(name)
    return moves | {
        after: names.claim(f"{after} (old)")
        for before, after in moves.items()
        if after not in moves and (after in old or any(before in each and after in each for each in keyed))
    }


def _renamed(block: JsonObject, moves: dict[str, str]) -> str:
    text, pieces, position = block.text, list[str](), 0
    for start in _id_starts(block):
        value, end = value_at(text, start)
        old = as_id(value) or ""
        if (new := moves.get(old) or ">".join(moves.get(part, part) for part in old.split(">"))) != old:
            pieces += text[position:start], dumped(new)
            position = end
    return "".join([*pieces, text[position:]])


def _id_starts(block: JsonObject) -> Iterator[int]:
    text = block.text

    def items(member: Member) -> list[int]:
        return item_starts(text, member.value_start) if isinstance(member.value, list) else [member.value_start]

    def inner(member: Member) -> Iterator[Member]:
        return (each for start in items(member) if text[start] == "{" for each in object_at(text, start).members)

    for member in block.members:
        name = member.key.lower()
        for entry in inner(member) if name in (*_BY_ID, "map") else ():
            if name != "map":
                yield entry.start
            for field in inner(entry):
                if field.key.lower() in (_RECORDED_IDS if name == "map" else ("given",)):
                    yield from items(field)
