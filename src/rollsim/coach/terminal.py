"""Advice and reviews on standard output."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

from rollsim.text.words import printable

_WIDEST = 100


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def say_sentences(sentences: Iterable[str], bullet: str = "") -> None:
    """Wrapped on a terminal; one to a line when piped."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else sys.maxsize
    for sentence in sentences:
        say(textwrap.fill(bullet + sentence, width, subsequent_indent=" " * len(bullet)))
