"""Which line each statement and link of a map stands on, when its Argdown is written anew.

Ties and circles are settled by the order in which statements first occur, so the outline keeps that order. It goes
through the links in their order too, and hangs each below a line that is still open. For a map that was read from
Argdown this finds the author's own trees again, in which an untitled statement needs only one line.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from argodds_schemas.keys import LinkKeys
from argodds_schemas.maps import MAX_NESTING, Link, Map

_DEEPEST = 8
_ARROWS = {"undercut": "_>", "contradiction": "><"}


class Line(NamedTuple):
    key: str | None  # None on an inference line
    link: Link | None = None  # the step, or the relation to the line that it hangs below
    depth: int = 0
    is_outward: bool = False  # the relation starts at the line above
    number: int = 0  # its position in a structure
    uses: tuple[int, ...] = ()  # the positions of a step's premises, where they are not the usual ones
    is_heading: bool = False  # it names the argument whose structure comes next


def outline(argument_map: Map, links: Sequence[Link], untitled: Set[str], arguments: Set[str]) -> list[Line]:
    """`links` may hold a relation more than once. Each of the `untitled` gets a single line if it can."""
    arcs = [link for link in links if _only_draws_an_arc(argument_map, link)]
    theses = sum(statement.keys.thesis for statement in argument_map.statements.values())
    order = list(argument_map.statements)
    if len(arcs) == len(links) and theses < 2:
        order, links = _from_the_tops(order, arcs)
    elif arcs:
        links = _with_arcs_in_place(argument_map, links)
    return _Outliner(argument_map, order, links, untitled, arguments).lines()


def _only_draws_an_arc(argument_map: Map, link: Link) -> bool:
    is_plain = link.type in ("support", "attack") and not link.at_link and link.argument is None
    return is_plain and link.premises[0] in (argument_map.statements[link.target].keys.given or ())


def _from_the_tops(keys: list[str], links: list[Link]) -> tuple[list[str], list[Link]]:
    """A network's statements and links as shallow trees. Only the order of its tops can change a result."""
    below: dict[str, list[Link]] = {}
    for link in links:
        below.setdefault(link.target, []).append(link)
    premises = {link.premises[0] for link in links}
    order: dict[str, None] = {}
    walked = []
    for top in sorted(keys, key=premises.__contains__):
        order[top] = None
        roots = deque([top])
        while roots:
            stack = [(link, 1) for link in reversed(below.pop(roots.popleft(), []))]
            while stack:
                link, depth = stack.pop()
                walked.append(link)
                order[premise := link.premises[0]] = None
                if depth < _DEEPEST:
                    stack += [(each, depth + 1) for each in reversed(below.pop(premise, []))]
                else:
                    roots.append(premise)
    return list(order), walked


def _with_arcs_in_place(argument_map: Map, links: Sequence[Link]) -> list[Link]:
    """Each arc of a table moves to where both of its ends have come up. The other links keep their order."""
    rank = {key: index for index, key in enumerate(argument_map.statements)}
    reached, times = 0, []
    for link in links:
        time = max(rank.get(end, 0) for end in (*link.premises, link.target))
        if not _only_draws_an_arc(argument_map, link):
            time = reached = max(reached, time)
        times.append(time)
    return [link for _, link in sorted(zip(times, links, strict=True), key=lambda pair: pair[0])]


