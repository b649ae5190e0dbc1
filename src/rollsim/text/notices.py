"""Short messages about what rollsim is doing. They go to standard error, never among results."""

import sys
from contextlib import AbstractContextManager, redirect_stdout

from rollsim.text.words import printable


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def printing_aside() -> AbstractContextManager[object]:
    """Keeps what a user's policy prints out of the results."""
    return redirect_stdout(sys.stderr)
