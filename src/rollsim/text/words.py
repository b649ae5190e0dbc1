"""Matching the words that people type, and putting words into sentences."""

import difflib
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SPELLINGS = {"colour": "color", "gray": "grey", "neighbour": "neighbor"}
_LONGEST_QUOTE = 80


def fold(word: str) -> str:
    """The form in which two spellings of one word are equal."""
    word = unicodedata.normalize("NFKC", word).casefold()
    for spelling, usual in _SPELLINGS.items():
        word = word.replace(spelling, usual)
    return re.sub(r"[\s_\u2010-\u2015-]+", "", word)


def match(word: str, valid: Iterable[str]) -> str | None:
    """The valid word that was meant, whatever the case, separators or spelling."""
    words = list(valid)
    if word in words:
        return word
    folded = fold(word)
    return next((each for each in words if fold(each) == folded), None)


def suggest(word: str, valid: Iterable[str]) -> str:
    """A remedy for an unknown word: the nearest valid one, and the others if they are few."""
    by_fold = {fold(each): each for each in valid}
    nearest = difflib.get_close_matches(fold(word[:_LONGEST_QUOTE]), by_fold, n=1)
    parts = [f"Did you mean '{by_fold[nearest[0]]}'?"] if nearest else []
    if 0 < len(by_fold) <= 30:
        parts.append(f"Valid here: {', '.join(by_fold.values())}.")
    return " ".join(parts)


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters appear as escapes."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda hit: repr(hit[0])[1:-1], text)


def quote(text: str) -> str:
    """A user's words in quotes, cut short if they would drown a message."""
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    return f"'{printable(text)}'".replace("\n", "\\n")


def shell_command(*arguments: object) -> str:
    """A command to paste into a shell of the user's system: on Windows, cmd or PowerShell."""
    words = [str(argument) for argument in arguments]
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    if re.fullmatch(r"[\w.:/\\-]+", word):
        return word
    # Each shell expands its variables within double quotes; only PowerShell has literal ones.
    if re.search(r"[$`\u201c-\u201e]|%.+%", word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'


def listed(items: Iterable[str], last: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def cut_short(items: list[str], most: int) -> list[str]:
    """The first few items, and then '3 more' in place of any others."""
    return [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items


def counted(count: int, noun: str) -> str:
    """'1 game', '2,000 games', '3 policies'."""
    if count != 1:
        noun = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|ch|sh)$", r"\1e", noun)) + "s"
    return f"{count:,} {noun}"


def duration(seconds: float) -> str:
    """'40 seconds', '12 minutes', '3 days': two digits at most, as befits an estimate."""
    units = {"day": 86_400, "hour": 3600, "minute": 60}
    unit = next((unit for unit, length in units.items() if seconds >= 2 * length), "second")
    return counted(round(float(f"{seconds / units.get(unit, 1):.2g}")), unit)


def percent(share: float) -> str:
    """A counted share, to two digits. Only none and all are shown as 0% and 100%."""
    return "over 99%" if 0.995 <= share < 1 else f"{Decimal(f'{100 * share:.2g}'):f}%"
