"""Short messages about what rollsim is doing. They go to standard error, never among results."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout

from rollsim.text.words import printable

PATIENCE_SECONDS = 10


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


def printing_aside() -> AbstractContextManager[object]:
    """Keeps what a user's policy prints out of the results."""
    return redirect_stdout(sys.stderr)
