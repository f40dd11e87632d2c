"""Abstract maps, which share no code with argodds, and their text in Argdown."""

import json
import random
from dataclasses import dataclass, field


@dataclass
class Statement:
    """A title in angle brackets is an argument with no structure."""

    prior: float | None = None
    observed: str | None = None
    keys: dict = field(default_factory=dict)  # link keys for its outgoing links
    tag: str | None = None
    thesis: bool = False
    states: tuple = ("true", "false")
    given: tuple = ()
    table: list | None = None


@dataclass
class Step:
    premises: list  # those numbered since the previous conclusion
    conclusion: str
    keys: dict = field(default_factory=dict)
    rule: str | None = None
    uses: list | None = None  # titles


@dataclass
class Relation:
    source: str
    sign: str  # "+", "-", "_" or "><"
    target: str  # a statement, an argument, or a step's id
    keys: dict = field(default_factory=dict)


@dataclass
class Sketch:
    statements: dict = field(default_factory=dict)
    relations: list = field(default_factory=list)
    arguments: dict = field(default_factory=dict)  # "<Title>": its steps
    argument_keys: dict = field(default_factory=dict)
    strict: bool = False
    defaults: dict = field(default_factory=dict)


def argdown(sketch, shuffle=None):
    """The map as text. A seed in `shuffle` mixes up its blocks, and the end that each relation is written from."""
    rng = random.Random(shuffle)
    blocks = [_definition(title, statement) for title, statement in sketch.statements.items()]
    blocks += [_structure(sketch, title) for title in sketch.arguments]
    for relation in sketch.relations:
        source, target, keys = _mention(relation.source), _mention(relation.target), _data(relation.keys)
        if "->" in target:
            continue
        if shuffle is not None and relation.sign != "><" and rng.random() < 0.5:
            blocks.append(f"{source}\n  {relation.sign}> {target}{keys}")
        else:
            blocks.append(f"{target}\n  {relation.sign} {source}{keys}")
    if shuffle is not None:
        rng.shuffle(blocks)
    settings = ["model: {mode: strict}"] if sketch.strict else []
    if sketch.defaults:
        settings.append(f"argodds: {_yaml({'defaults': sketch.defaults})}")
    if settings:
        blocks.insert(0, "\n".join(["===", *settings, "==="]))
    return "\n\n".join(blocks) + "\n"


def _definition(title, statement):
    keys = {"prior": statement.prior, "observed": statement.observed, "thesis": statement.thesis or None}
    if statement.states != ("true", "false"):
        keys["states"] = statement.states
    keys |= {"given": statement.given or None, "table": statement.table, **statement.keys}
    tag = f" #{statement.tag}" if statement.tag else ""
    return f"{_mention(title)}: text{tag}{_data(keys)}"


def _structure(sketch, title):
    lines, numbers = [f"{title}: text{_data(sketch.argument_keys.get(title, {}))}", ""], {}

    def number(statement):
        numbers[statement] = len(numbers) + 1
        lines.append(f"({len(numbers)}) [{statement}]")

    for step in sketch.arguments[title]:
        for premise in step.premises:
            number(premise)
        data = _data({"uses": step.uses and [numbers[used] for used in step.uses], **step.keys})
        lines.append(f"-- {step.rule or 'some rule'}{data} --" if step.rule or data else "----")
        for relation in sketch.relations:
            if relation.target == f"{title}->{step.conclusion}":
                lines.append(f"  _ {_mention(relation.source)}{_data(relation.keys)}")
        number(step.conclusion)
    return "\n".join(lines)


def _mention(title):
    return title if title.startswith("<") else f"[{title}]"


def _data(keys):
    keys = {key: value for key, value in keys.items() if value is not None}
    return f" {_yaml(keys)}" if keys else ""


def _yaml(value):
    return json.dumps(value).replace('"', "")
