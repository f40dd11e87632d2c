"""Small AIF files for the tests, and what makes two maps the same."""

import json
from itertools import pairwise
from pathlib import Path

import argodds

DIALOGUE = (Path(__file__).parent / "dialogue.json").read_bytes().decode()


def graph(paths, block=None, **texts):
    """AIFdb JSON from paths such as 'a>RA1>b c>CA1>RA1'. An id in capitals names its type."""
    edges = [pair for path in paths.split() for pair in pairwise(path.split(">"))]
    ids = dict.fromkeys(node for path in paths.split() for node in path.split(">"))
    types = {node: node.rstrip("0123456789") if node.isupper() else "I" for node in ids}
    document = {
        "nodes": [
            {"nodeID": node, "type": kind, "text": texts.get(node, node if kind == "I" else kind)}
            for node, kind in types.items()
        ],
        "edges": [{"edgeID": str(number), "fromID": a, "toID": b} for number, (a, b) in enumerate(edges)],
    }
    return json.dumps(document | ({} if block is None else {"argodds": block}), indent=2)


def load(text):
    return argodds.loads(text if isinstance(text, str) else json.dumps(text), format="aif")


def annotate(text):
    argument_map = load(text)
    return argodds.render(argument_map, analysis=argodds.analyze(argument_map, numbers=False)).text


def strip(text):
    return argodds.strip(text, format="aif")


def wiring(argument_map):
    return [(link.type, link.premises, link.target) for link in argument_map.links.values()]


def content(argument_map):
    """All that a map says, without the places where it says it."""

    def placeless(each):
        sources = {key: origin.source for key, origin in each.origins.items()}
        return each._replace(place=None, origins=sources, keys=vars(each.keys))

    parts = [*argument_map.statements.values(), *argument_map.links.values()]
    return list(map(placeless, parts)), dict(argument_map.structures), argument_map.settings.model_dump()


def renumbered(text, ids):
    """As an editor saves it that changes the ids in the graph, and keeps the block."""
    document = json.loads(text)
    for each in document["nodes"] + document["edges"]:
        each.update({key: ids.get(each[key], each[key]) for key in ("nodeID", "fromID", "toID") if key in each})
    return document
