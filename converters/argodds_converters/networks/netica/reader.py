"""From the blocks of a .dne file to a network."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from argodds_converters.documents import InputFile
from argodds_converters.networks.assembly import FIELD_PREFIX, NO_TABLE, Draft, assemble
from argodds_converters.networks.netica.strings import split_comment, text_of
from argodds_converters.networks.netica.syntax import Block, parse
from argodds_converters.networks.text_files import NUMBER, QUOTED, Scanner, not_carried, readable
from argodds_schemas.belief_networks import BeliefNetwork, Box, Node
from argodds_schemas.network import Array
from argodds_schemas.problems import Note, ReadError, listing

HELPER_SET = "argodds_helpers"
_MAX_STATES = 1000  # for a count that a file does not spell out
_KINDS: dict[str, Literal["chance", "decision", "utility", "constant"]] = {
    "NATURE": "chance",
    "DISCONNECTED": "chance",
    "DECISION": "decision",
    "UTILITY": "utility",
    "CONSTANT": "constant",
    "ASSUME": "constant",
}
_CARRIED = {"kind", "discrete", "chance", "states", "numstates", "statetitles", "parents", "probs", "functable"}
_CARRIED |= {"title", "comment", "evidence", "value"}
_BOOKKEEPING = {"whenchanged", "belief", "EqnDirty", "AutoCompile", "autoupdate", "ElimOrder", "numdimensions"}
_INDEX = re.compile(r"#[0-9]{1,9}")


def read(file: InputFile) -> BeliefNetwork:
    scanner, net = parse(file)
    reader = _Reader(scanner, net)
    title, comment, fields = reader.text(net, "title"), reader.text(net, "comment"), reader.own_fields(net)
    drafts = [reader.draft(block) for block in net.nodes]
    nodes = assemble(drafts, file.name, reader.notes)
    return BeliefNetwork(net.name, nodes, title, comment, fields, (*reader.notes, *_left_behind(net)))


class _Reader:
    def __init__(self, scanner: Scanner, net: Block) -> None:
        self.scanner = scanner
        self.notes: list[Note] = []
        sets = [block for block in net.all("NodeSet") if block.name == HELPER_SET]
        self.helpers = {name for block in sets for name in block.entries("Nodes")}

    def draft(self, block: Block) -> Draft:
        self.scanner.node = block.name
        kind = block.word("kind") or ("DISCONNECTED" if block.kind == "param" else "NATURE")
        if kind not in _KINDS:
            raise self.error(block, "kind", f"the kind '{kind}' is unknown", f"Use one of {listing(_KINDS)}.")
        if any(delay not in ("", "0") for delay in block.entries("delays")):
            fix = "Expand the network over time in Netica, and save the result."
            raise self.error(block, "delays", "time-delay links are not supported", fix)
        if "likelihood" in block.fields:
            fix = "Enter it as a finding on a new child node."
            raise self.error(block, "likelihood", "a likelihood finding is not supported", fix)
        comment, results = split_comment(self.text(block, "comment"))
        node = Node(
            id=block.name,
            states=self.states(block),
            parents=tuple(map(readable, block.entries("parents"))),
            table=NO_TABLE,
            title=" ".join(filter(None, (line.strip(" ") for line in self.text(block, "title").split("\n")))),
            comment=comment,
            results=results,
            fields=self.own_fields(block),
            is_helper=block.name in self.helpers,
            box=self.box(block),
            place=self.scanner.place(block.start),
        )
        if _KINDS[kind] in ("utility", "constant"):
            return Draft(node, _KINDS[kind])
        node = replace(node, state_titles=self.state_titles(block, node), finding=self.finding(block, node))
        if kind == "DISCONNECTED":
            self.note(block, "disconnected", "stands in for a node of another network, and is read as a root.")
        return Draft(node if kind == "DECISION" else replace(node, table=self.table(block, node)), _KINDS[kind])

    def error(self, block: Block, name: str, problem: str, fix: str) -> ReadError:
        return self.scanner.error(problem, fix, block.fields.get(name, block).start)

    def note(self, block: Block, kind: str, message: str) -> None:
        self.notes.append(Note(kind, f"'{block.name}' {message}", self.scanner.place(block.start)))

    def texts(self, block: Block, name: str) -> list[str]:
        entries = block.entries(name)
        if not all(QUOTED.fullmatch(entry) for entry in entries if entry):
            raise self.error(block, name, f"'{name}' is not text", "Put it in one pair of double quotes.")
        texts = [text_of(entry) for entry in entries]
        if any("\ufffd" in text for text in texts):
            self.note(block, "not-carried", f"has bytes in its {name} that are not UTF-8. They become \ufffd.")
        return texts

    def text(self, block: Block, name: str) -> str:
        if (name in block.fields and not block.fields[name].value.startswith('"')) or len(block.entries(name)) > 1:
            raise self.error(block, name, f"'{name}' is not text", "Put it in one pair of double quotes.")
        return "".join(self.texts(block, name))

    def own_fields(self, block: Block) -> dict[str, str]:
        return {
            name.removeprefix(FIELD_PREFIX): self.text(user, name)
            for user in block.all("user")
            for name in user.fields
            if name.startswith(FIELD_PREFIX)
        }

    def box(self, block: Block) -> Box | None:
        centers = [visual.fields["center"] for visual in block.all("visual") if "center" in visual.fields]
        return self.scanner.box(centers[0].entries(), centers[0].start) if centers else None

    def states(self, block: Block) -> tuple[str, ...]:
        """The states' own names, or else names made from their levels or their order."""
        if names := block.entries("states"):
            return tuple(readable(name) or f"state{index}" for index, name in enumerate(names))
        levels = [readable(level) for level in block.entries("levels")]
        names = [_range_name(*bounds) for bounds in pairwise(levels)] if _is_continuous(block) else levels
        if names and len(set(names)) == len(names):
            return tuple(names)
        count = block.word("numstates") or str(len(names) or len(block.entries("statetitles")))
        if not _INDEX.fullmatch(f"#{count}") or int(count) > max(_MAX_STATES, len(names)):
            fix = f"Give a whole number up to {_MAX_STATES:,}."
            raise self.error(block, "numstates", f"'{count}' is not a number of states", fix)
        return tuple(f"state{index}" for index in range(int(count)))

    def state_titles(self, block: Block, node: Node) -> tuple[str, ...]:
        titles = self.texts(block, "statetitles")
        if any(titles[len(node.states) :]):
            raise self.error(block, "statetitles", "there are more state titles than states", "Give one for each.")
        titles += [""] * len(node.states)
        return tuple(title or state for title, state in zip(titles, node.states, strict=False)) if any(titles) else ()

    def finding(self, block: Block, node: Node) -> str | None:
        name = "evidence" if "evidence" in block.fields else "value"
        entry = block.word(name)
        return node.states[self.indices(block, name, [entry], node)[entry]] if entry else None

    def indices(self, block: Block, name: str, entries: list[str], node: Node) -> dict[str, int]:
        """The state that each entry means: by its name, by its position as in #2, or by a real value."""
        indices = {state: index for index, state in enumerate(node.states)}
        levels = np.array([float(level) if _is_level(level) else np.nan for level in block.entries("levels")])
        for entry in dict.fromkeys(entries):
            if entry in indices:
                continue
            index = int(entry[1:]) if _INDEX.fullmatch(entry) else -1
            if _is_level(entry):
                index = _level_index(float(entry), levels, _is_continuous(block))
            if not 0 <= index < len(node.states):
                problem = f"'{entry[:40]}' in '{name}' is not one of its states"
                raise self.error(block, name, problem, f"Its states are {listing(node.states) or 'missing'}.")
            indices[entry] = index
        return indices

    def table(self, block: Block, node: Node) -> Array:
        name = "probs" if "probs" in block.fields else "functable"
        entries = block.entries(name)
        if block.word("equation") not in ("", '""'):
            if not entries:
                fix = "In Netica, use Equation to Table and save the file."
                raise self.error(block, "equation", "there is an equation but no table", fix)
            if block.word("EqnDirty") == "TRUE":
                self.note(block, "stale-table", "has a table that may be older than its equation. The table is used.")
        if not node.states and _is_continuous(block):
            raise self.error(block, "discrete", "a continuous node has no levels", "Discretize it in Netica.")
        if not entries:
            return NO_TABLE
        if "@undef" in entries:
            raise self.error(block, name, "the table has undefined entries (@undef)", "Fill them in.")
        is_known = np.array([entry != "@imposs" for entry in entries])
        known = [entry for entry in entries if entry != "@imposs"]
        if name == "probs":
            if not block.fields[name].is_balanced:
                self.note(block, "brackets", "has a table whose brackets do not match. Its numbers are read in order.")
            table = np.full(len(entries), np.nan)
            table[is_known] = self.scanner.numbers(known, block.fields[name].start)
            return table
        self.scanner.require_small(node, len(entries) * len(node.states))
        indices = self.indices(block, name, known, node)
        table = np.full((len(entries), len(node.states)), np.nan)
        table[is_known] = np.array([indices[entry] for entry in known])[:, None] == np.arange(len(node.states))
        return table.ravel()


