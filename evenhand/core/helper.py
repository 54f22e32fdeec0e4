"""A second process for work that someone waits for, to avoid the GIL or a heavy import.

It is not from `multiprocessing`, which would run a user's script again to start it. It ends when
its input closes, and so never outlives this process.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from evenhand.core import jobs
from evenhand.core.errors import EvenhandError


class Helper(ThreadPoolExecutor):
    """Runs functions in another process, one at a time. All that is passed must be picklable."""

    def __init__(self, **options: Any) -> None:
        """`options` are those of `jobs.spawn`."""
        super().__init__(1)
        pipe = subprocess.PIPE
        self._process = jobs.spawn(__name__, stdin=pipe, stdout=pipe, **options)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Return a function's result, waiting on this thread, which may be a daemon."""
        return self._ask(pickle.dumps((function, arguments, {})))

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._ask, pickle.dumps((fn, args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures)
        self._process.communicate()

    def _ask(self, request: bytes) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            result, error = pickle.load(self._process.stdout)
        except (OSError, EOFError) as lost:
            raise EvenhandError("A helper process died. Memory may have run out.") from lost
        if error:
            raise error
        return result


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the process that it helps.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Libraries print, even from C.
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
        while True:
            answers.write(pickle.dumps(_outcome(*pickle.load(sys.stdin.buffer))))
            answers.flush()
    os._exit(0)  # Nothing is left to write, and the other process is waiting.


def _outcome(
    function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments, **keywords), None
    except Exception as error:
        return None, error


if __name__ == "__main__":
    _serve()
