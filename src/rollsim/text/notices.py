"""Short messages and progress bars. They go to standard error, never among results."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from rollsim.text.clock import WORK_CLOCK
from rollsim.text.words import duration, printable

PATIENCE_SECONDS = 10
_MILESTONES = 10
_REDRAW_SECONDS = 0.5
_FIRST_SPELL_SECONDS = 2
_QUIET_SECONDS = 60


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def delay_notice(suspects: str, causes: str = "slow code or an endless loop") -> None:
    """Nothing can tell an endless loop in users' code from a slow one."""
    notice(
        f"Still waiting, after {PATIENCE_SECONDS} seconds, for {suspects}. "
        f"The cause may be {causes}. Ctrl-C stops."
    )


@contextmanager
def noting_delay(suspects: str) -> Iterator[None]:
    """Say what the user is waiting for, if it takes long. Time spent compiling does not count."""
    ended, due = threading.Event(), WORK_CLOCK.seconds() + PATIENCE_SECONDS

    def watch() -> None:
        while not ended.wait(_REDRAW_SECONDS):
            if WORK_CLOCK.seconds() > due:
                return delay_notice(suspects)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@contextmanager
def progress_bar(
    title: str, total: float, done: float = 0, unit: str = "games", has_terminal: bool = True
) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes how much more is done. A log gets the time left, and no bar.

    Without a title nothing is shown, as suits a step of a larger job that has its own bar.
    """
    ipython = sys.modules.get("IPython")
    if title and ipython and hasattr(ipython.get_ipython(), "kernel"):
        yield from _notebook_bar(title, total, done)
        return
    if title and not sys.stderr.isatty():
        yield _Forecast(title, total - done).advance
        return
    if not (title and has_terminal):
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


@contextmanager
def running_count(title: str, unit: str) -> Iterator[Callable[[int], None]]:
    """For work whose size is unknown. Yields a function that takes the count so far."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(printable(title))) as status:
            yield lambda count: status.update(Text(printable(f"{title}: {count:,} {unit}")))
        return
    due = WORK_CLOCK.seconds() + _FIRST_SPELL_SECONDS

    def report(count: int) -> None:
        nonlocal due
        if WORK_CLOCK.seconds() > due:
            notice(f"{title}: {count:,} {unit} so far.")
            due = WORK_CLOCK.seconds() + PATIENCE_SECONDS

    yield report


class _Forecast:
    """Says how long a step will take, by its pace in the latest spell. Spells double in length."""

    def __init__(self, title: str, left: float) -> None:
        self._title, self._left = title, left
        self._marks: list[tuple[float, float]] = []  # the time, and what was left, between spells
        self._said = self._end = 0.0  # when it last spoke, and the end that it foretold

    def advance(self, more: float) -> None:
        self._left -= more
        now = WORK_CLOCK.seconds()
        if not self._marks:
            # The wait for a first result may be a distant worker's compiling.
            self._marks = [(now, self._left)] if more > 0 else []
            return
        (began, _), (then, left_then) = self._marks[0], self._marks[-1]
        if self._left >= left_then or now - then < max(_FIRST_SPELL_SECONDS, then - began):
            return
        self._marks.append((now, self._left))
        seconds = (now - then) * self._left / (left_then - self._left)
        is_news = abs(now + seconds - self._end) > seconds / 3 or now - self._said > _QUIET_SECONDS
        # The first spell is slow, as jobs start small.
        if then > began and seconds >= PATIENCE_SECONDS and is_news:
            notice(f"{self._title}: about {duration(seconds)} left in this step.")
            self._said, self._end = now, now + seconds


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
