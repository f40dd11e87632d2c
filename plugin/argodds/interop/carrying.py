"""The map inside its own export, and a record of each node as it was exported, to tell later what has changed.

This is stored data. Version 1, in the format's user fields, each as percent-encoded JSON cut into numbered pieces:

    on the network   map_1, map_2, ...     {"version": 1, "argdown": the map as composed Argdown, "nodes": [id, ...]}
    on each node     node_1, node_2, ...   the fields of a Record, with the table as base64 of zlib of float32
"""

import base64
import itertools
import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from argodds_converters.argdown.composer import compose
from argodds_schemas.belief_networks import BeliefNetwork, Node
from argodds_schemas.maps import Map
from argodds_schemas.network import Array
from argodds_schemas.problems import ReadError

VERSION = 1
_PIECE = 20_000  # characters; Netica has been seen to keep longer strings
_STORED_PRECISION = 1e-6  # Netica keeps about seven digits


class Record(NamedTuple):
    id: str
    statement: str | None  # None for a helper
    title: str
    remarks: int  # a checksum of the comment and the states' titles
    states: list[str]
    parents: list[str]
    finding: int | None
    table: str

    def has_table(self, entries: Array) -> bool:
        stored = zlib.decompressobj().decompress(base64.b64decode(self.table), 4 * entries.size + 4)
        table = np.frombuffer(stored, "<f4")
        tolerance = _STORED_PRECISION * np.minimum(1, 100 * table) + 1e-37
        return table.size == entries.size and bool((np.abs(table - entries.ravel()) <= tolerance).all())


class Carried(NamedTuple):
    argdown: str
    node_ids: list[str]
    records: dict[str, Record]  # by the id that each node has now


def remarks_of(node: Node) -> int:
    """Of letters and digits alone, since tools wrap and escape text in their own ways."""
    return zlib.crc32("".join(filter(str.isalnum, " ".join([node.comment, *node.state_titles]))).encode())


def with_map(network: BeliefNetwork, argument_map: Map, ids: Mapping[str, str]) -> BeliefNetwork:
    composed = compose(argument_map)
    statements = {ids[key]: new for key, new in composed.keys.items()}
    nodes = {}
    for node in network.nodes.values():
        table = base64.b64encode(zlib.compress(node.table.astype("<f4").tobytes())).decode()
        finding = None if node.finding is None else node.states.index(node.finding)
        record = Record(
            node.id,
            statements.get(node.id),
            node.title,
            remarks_of(node),
            [*node.states],
            [*node.parents],
            finding,
            table,
        )
        nodes[node.id] = replace(node, fields=_packed("node", record._asdict()))
    fields = _packed("map", {"version": VERSION, "argdown": composed.text, "nodes": list(nodes)})
    return replace(network, nodes=nodes, fields=fields, notes=(*network.notes, *composed.notes))


def carried_by(network: BeliefNetwork, file_name: str) -> Carried | None:
    """What a network carries. Raises ValueError if that has been damaged."""
    try:
        if (stored := _unpacked("map", network.fields)) is None:
            return None
        if stored["version"] > VERSION:
            raise ReadError(f"{file_name}: was exported by a newer argodds", fix="Upgrade argodds to read it.")
        found = {node.id: _unpacked("node", node.fields) for node in network.nodes.values()}
        records = {key: Record(**each) for key, each in found.items() if each}
        # A node that was copied and pasted brings its fields along, so only one node may claim each record.
        owners = {each.id: key for key, each in records.items()} | {k: k for k, each in records.items() if each.id == k}
        return Carried(
            stored["argdown"], stored["nodes"], {k: records[k] for k in records if owners[records[k].id] == k}
        )
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("it is incomplete") from error


def _packed(name: str, value: object) -> dict[str, str]:
    """Quotes, backslashes and spaces are encoded, since how other tools keep those in a field is not known."""
    text = quote(json.dumps(value, separators=(",", ":")), safe="{}[]:,")
    return {f"{name}_{n}": text[start : start + _PIECE] for n, start in enumerate(range(0, len(text), _PIECE), 1)}


def _unpacked(name: str, fields: Mapping[str, str]) -> Any:
    pieces = (fields.get(f"{name}_{n}") for n in itertools.count(1))
    text = "".join(piece or "" for piece in itertools.takewhile(bool, pieces))
    return json.loads(unquote(text)) if text else None
