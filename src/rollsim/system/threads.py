"""Running compiled work on every core, while the main thread stays free to hear Ctrl-C."""

import queue
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import Any, Self, TypeVar

from rollsim.text.notices import noting_delay

MAX_THREADS = 1024
WAKE_SECONDS = 0.1  # on Windows, Ctrl-C is heard only when a wait ends

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """The cores that this process may use, by its affinity and its container's CPU quota."""
    import loky

    return int(loky.cpu_count())


class ThreadPool:
    """Unlike the standard pool, it never waits at exit: a compiled loop cannot be interrupted."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or core_count()
        self._waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._closed = False
        for _ in range(self.size):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(self, function: Callable[..., Result], *arguments: Any) -> "Future[Result]":
        future: Future[Result] = Future()
        self._waiting.put((future, function, arguments))
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._closed = True
        for _ in range(self.size):
            self._waiting.put(None)

    def _work(self) -> None:
        while (job := self._waiting.get()) is not None and not self._closed:
            future, function, arguments = job
            try:
                future.set_result(function(*arguments))
            except BaseException as error:
                future.set_exception(error)


def result_of(future: "Future[Result]") -> Result:
    """Wait for a result, and hear Ctrl-C meanwhile. `Future.result` alone is deaf on Windows."""
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result(timeout=0)


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """The function of each item, in order."""
    with ThreadPool(threads) as pool:
        futures = [pool.submit(function, item) for item in items]
        return [result_of(future) for future in futures]


def watched(suspects: str, function: Callable[..., Result], *arguments: Any) -> Result:
    """For a call that may never end: a note names the suspects, and Ctrl-C is heard."""
    with noting_delay(suspects), ThreadPool(1) as pool:
        return result_of(pool.submit(function, *arguments))
