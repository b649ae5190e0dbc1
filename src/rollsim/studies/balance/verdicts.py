"""From intervals to verdicts, and from many verdicts to a few words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rollsim.core.intervals import Estimate
from rollsim.core.words import listed
from rollsim.studies.claims import UNRESOLVED

FAIR, UNFAIR = "fair", "unfair"
MORE, LESS, ALIKE = "more", "less", "alike"
YES, NO = "yes", "no"


class Verdict(NamedTuple):
    """On one rule set at one player count; or, with `against`, on how it differs from another."""

    rule_set: str
    players: int
    word: str
    against: str = ""
    estimate: Estimate | None = None  # what the word rests on, where that is one figure

    @property
    def subject(self) -> tuple[str, int]:
        return self.rule_set, self.players


def compared(gap: Estimate, tolerance: float) -> str:
    """Whether a gap is surely beyond the tolerance on either side, or surely within it."""
    if gap.low > tolerance:
        return MORE
    if gap.high < -tolerance:
        return LESS
    return ALIKE if -tolerance <= gap.low and gap.high <= tolerance else UNRESOLVED


def any_beyond(gaps: Iterable[Estimate], tolerance: float, yes: str, no: str) -> str:
    """`yes` if one gap is surely beyond the tolerance, and `no` if all are surely within it."""
    words = {compared(gap, tolerance) for gap in gaps}
    return yes if words & {MORE, LESS} else UNRESOLVED if UNRESOLVED in words else no


def fairness(shares: Sequence[Estimate], tolerance: float) -> str:
    gaps = (share.shifted(-1 / len(shares)) for share in shares)
    return any_beyond(gaps, tolerance, UNFAIR, FAIR)


def with_players(counts: Iterable[int]) -> str:
    return f"with {listed(map(str, counts), 'or')} players"


def where(some: Sequence[Verdict], names: Sequence[str], counts: Sequence[int]) -> str:
    """Such as ' in both' or ' in Wuppertal with 2 players'. It is empty if nothing need be said."""
    by_counts: dict[tuple[int, ...], list[str]] = {}
    for name in names:
        if own := tuple(each.players for each in some if each.rule_set == name):
            by_counts.setdefault(own, []).append(name)
    parts = []
    for own, sharing in by_counts.items():
        everywhere = {1: "", 2: " in both"}.get(len(names), " in every rule set")
        place = everywhere if len(sharing) == len(names) else f" in {listed(sharing)}"
        parts.append(place + ("" if len(own) == len(counts) else f" {with_players(own)}"))
    return ", and".join(parts)


def grouped(
    verdicts: Sequence[Verdict], names: Sequence[str], counts: Sequence[int]
) -> list[tuple[Verdict, str]]:
    """One of each different verdict, with `where` it applies. The unresolved come last."""
    groups: dict[tuple[str, str], list[Verdict]] = {}
    for each in sorted(verdicts, key=lambda each: each.word == UNRESOLVED):
        groups.setdefault((each.word, each.rule_set if each.against else ""), []).append(each)
    return [
        (some[0], where(some, [only] if only else names, counts))
        for (_, only), some in groups.items()
    ]


def phrase(verdict: Verdict, in_full: bool = False) -> str:
    """A verdict's word. `in_full` names both rule sets of a comparison."""
    word, name, against = verdict.word, verdict.rule_set, verdict.against
    if against and word in (MORE, LESS):
        high, low = (name, against) if word == MORE else (against, name)
        return f"more in {high}" + (f" than in {low}" if in_full else "")
    return f"{word} for {name} and {against}" if against and in_full else word


def summary(verdicts: Sequence[Verdict], names: Sequence[str], counts: Sequence[int]) -> str:
    groups = grouped(verdicts, names, counts)
    return "; ".join(phrase(first, len(names) > 2) + place for first, place in groups)
