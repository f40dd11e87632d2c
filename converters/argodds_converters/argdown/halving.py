"""Which of many changes to a file can be made together, when each try means reading the whole file again."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

_Change = TypeVar("_Change")
_Outcome = TypeVar("_Outcome")


def accept_by_halving(
    candidates: list[_Change], attempt: Callable[[list[_Change]], _Outcome], most_tries: int
) -> tuple[list[_Change], _Outcome | None]:
    """The changes that pass together, and the outcome of that attempt. What is untried in the end is left out."""
    accepted: list[_Change] = []
    last = None
    groups = deque([candidates])
    for _ in range(most_tries):
        if not groups:
            break
        group = groups.popleft()
        if outcome := attempt(accepted + group):
            accepted += group
            last = outcome
        elif half := len(group) // 2:
            groups += group[:half], group[half:]
    return accepted, last