def _is_continuous(block: Block) -> bool:
    return block.word("discrete") == "FALSE"


def _is_level(word: str) -> bool:
    return word in ("INFINITY", "-INFINITY") or bool(NUMBER.fullmatch(word))


def _range_name(start: str, end: str) -> str:
    low, high = (end, start) if start == "INFINITY" or end == "-INFINITY" else (start, end)
    if low == high:
        return low
    if low == "-INFINITY":
        return f"below {high}"
    return f"{low} or more" if high == "INFINITY" else f"{low} to {high}"


def _level_index(value: float, levels: Array, is_continuous: bool) -> int:
    """The state that holds a value, or -1. A range holds its lower bound, and the highest its upper bound too."""
    low, high = np.sort([levels[:-1], levels[1:]], axis=0) if is_continuous else (levels, levels)
    choices = (low == value) & (high == value), (low <= value) & (value < high), high == value
    return next((int(holds.argmax()) for holds in choices if holds.any()), -1)


def _left_behind(net: Block) -> Iterator[Note]:
    blocks = [net, *net.nodes]
    users = (name for block in blocks for user in block.all("user") for name in user.fields)
    yield from not_carried("user fields", (name for name in users if not name.startswith(FIELD_PREFIX)))
    yield from not_carried("node sets", (block.name for block in net.all("NodeSet") if block.name != HELPER_SET))
    known = _CARRIED | _BOOKKEEPING
    names = [name for block in blocks for name in block.fields if name not in known]
    kinds = [inner.kind for block in blocks for inner in block.blocks]
    names += [kind for kind in kinds if kind not in ("node", "param", "user", "visual", "NodeSet")]
    yield from not_carried("Netica's fields", names)
