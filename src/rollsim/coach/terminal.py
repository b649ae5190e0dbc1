"""Advice and reviews on standard output."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

from rollsim.coach.advice import Advice
from rollsim.report.terminal import print_listing
from rollsim.text.words import printable

_WIDEST = 100


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def say_sentences(sentences: Iterable[str], bullet: str = "") -> None:
    """Wrapped on a terminal; one to a line when piped."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else sys.maxsize
    for sentence in sentences:
        say(textwrap.fill(bullet + sentence, width, subsequent_indent=" " * len(bullet)))


def print_advice(advice: Advice) -> None:
    say("\n".join([*advice.picture, ""]))
    print_listing(advice.listing)
    say()
    say_sentences(advice.explanation)
    say()
    say_sentences([advice.method, *(f"Note: {warning}" for warning in advice.warnings)])
