"""From intervals to verdicts, and from many verdicts to a few words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rollsim.analyses.studies.claims import SUPPORTED, TONES, UNRESOLVED
from rollsim.report.content import Tone
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.text.words import listed

SHARE_TOLERANCE = 0.02
FAIR, UNFAIR = "fair", "unfair"
MORE, LESS, ALIKE = "more", "less", "alike"
YES, NO = "yes", "no"
HOLDS, FLIPS = "holds", "flips"
NOT_TESTED = "not tested"


class BalanceVerdict(NamedTuple):
    """On one rule set; or, with `against`, on how it differs from another."""

    rule_set: str
    word: str
    against: str = ""
    estimate: Estimate | None = None  # what the word rests on, where that is one figure
    only: str = ""  # such as ' with 4 players', if other counts differ
    direction: str = ""  # what its sentence says beyond the word
    # Further statements, each with its own answer. The verdict's sentence makes the true ones.
    statements: Mapping[str, str] = {}

    def fate(self, retest: "BalanceVerdict") -> str:
        """A verdict holds if the retest gives the same word and confirms each of its statements."""
        made = (key for key, word in self.statements.items() if word == YES)
        pairs = [(YES, retest.statements.get(key, UNRESOLVED)) for key in made]
        pairs.append((self.word, retest.word))
        if any(old != new and UNRESOLVED not in (old, new) for old, new in pairs):
            return FLIPS
        return UNRESOLVED if any(UNRESOLVED in pair for pair in pairs) else HOLDS


def first_true(answers: Mapping[str, str]) -> BalanceVerdict:
    """The first word whose answer is yes. With none, a retest may still rule some out."""
    for word, answer in answers.items():
        if answer == YES:
            return BalanceVerdict("", word, statements={word: YES})
    return BalanceVerdict("", UNRESOLVED, statements=answers)


def agreed(comparisons: Sequence[BalanceVerdict], tolerance: float) -> BalanceVerdict:
    """What several measures of one difference all show: that it is small, or else its sign."""
    gaps = [each.estimate or UNKNOWN for each in comparisons]
    reverse = [gap.scaled(-1) for gap in gaps]
    is_small = all_above([*gaps, *reverse], -tolerance)
    verdict = first_true({ALIKE: is_small, MORE: all_above(gaps), LESS: all_above(reverse)})
    return verdict._replace(rule_set=comparisons[0].rule_set, against=comparisons[0].against)


def compared(gap: Estimate, tolerance: float) -> str:
    """Whether a gap is surely beyond the tolerance on either side, or surely within it."""
    if gap.low > tolerance:
        return MORE
    if gap.high < -tolerance:
        return LESS
    return ALIKE if -tolerance <= gap.low and gap.high <= tolerance else UNRESOLVED


def beyond(gap: Estimate, tolerance: float) -> str:
    return {MORE: YES, LESS: YES, ALIKE: NO}.get(compared(gap, tolerance), UNRESOLVED)


def all_above(gaps: Iterable[Estimate], bar: float = 0) -> str:
    signs = {gap.shifted(-bar).sign for gap in gaps}
    return NO if -1 in signs else UNRESOLVED if 0 in signs else YES


def fairness(shares: Sequence[Estimate], tolerance: float) -> str:
    words = {beyond(share.shifted(-1 / len(shares)), tolerance) for share in shares}
    return UNFAIR if YES in words else UNRESOLVED if UNRESOLVED in words else FAIR


def overall(verdicts: Sequence[BalanceVerdict]) -> str:
    """One verdict on a claim that was tested under several rule sets."""
    words = {each.word for each in verdicts}
    if len(words) <= 1:
        return words.pop() if words else NOT_TESTED
    return f"partly {SUPPORTED}" if SUPPORTED in words else UNRESOLVED


def grouped(
    verdicts: Sequence[BalanceVerdict], names: Sequence[str]
) -> list[tuple[BalanceVerdict, str]]:
    """One of each different verdict, with where it applies. The unresolved come last."""
    groups: dict[tuple[str, ...], list[BalanceVerdict]] = {}
    for each in sorted(verdicts, key=lambda each: each.word == UNRESOLVED):
        pair = each.rule_set if each.against else ""
        groups.setdefault((each.word, each.only, each.direction, pair), []).append(each)
    return [(some[0], _place(some, names)) for some in groups.values()]


def _place(alike: Sequence[BalanceVerdict], names: Sequence[str]) -> str:
    """Such as ' in both' or ' in Wuppertal'. It is empty if there is only one rule set."""
    first, some = alike[0], listed(each.rule_set for each in alike)
    if first.against:
        return f" for {some}" if first.word == UNRESOLVED and len(names) > 2 else ""
    everywhere = {1: "", 2: " in both"}.get(len(names), " in all")
    return (f" in {some}" if len(alike) < len(names) else everywhere) + first.only


def phrase(verdict: BalanceVerdict, in_full: bool = False) -> str:
    """A verdict's word. `in_full` names both rule sets of a comparison."""
    word, name, against = verdict.word, verdict.rule_set, verdict.against
    if word in (MORE, LESS):
        high, low = (name, against) if word == MORE else (against, name)
        return f"more in {high}" + (f" than in {low}" if in_full else "")
    return f"{word} in {against} and {name}" if word == ALIKE and in_full else word


def summary(verdicts: Sequence[BalanceVerdict], names: Sequence[str]) -> str:
    groups = grouped([each._replace(direction="") for each in verdicts], names)
    return "; ".join(phrase(one, len(names) > 2) + place for one, place in groups)


def summary_tones(
    questions: Iterable[Sequence[BalanceVerdict]], names: Sequence[str]
) -> dict[str, Tone]:
    """By each question's summary: the tone that all of its verdicts share, if they do."""
    tones: dict[str, Tone] = {}
    for verdicts in questions:
        tone, *others = {TONES.get(each.word) for each in verdicts}
        if tone and not others:
            tones[summary(verdicts, names)] = tone
    return tones
