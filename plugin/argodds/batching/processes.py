"""Local workers, as an executor that outlives any one of them."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, NamedTuple, TypeVar

_Result = TypeVar("_Result")

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class _Process(NamedTuple):
    """It has a session of its own, so that Ctrl-C reaches only the caller. It ends when its calls do."""

    calls: IO[bytes]
    results: IO[bytes]
    kill: Callable[[], None]
    wait: Callable[[], int]

    def close(self) -> None:
        for stream in (self.calls, self.results):
            with suppress(OSError):
                stream.close()


class Workers(ThreadPoolExecutor):
    """Each thread hands its calls to a process, which is replaced if it dies.

    A `ProcessPoolExecutor` would lose all its work with one worker, could not be stopped at once, and might run the
    caller's script again in each worker.
    """

    def __init__(self, count: int):
        super().__init__(count)
        self._alive: set[_Process] = set()
        self._idle: list[_Process] = []
        self._lock = threading.Lock()
        self._is_stopped = False

    def fork(self, count: int) -> None:
        """Start workers as copies of this process, if that is safe. It spares each the imports."""
        for _ in range(count if sys.platform == "linux" and threading.active_count() == 1 else 0):
            with suppress(OSError):
                self._idle.append(_forked(self._idle))
                self._alive.update(self._idle)

    def submit(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        return super().submit(self._call, (function, arguments, keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """No call is waited for, since workers have nothing to save."""
        with self._lock:
            self._is_stopped = True
            for process in self._alive:
                process.kill()
        super().shutdown(cancel_futures=True)
        while self._alive:
            self._end(next(iter(self._alive)))

    def _call(self, call: object) -> Any:
        with self._lock:
            if self._is_stopped:
                raise CancelledError
            process = self._idle.pop() if self._idle else _started()
            self._alive.add(process)
        try:
            process.calls.write(pickle.dumps(call))
            process.calls.flush()
            result = pickle.load(process.results)
        except (OSError, EOFError, pickle.UnpicklingError):
            code = self._end(process)
            raise ChildProcessError(f"signal {-code}" if code < 0 else f"exit code {code}") from None
        self._idle.append(process)
        return result

    def _end(self, process: _Process) -> int:
        with self._lock:
            self._alive.remove(process)
        process.close()
        return process.wait()


def _started() -> _Process:
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import os, {__name__} as it; it.serve(0, os.dup(1))"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,
    )
    assert process.stdin
    assert process.stdout
    return _Process(process.stdin, process.stdout, process.kill, process.wait)


def _forked(others: list[_Process]) -> _Process:
    (calls_out, calls_in), (results_out, results_in) = os.pipe(), os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.setsid()
            os.close(calls_in)
            os.close(results_out)
            for other in others:
                other.close()
            serve(calls_out, results_in)
        finally:
            os._exit(1)
    os.close(calls_out)
    os.close(results_in)
    return _Process(
        os.fdopen(calls_in, "wb"),
        os.fdopen(results_out, "rb"),
        lambda: os.kill(pid, signal.SIGKILL),
        lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]),
    )


def serve(calls_from: int, results_to: int) -> None:
    """The life of a worker, between two file descriptors. It collects garbage only between calls."""
    os.dup2(2, 1)  # whatever a format prints must stay out of the results
    gc.disable()
    ended = (EOFError, BrokenPipeError, pickle.UnpicklingError)
    with suppress(*ended), open(calls_from, "rb") as calls, open(results_to, "wb") as results:
        while True:
            gc.freeze()
            function, arguments, keywords = pickle.load(calls)
            pickle.dump(function(*arguments, **keywords), results)
            results.flush()
            gc.collect()
