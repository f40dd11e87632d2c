"""The syntax of a .dne file: blocks, `node A { ... };`, that hold blocks and fields, `states = (yes, no);`.

A field keeps its value as source text, so that one that nobody asks for costs nothing and is never misread.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from argodds_converters.documents import InputFile
from argodds_converters.networks.text_files import C_COMMENT, STRING, Scanner

_WORD = re.compile(r"\w+")
_VALUE = re.compile(rf'(?:[^;={{}}"/]++|{STRING}|{C_COMMENT})++')
_COMMENT = re.compile(C_COMMENT)
_STRING_OR_COMMENT = re.compile(f"{STRING}|{C_COMMENT}")
_TOKEN = re.compile(rf'{C_COMMENT}|({STRING}|,|[^\s,()"/]+)')
_NO_BRACKETS = str.maketrans("()", "  ")


class Field(NamedTuple):
    value: str
    start: int  # of its name
    value_start: int
    end: int  # after its semicolon
    is_balanced: bool

    def entries(self) -> list[str]:
        """The atoms of the value with all nesting flattened. An empty slot keeps its place."""
        if '"' not in self.value:
            entries = [entry.strip() for entry in _COMMENT.sub(" ", self.value).translate(_NO_BRACKETS).split(",")]
        else:
            slots: list[list[str]] = [[]]
            for token in filter(None, _TOKEN.findall(self.value)):
                if token == ",":
                    slots.append([])
                else:
                    slots[-1].append(token)
            entries = [" ".join(slot) for slot in slots]
        return [] if entries == [""] else entries


@dataclass
class Block:
    kind: str
    name: str
    start: int
    close: int = 0  # where its closing brace is
    fields: dict[str, Field] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    def all(self, *kinds: str) -> list["Block"]:
        return [block for block in self.blocks if block.kind in kinds]

    def entries(self, name: str) -> list[str]:
        return self.fields[name].entries() if name in self.fields else []

    def word(self, name: str) -> str:
        return ", ".join(self.entries(name))

    @property
    def nodes(self) -> list["Block"]:
        return self.all("node", "param")


def parse(file: InputFile) -> tuple[Scanner, Block]:
    """The file's one network."""
    scanner = Scanner(file, C_COMMENT)
    if "\0" in file.text[:1000]:
        raise scanner.error("this is not a Netica text file", "In Netica, use Save As and choose .dne.", 0)
    top = Block("file", "", 0)
    open_blocks = [top]
    while len(open_blocks) > 1 or not scanner.is_done:
        start = scanner.at
        if len(open_blocks) > 1 and scanner.take("}"):
            open_blocks.pop().close = start
            scanner.take(";")
            if len(open_blocks) <= 2:
                scanner.node = ""
        elif block := _item(scanner, open_blocks[-1]):
            open_blocks[-1].blocks.append(block)
            open_blocks.append(block)
            scanner.require_shallow(len(open_blocks) - 1, start)
    networks = top.all("bnet")
    if len(networks) != 1:
        problem = f"this file holds {len(networks)} networks"
        raise scanner.error(problem, "Save one network, as 'bnet Name { ... };'.", networks[1].start if networks else 0)
    if stray := top.nodes:
        raise scanner.error(f"'{stray[0].name}' is outside the network", "Look for an extra '}'.", stray[0].start)
    for block in networks[0].blocks:
        if block.kind not in ("node", "param", "user") and block.fields.keys() & {"kind", "states", "parents", "probs"}:
            problem = f"'{block.name}' has the fields of a node, but is a '{block.kind}'"
            raise scanner.error(problem, f"Open it with 'node {block.name}'.", block.start)
    return scanner, networks[0]


def _item(scanner: Scanner, parent: Block) -> Block | None:
    """Read a field into its block, or the opening of a new block."""
    start = scanner.at
    word = scanner.expect(_WORD, "a field, a block or '}'")
    if scanner.take("="):
        value_start = scanner.at
        value = scanner.take(_VALUE)
        if scanner.take("{"):
            return Block(value.strip(), word, start)  # a font
        scanner.expect(";", f"the ';' that ends '{word}'")
        is_balanced = scanner.is_balanced(_STRING_OR_COMMENT.sub("", value), start)
        if not is_balanced and word != "probs":  # whose brackets mean nothing, and whose size and sums are checked
            raise scanner.error("the brackets do not match", "Close each '(' with one ')'.", start)
        if word in parent.fields:
            raise scanner.error(f"'{word}' is given twice", "Remove one.", start)
        parent.fields[word] = Field(value, start, value_start, scanner.last_end, is_balanced)
        return None
    name = scanner.expect(_WORD, f"'=' or a name after '{word}'")
    if word == "define":
        name = scanner.take(_WORD) or name
    if word in ("node", "param", "define"):
        if parent.kind not in ("bnet", "file"):
            raise scanner.error(f"the node '{name}' starts too early", "Close the block before it with '};'.", start)
        scanner.node = name
    if word == "define" or scanner.take("("):
        raise scanner.error("inheritance is not supported", "Write out each node's fields in the node itself.", start)
    scanner.expect("{")
    return Block(word, name, start)
