"""The threads on which the coach works, however deep in a game's coach the work is shared out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rollsim.system import threads
from rollsim.system.threads import Item, Result

_COUNT: ContextVar[int | None] = ContextVar("threads", default=None)


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """With None, there is one for each core."""
    before = _COUNT.set(count)
    try:
        yield
    finally:
        _COUNT.reset(before)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The function of each item, in order. What it shares out in turn gets no further threads."""

    def alone(item: Item) -> Result:
        with using_threads(1):
            return function(item)

    return threads.in_threads(alone, items, _COUNT.get())
