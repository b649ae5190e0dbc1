"""Short messages and progress bars. They go to standard error, never among results."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rollsim.text.words import printable

PATIENCE_SECONDS = 10
_MILESTONES = 10


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def delay_notice(suspects: str) -> None:
    """Nothing can tell an endless loop in users' code from a slow one."""
    notice(
        f"Still waiting, after {PATIENCE_SECONDS} seconds, for {suspects}. "
        "The cause may be compiling, slow code or an endless loop. Ctrl-C stops."
    )


@contextmanager
def noting_delay(suspects: str) -> Iterator[None]:
    timer = threading.Timer(PATIENCE_SECONDS, delay_notice, [suspects])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextmanager
def progress_bar(
    title: str, total: float, done: float = 0, unit: str = "games"
) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes how much more is done. The bar shows only on a terminal.

    Without a title there is none, as for a step of something that has its own.
    """
    if not (title and sys.stderr.isatty()):
        yield lambda _more: None
        return
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Rate(progress.ProgressColumn):
        def render(self, task: Any) -> Text:
            return Text(f"{task.speed:,.0f} {unit}/s" if task.speed and unit else "")

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        Rate(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(title, total=total, completed=int(done))
        yield lambda more: bar.advance(task, more)


@contextmanager
def milestones(
    title: str, total: float, done: float = 0, unit: str = ""
) -> Iterator[Callable[[float, Callable[[], str]], None]]:
    """A progress bar or, in a log, a line at each tenth. Yields `reach(done, news)`."""

    def reach(now: float, news: Callable[[], str]) -> None:
        nonlocal done
        advance(now - done)
        before, after = (min(int(_MILESTONES * each / total), _MILESTONES) for each in (done, now))
        if after > before and not sys.stderr.isatty():
            notice(f"{after / _MILESTONES:.0%}: {news()}")
        done = now

    with progress_bar(title, total, done, unit) as advance:
        yield reach
