"""Short messages about what rollsim is doing. They go to standard error, never among results."""

import sys

from rollsim.core.words import printable


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