class _Outliner:
    def __init__(self, of: Map, order: list[str], links: Sequence[Link], untitled: Set[str], arguments: Set[str]):
        self._map, self._order, self._links = of, order, list(links)
        self._untitled, self._arguments = untitled, arguments
        self._rank = {key: index for index, key in enumerate(order)}
        self._named = {statement.name: key for key, statement in of.statements.items()}
        self._conclusions = {key: of.links[each.steps[-1]].target for key, each in of.structures.items()}
        self._owners = {self._named.get(link.owner) for link in links if link.owner != link.id}
        self._last_use = {end: index for index, link in enumerate(links) for end in self._ends(link)}
        self._steps = deque(link for link in links if link.argument)  # those that are still to be written
        self._undercuts = Counter(link.target for link in links if link.at_link)
        self._lines: list[Line] = []
        self._path: list[Line] = []  # the lines that are open, from the top of the block down
        self._known = 0  # how many statements have come up
        self._next = 0  # how many links are written
        self._is_after_inference = False

    def lines(self) -> list[Line]:
        while self._next < len(self._links):
            if self._steps and self._try_structure(self._steps[0].argument or ""):
                continue
            link = self._links[self._next]
            ends = self._members(link.argument) if link.argument else self._ends(link)
            if self._known < max(self._rank[end] for end in ends if end is not None):
                self._introduce()
            elif link.argument:
                self._force_structure(link.argument)
            else:
                self._relate(link)
        while self._known < len(self._order):
            self._introduce()
        return self._lines

    def _ends(self, link: Link) -> tuple[str, str | None]:
        """What a relation is written from and to. An inference has no name, unless it is its argument's last."""
        source, target = link.premises[0], link.target
        name = target if link.at_link else self._map.statements[target].name
        origin = self._named.get(link.id.rpartition(_ARROWS.get(link.type, "->") + name)[0], "")
        source = origin if self._conclusions.get(origin) == source else source
        if not link.at_link:
            return source, target
        argument = self._map.links[target].argument
        return source, argument if argument and self._map.structures[argument].steps[-1] == target else None

    def _members(self, argument: str) -> list[str]:
        structure = self._map.structures[argument]
        return [argument, *structure.premises, *(self._map.links[step].target for step in structure.steps)]

    def _add(self, line: Line) -> bool:
        """Write a line, unless its statement would come up out of turn."""
        if line.key is not None:
            if self._rank[line.key] > self._known:
                return False
            self._known += self._rank[line.key] == self._known
        self._is_after_inference |= line.key is None
        self._lines.append(line)
        self._path = [*self._path[: line.depth], line]
        return True

    def _introduce(self) -> None:
        if not self._restate(self._order[self._known]):
            self._add(Line(self._order[self._known]))

    def _restate(self, key: str | None) -> bool:
        """Hang an argument below its conclusion, or the reverse. Argdown makes no link of such a line."""
        for line in reversed(self._path if key and key not in self._untitled else ()):
            for argument, conclusion in ((key, line.key), (line.key, key)):
                if argument and conclusion and self._conclusions.get(argument) == conclusion:
                    echo = Link("", "support", (argument,), conclusion, LinkKeys(), {}, "")
                    return self._add(Line(key, echo, line.depth + 1, key == conclusion))
        return False

    def _relate(self, link: Link) -> None:
        source, target = self._ends(link)
        following = self._links[self._next + 1 : self._next + 2]
        starts_a_tree = _only_draws_an_arc(self._map, link) or any(self._ends(each)[1] == target for each in following)
        must_stay_open = any(
            line.key in self._untitled and self._last_use.get(line.key, -1) >= self._next for line in self._path
        )
        may_point_out = must_stay_open or not starts_a_tree or not self._may_point_in(link)
        deepest = MAX_NESTING if must_stay_open or source in self._untitled else _DEEPEST
        if self._hang(link, may_point_out, deepest) or (must_stay_open and self._hang_by_restating(link)):
            return
        root, child = (target, source) if self._may_point_in(link) else (source, target)
        if child in self._untitled and child in self._owners:
            root, child = child, root
        self._add(Line(root))
        self._add(Line(child, link, 1, is_outward=root == source and (root != target or not self._may_point_in(link))))
        self._next += 1

    def _may_point_in(self, link: Link) -> bool:
        """The official parser takes an undercut below a statement for one of the latest inference."""
        is_misread = link.type == "undercut" and not link.at_link and link.target not in self._arguments
        return link.type != "contradiction" and not (is_misread and self._is_after_inference)

    def _hang(self, link: Link, may_point_out: bool = True, deepest: int = MAX_NESTING) -> bool:
        source, target = self._ends(link)
        for line in reversed(self._path[:deepest]):
            is_target = line.key == target if line.key else link.at_link and line.link is self._map.links[link.target]
            is_outward = not (is_target and self._may_point_in(link))
            child = target if is_outward else source
            if child is None or (is_outward and not (may_point_out and line.key == source)):
                continue
            # Link keys serve all of a statement's links only from a line that is no relation.
            if child in self._untitled and (self._rank[child] < self._known or child in self._owners):
                continue
            if self._add(Line(child, link, line.depth + 1, is_outward)):
                self._next += 1
                return True
        return False

    def _hang_by_restating(self, link: Link) -> bool:
        return any(self._restate(end) and self._hang(link) for end in self._ends(link))

    def _try_structure(self, argument: str) -> bool:
        """Write a structure here, if all that comes up before its conclusion can hang inside it."""
        before = self._path, self._known, self._next, self._is_after_inference
        length = len(self._lines)
        is_written = self._rank[argument] <= self._known and all(map(self._reach, self._structure(argument)))
        if is_written and self._has_inner_undercuts(argument, self._lines[length:]):
            for _ in self._map.structures[argument].steps:
                self._steps.popleft()
            return True
        self._path, self._known, self._next, self._is_after_inference = before
        del self._lines[length:]
        return False

    def _has_inner_undercuts(self, argument: str, lines: list[Line]) -> bool:
        """Those of any step but the last can stand nowhere but below their step."""
        written = Counter(line.link.target for line in lines if line.link and line.link.at_link)
        return all(written[step] == self._undercuts[step] for step in self._map.structures[argument].steps[:-1])

    def _reach(self, line: Line) -> bool:
        """Write a line of a structure, after the relations that hang below the line before it."""
        while self._path and not (line.is_heading or line.number == 1):
            link = self._links[self._next] if self._next < len(self._links) else None
            is_due = line.key is not None and self._rank[line.key] <= self._known
            if link and not link.argument and self._hang(link):
                continue
            if is_due or link is line.link or not link:
                break
            is_restated = self._known < len(self._order) and self._restate(self._order[self._known])
            if not is_restated and (link.argument or not self._hang_by_restating(link)):
                return False
        self._next += line.key is None
        return self._add(line)

    def _force_structure(self, argument: str) -> None:
        """Write a structure whose statements have all come up, with just the undercuts that can stand nowhere else."""
        steps = self._map.structures[argument].steps
        rest = self._links[self._next :]
        undercuts = [link for link in rest if link.at_link and link.target in steps[:-1]]
        while self._known <= max(
            self._rank[key] for key in [*self._members(argument), *(u.premises[0] for u in undercuts)]
        ):
            self._introduce()
        for line in self._structure(argument):
            self._add(line)
            for link in undercuts:
                if line.link and link.target == line.link.id:
                    self._add(Line(self._ends(link)[0], link, 1))
        self._links[self._next :] = [link for link in rest if link.argument != argument and link not in undercuts]
        self._steps = deque(step for step in self._steps if step.argument != argument)

    def _structure(self, argument: str) -> Iterator[Line]:
        """Each premise stands as late as it can, before the first step that needs it."""
        yield Line(argument, is_heading=True)
        structure = self._map.structures[argument]
        steps = [self._map.links[step] for step in structure.steps]
        waiting = deque(structure.premises)
        numbered: list[str] = []
        firsts = []  # for each step, how many numbered lines come before its conclusion
        for step in steps:
            needed = set(step.premises).difference(numbered).intersection(waiting)
            while waiting and (
                needed or step is steps[-1] or self._known <= self._rank[waiting[0]] < self._rank[step.target]
            ):
                needed.discard(waiting[0])
                numbered.append(waiting.popleft())
            firsts.append(len(numbered))
            numbered.append(step.target)
        position = {key: number for number, key in reversed(list(enumerate(numbered, 1)))}
        start = 0
        for step, end in zip(steps, firsts, strict=True):
            yield from (Line(numbered[at], number=at + 1) for at in range(start + (step is not steps[0]), end))
            is_usual = tuple(dict.fromkeys(numbered[start:end])) == step.premises
            yield Line(None, step, uses=() if is_usual else tuple(position[key] for key in step.premises))
            yield Line(step.target, number=end + 1)
            start = end
