"""The two graph walks that every run needs. Importing networkx would take longer than annotating a usual map."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def strong_components(successors: Mapping[_Node, Sequence[_Node]], starts: Iterable[_Node]) -> Iterator[list[_Node]]:
    """The strongly connected components that can be reached from the starts, each after all those that it leads to."""
    position: dict[_Node, float] = {}  # on the stack; infinite once its component is done
    stack: list[_Node] = []
    boundaries: list[int] = []
    for start in starts:
        walk: list[tuple[int, Iterator[_Node]]] = [(-1, iter([start]))]
        while walk:
            for node in walk[-1][1]:
                if node not in position:
                    position[node] = len(stack)
                    boundaries.append(len(stack))
                    walk.append((len(stack), iter(successors.get(node, ()))))
                    stack.append(node)
                    break
                while boundaries and position[node] < boundaries[-1]:
                    boundaries.pop()
            else:
                first = walk.pop()[0]
                if boundaries and boundaries[-1] == first:
                    component = stack[boundaries.pop() :]
                    del stack[first:]
                    position.update(dict.fromkeys(component, float("inf")))
                    yield component


def distances(successors: Mapping[_Node, Sequence[_Node]], starts: Iterable[_Node]) -> dict[_Node, int]:
    """The length of the shortest path from any of the starts to each node that has one."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for node in queue:
        for other in successors.get(node, ()):
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found
