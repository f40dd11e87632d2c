"""A bounded stream of tasks for any executor, whose workers may die."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from itertools import islice
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_order(
    function: Callable[[list[_Item]], list[_Result]],
    groups: Iterable[list[_Item]],
    executor: Executor,
    spare: Executor,
    in_flight: int,
) -> Generator[tuple[_Item, _Result | BaseException], None, None]:
    """Each item with its result, or with what became of its worker. `spare` takes over if `executor` breaks for good.

    If a group fails, the others are let finish. Its items then run one at a time, so that only the guilty are blamed.
    """

    def submit(group: list[_Item]) -> Future[list[_Result]]:
        nonlocal executor
        try:
            return executor.submit(_attempt, function, group, os.urandom(8))
        except BrokenExecutor:
            executor = spare
            return submit(group)

    waiting = iter(groups)
    window: deque[tuple[list[_Item], Future[list[_Result]]]] = deque()
    try:
        while True:
            window.extend((group, submit(group)) for group in islice(waiting, in_flight - len(window)))
            if not window:
                return
            group, future = window[0]
            if not _failure(future):
                yield from zip(group, future.result(), strict=True)
            else:
                for _, other in window:
                    _failure(other)
                for item in group:
                    future = submit([item])
                    yield item, _failure(future) or future.result()[0]
                for index, (others, other) in enumerate(list(window)[1:], 1):
                    window[index] = (others, submit(others) if _failure(other) else other)
            window.popleft()
    finally:
        for _, future in window:
            future.cancel()


def _attempt(function: Callable[[list[_Item]], list[_Result]], group: list[_Item], _token: bytes) -> list[_Result]:
    """Dask takes equal calls for one, and would answer a second attempt with the outcome of the first."""
    return function(group)


def _failure(future: Future[Any]) -> BaseException | None:
    try:
        return future.exception()
    except CancelledError as error:
        return error
