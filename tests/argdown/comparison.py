"""Our reading of a text and the official parser's, brought to one shape, and the promises that annotating makes."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import argodds
from argodds_converters.argdown.relations import node_of
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError
from official import parse_all

_SYMMETRIC = ("contradictory", "contrary")
_STRICT = {"support": "entails", "attack": "contrary"}


class Shape(NamedTuple):
    texts: dict[tuple[str, str], str]
    tags: dict[tuple[str, str], set[str]]
    structures: dict[str, list[Any]]
    relations: set[tuple[Any, ...]]


class Outcome(NamedTuple):
    """`verdict` is same, misread, refused, rejected or lenient. Any other verdict is a fault."""

    verdict: str
    detail: Any = None


SOUND = ("same", "misread", "refused", "rejected", "lenient")


def annotated(text: str, **where: Any) -> str:
    argument_map = argodds.loads(text, **where)
    analysis = argodds.analyze(argument_map, numbers=False)
    return argodds.render(argument_map, analysis=analysis).text


def compare(texts: list[str]) -> list[Outcome]:
    """Read and annotate each text, and hold both against the official parser."""
    outputs = [_try_annotating(text) for text in texts]
    theirs = parse_all([*texts, *(output if isinstance(output, str) else "" for output in outputs)])
    return list(map(_outcome, texts, outputs, theirs, theirs[len(texts) :]))


def official_shape(model: dict[str, Any]) -> Shape:
    nodes = {(kind, title): node for kind in ("statement", "argument") for title, node in model[f"{kind}s"].items()}
    return Shape(  # an empty emphasis at the start of a text gives JavaScript's "undefined"
        {name: _with_lf(node["text"]).removeprefix("undefined").strip() for name, node in nodes.items()},
        {name: set(map(_with_lf, node["tags"])) for name, node in nodes.items()},
        {
            title: [(line["title"], line["rules"]) for line in argument["structure"]]
            for title, argument in model["arguments"].items()
            if argument["structure"]
        },
        {_relation(tuple(source), kind, tuple(target)) for source, kind, target in model["relations"]},
    )


def our_shape(argument_map: Map) -> Shape:
    source = argument_map.source
    names = {key: tuple(node_of(lines[0])) for key, lines in source.statement_lines.items()}
    structures, steps = {}, {}
    for (key, structure), each in zip(
        argument_map.structures.items(), source.document.reconstructions.values(), strict=True
    ):
        names[key] = "argument", each.argument
        numbered, rules, step_ids = [], None, iter(structure.steps)
        for line in each.lines:
            if line.kind == "inference":
                step = next(step_ids)
                steps[step] = "inference", f"{each.argument}/{len(numbered)}"
                rules = list(argument_map.links[step].schemes)
            else:
                numbered.append((line.title, rules))
                rules = None
        structures[each.argument] = numbered
    relations = {
        _relation(
            names[link.premises[0]],
            _STRICT[link.type] if link.strict else link.type.replace("contradiction", "contradictory"),
            steps[link.target] if link.at_link else names[link.target],
        )
        for link in argument_map.links.values()
        if not link.argument
    }
    statements = argument_map.statements.items()
    return Shape(
        {names[key]: statement.text for key, statement in statements},
        {names[key]: set(statement.tags) for key, statement in statements},
        structures,
        relations,
    )


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def _relation(source: Any, kind: str, target: Any) -> tuple[Any, ...]:
    return (kind, *(sorted([source, target]) if kind in _SYMMETRIC else (source, target)))


def _try_annotating(text: str) -> str | ArgoddsError:
    try:
        return annotated(text)
    except ArgoddsError as error:
        return error


def _outcome(text: str, output: str | ArgoddsError, before: dict[str, Any], after: dict[str, Any]) -> Outcome:
    if isinstance(output, ArgoddsError):
        if not (output.place and output.fix):
            return Outcome("unclear error", output)
        return Outcome("rejected" if "error" in before else "refused", output)
    argument_map = argodds.loads(text)
    shape = our_shape(argument_map)
    is_noted = any(note.kind == "misread" for note in argument_map.notes)
    if argodds.strip(output) != argodds.strip(text) or ("computed" not in text and argodds.strip(text) != text):
        return Outcome("strip differs", output)
    if annotated(output) != output:
        return Outcome("annotating again differs", output)
    if our_shape(argodds.loads(output)) != shape:
        return Outcome("our map changed", output)
    if "error" in before:
        return Outcome("lenient" if is_noted else "accepted in silence", before["error"])
    if official_shape(before) != shape:
        return Outcome("misread" if is_noted else "misread in silence", _difference(official_shape(before), shape))
    if "error" in after or official_shape(after) != shape:
        return Outcome("official map changed", output)
    if _own_data(after) != _own_data(before):
        return Outcome("official data changed", output)
    results = [data["computed"] for data in _all_data(after) if "computed" in data]
    if "computed" not in text and not (len(results) == output.count("computed:") and all(map(_is_numeric, results))):
        return Outcome("results not seen as numbers", output)
    return Outcome("same")


def _difference(theirs: Shape, ours: Shape) -> list[Any]:
    return [(first, second) for first, second in zip(theirs, ours, strict=True) if first != second]


def _all_data(model: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for node in (*model["statements"].values(), *model["arguments"].values()):
        blocks = [*node["data"], *(line["data"] for line in node.get("structure", ()))]
        yield from (block for block in blocks if isinstance(block, dict))


def _own_data(model: dict[str, Any]) -> list[dict[str, Any]]:
    blocks = ({key: value for key, value in data.items() if key != "computed"} for data in _all_data(model))
    return [block for block in blocks if block]


def _is_numeric(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_numeric, value.values()))
    return isinstance(value, int | float) and not math.isnan(value)
