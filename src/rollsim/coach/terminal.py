"""What the coach's commands print with."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from rollsim.text.words import printable

_WIDEST = 100


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def show(*lines: str | Text) -> None:
    """As `say`, but with the lines' colors if the terminal takes them."""
    console = Console(soft_wrap=not _on_terminal(), force_jupyter=False)
    for line in lines:
        if isinstance(line, Text):
            console.print(line)
        else:
            say(line)


def say_sentences(sentences: Iterable[str], bullet: str = "") -> None:
    """Wrapped on a terminal; one to a line when piped."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) if _on_terminal() else sys.maxsize
    for sentence in sentences:
        say(textwrap.fill(bullet + sentence, width, subsequent_indent=" " * len(bullet)))


def say_notes(warnings: Iterable[str]) -> None:
    say_sentences(f"Note: {warning}" for warning in warnings)


def _on_terminal() -> bool:
    return sys.stdout.isatty()
