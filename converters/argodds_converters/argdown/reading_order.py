"""The order in which a reader would meet a map's statements and links: each thesis, then what bears on it.

The outline keeps the order of a map. That of a graph's nodes is no order at all, and would come out as a list of
statements and then a list of links. This one comes out as trees and whole arguments.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from argodds_schemas.maps import Link, Map

_DEEPEST = 7


def in_reading_order(argument_map: Map, theses: Sequence[str]) -> Map:
    """For a map whose arguments have one step each. The order can change which links of a circle count."""
    walk = _Walk(argument_map)
    used = {key for link in argument_map.links.values() for key in link.premises}
    rest = [key for key in argument_map.statements if key not in argument_map.structures]
    for top in [*theses, *sorted(rest, key=used.__contains__)]:
        walk.start(top)
    statements = {key: argument_map.statements[key] for key in walk.keys}
    return replace(argument_map, statements=statements, links={link.id: link for link in walk.links})


class _Walk:
    def __init__(self, argument_map: Map):
        self.keys: dict[str, None] = {}
        self.links: list[Link] = []
        self._below: dict[tuple[str, bool], list[Link]] = {}  # by a statement's key or a step's id, and which it is
        for link in argument_map.links.values():
            above = link.premises[0] if link.type == "contradiction" else link.target
            self._below.setdefault((above, link.at_link), []).append(link)
        self._blocks: deque[Link | str] = deque()  # what needs a paragraph of its own
        self._is_after_step = False

    def start(self, top: str) -> None:
        self._blocks.append(top)
        while self._blocks:
            block = self._blocks.popleft()
            if isinstance(block, str):
                self._visit(block, 0)
            elif block.argument:
                self._structure(block, block.argument)
            else:
                self.links.append(block)
                self._visit(block.premises[0], 0)

    def _structure(self, step: Link, argument: str) -> None:
        self.keys[argument] = None
        for premise in step.premises:
            self._visit(premise, 0, is_in_structure=True)
        self.links.append(step)
        self._is_after_step = True
        self._hang(self._below.pop((step.id, True), []), 1, is_in_structure=True)

    def _visit(self, key: str, depth: int, is_in_structure: bool = False) -> None:
        self.keys[key] = None
        if depth < _DEEPEST:
            self._hang(self._below.pop((key, False), []), depth + 1, is_in_structure)
        else:
            self._blocks.append(key)

    def _hang(self, links: list[Link], depth: int, is_in_structure: bool) -> None:
        for link in links:
            # Once there has been a step, an undercut of a statement must be written from the undercutter.
            if link.argument or (link.type == "undercut" and not link.at_link and self._is_after_step):
                self._blocks.append(link)
                if link.argument and not is_in_structure:
                    self.keys[link.argument] = None
            else:
                self.links.append(link)
                self._visit(link.target if link.type == "contradiction" else link.premises[0], depth, is_in_structure)
