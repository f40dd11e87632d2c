"""Processes that may die, and a bounded stream of tasks for any executor."""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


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


class Workers(ThreadPoolExecutor):
    """Each thread hands its calls to a process of its own, and replaces it if it dies.

    A `ProcessPoolExecutor` would lose all its work with one worker, could not be stopped at once, and would run the
    caller's script again in each worker.
    """

    def __init__(self, count: int):
        super().__init__(count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_stopped = False

    def submit(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        return super().submit(self._call, (function, arguments, keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Nothing is waited for, since workers have nothing to save."""
        with self._lock:
            self._is_stopped = True
            for process in self._processes.values():
                process.kill()
        super().shutdown(cancel_futures=True)
        while self._processes:
            _end(self._processes.popitem()[1])

    def _call(self, call: object) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._is_stopped:
                raise CancelledError
            process = self._processes[thread] = self._processes.get(thread) or _start()
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(pickle.dumps(call))
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                del self._processes[thread]
            code = _end(process)
            raise ChildProcessError(f"signal {-code}" if code < 0 else f"exit code {code}") from None


def _start() -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C reaches only the caller. It ends when its input does."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,
    )


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(OSError), process:
        pass
    return process.wait()


def serve() -> None:
    """The life of a worker."""
    gc.disable()  # as in the API, but collecting after each call
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # whatever a format prints must stay out of the results
        while True:
            function, arguments, keywords = pickle.load(sys.stdin.buffer)
            results.write(pickle.dumps(function(*arguments, **keywords)))
            results.flush()
            gc.collect()
            gc.freeze()
