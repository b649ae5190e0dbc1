"""From intervals to verdicts, and from many verdicts to a few words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rollsim.analysis.claims import SUPPORTED, UNRESOLVED
from rollsim.stats.intervals import Estimate
from rollsim.text.words import listed

FAIR, UNFAIR = "fair", "unfair"
MORE, LESS, ALIKE = "more", "less", "alike"
YES, NO = "yes", "no"
NOT_TESTED = "not tested"
IN_BOTH, IN_ALL = " in both", " in all"


class Verdict(NamedTuple):
    """On one rule set; or, with `against`, on how it differs from another."""

    rule_set: str
    word: str
    against: str = ""
    estimate: Estimate | None = None  # what the word rests on, where that is one figure
    only: str = ""  # such as ' with 4 players', if other counts differ


def compared(gap: Estimate, tolerance: float) -> str:
    """Whether a gap is surely beyond the tolerance on either side, or surely within it."""
    if gap.low > tolerance:
        return MORE
    if gap.high < -tolerance:
        return LESS
    return ALIKE if -tolerance <= gap.low and gap.high <= tolerance else UNRESOLVED


def beyond(gap: Estimate, tolerance: float) -> str:
    return {MORE: YES, LESS: YES, ALIKE: NO}.get(compared(gap, tolerance), UNRESOLVED)


def fairness(shares: Sequence[Estimate], tolerance: float) -> str:
    words = {beyond(share.shifted(-1 / len(shares)), tolerance) for share in shares}
    return UNFAIR if YES in words else UNRESOLVED if UNRESOLVED in words else FAIR


def overall(verdicts: Sequence[Verdict]) -> str:
    """One verdict on a claim that was tested under several rule sets."""
    words = {each.word for each in verdicts}
    if len(words) <= 1:
        return words.pop() if words else NOT_TESTED
    return f"partly {SUPPORTED}" if SUPPORTED in words else UNRESOLVED


def with_players(counts: Iterable[int]) -> str:
    return f" with {listed(map(str, counts), 'or')} players"


def where(some: Sequence[str], names: Sequence[str]) -> str:
    """Such as ' in both' or ' in Wuppertal'. It is empty if there is only one rule set."""
    if len(some) < len(names):
        return f" in {listed(some)}"
    return {1: "", 2: IN_BOTH}.get(len(names), IN_ALL)


def grouped(verdicts: Sequence[Verdict], names: Sequence[str]) -> list[tuple[Verdict, str]]:
    """One of each different verdict, with where it applies. The unresolved come last."""
    groups: dict[tuple[str, ...], list[Verdict]] = {}
    for each in sorted(verdicts, key=lambda each: each.word == UNRESOLVED):
        is_pair = each.against and each.word != UNRESOLVED
        groups.setdefault((each.word, each.only, each.rule_set if is_pair else ""), []).append(each)
    return [(some[0], _place(some, names)) for some in groups.values()]


def _place(alike: Sequence[Verdict], names: Sequence[str]) -> str:
    first, some = alike[0], [each.rule_set for each in alike]
    if not first.against:
        return where(some, names) + first.only
    is_in_doubt = first.word == UNRESOLVED and len(some) < len(names) - 1
    return f" for {listed(some)}" if is_in_doubt else ""


def phrase(verdict: Verdict, in_full: bool = False) -> str:
    """A verdict's word. `in_full` names both rule sets of a comparison."""
    word, name, against = verdict.word, verdict.rule_set, verdict.against
    if word in (MORE, LESS):
        high, low = (name, against) if word == MORE else (against, name)
        return f"more in {high}" + (f" than in {low}" if in_full else "")
    return f"{word} in {against} and {name}" if word == ALIKE and in_full else word


def summary(verdicts: Sequence[Verdict], names: Sequence[str]) -> str:
    return "; ".join(phrase(one, len(names) > 2) + place for one, place in grouped(verdicts, names))
