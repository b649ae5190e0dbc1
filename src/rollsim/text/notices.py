"""Short messages and progress bars. They go to standard error, never among results."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from rollsim.text.words import printable

PATIENCE_SECONDS = 10
_MILESTONES = 10
_REDRAW_SECONDS = 0.5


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
    title: str, total: float, done: float = 0, unit: str = "games", has_terminal: bool = True
) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes how much more is done. Only terminals and notebooks show it.

    Without a title there is none, as for a step of something that has its own.
    """
    ipython = sys.modules.get("IPython")
    if title and ipython and hasattr(ipython.get_ipython(), "kernel"):
        yield from _notebook_bar(title, total, done)
        return
    if not (title and has_terminal and sys.stderr.isatty()):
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
    title: str, total: float, done: float = 0, unit: str = "", has_terminal: bool = True
) -> Iterator[Callable[[float, Callable[[], str]], None]]:
    """A progress bar or, in a log, a line at each tenth. Yields `reach(done, news)`."""

    def reach(now: float, news: Callable[[], str]) -> None:
        nonlocal done
        advance(now - done)
        before, after = (min(int(_MILESTONES * each / total), _MILESTONES) for each in (done, now))
        if after > before and not sys.stderr.isatty():
            notice(f"{after / _MILESTONES:.0%}: {news()}")
        done = now

    with progress_bar(title, total, done, unit, has_terminal) as advance:
        yield reach


def _notebook_bar(title: str, total: float, done: float) -> Iterator[Callable[[float], None]]:
    """It needs no widgets. A short stage shows nothing, so that a loop of them stays quiet."""
    from IPython.display import DisplayHandle

    handle, began = DisplayHandle(), time.monotonic()
    drawn = began

    def draw(note: str) -> None:
        nonlocal drawn
        share = min(done / total, 1) if total else 1
        text = f"{share:.0%}, {note}"
        bar = f'{escape(title)} <progress value="{share:.3f}"></progress> {text}'
        show = handle.display if drawn == began else handle.update
        show({"text/html": bar, "text/plain": f"{title}: {text}"}, raw=True)
        drawn = time.monotonic()

    def advance(more: float) -> None:
        nonlocal done
        done += more
        if (now := time.monotonic()) - drawn > _REDRAW_SECONDS and done > first:
            draw(f"{(now - began) * max(total - done, 0) / (done - first):,.0f} s left")

    first = done
    yield advance
    if drawn != began:
        draw(f"in {time.monotonic() - began:,.1f} s")
