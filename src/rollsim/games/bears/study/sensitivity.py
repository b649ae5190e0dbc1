"""How a verdict fares under other readings of the assumed rules."""

from collections.abc import Mapping
from typing import NamedTuple

from rollsim.analyses.studies.claims import UNRESOLVED
from rollsim.games.bears.study import questions
from rollsim.games.bears.study.claims import DesignerClaim
from rollsim.games.bears.study.trials import Trials, stretched
from rollsim.games.bears.study.verdicts import FLIPS, HOLDS
from rollsim.stats.intervals import critical_value
from rollsim.text.words import listed

Judged = questions.BalanceQuestion | DesignerClaim
_MOST_NAMED = {FLIPS: 3, UNRESOLVED: 2}
_MANY = 10**6  # games


def _fate(line: Judged, base: Trials, trials: Trials) -> str | None:
    """Of all of a line's verdicts together. None where the question does not arise."""
    before = {each.rule_set: each for each in line.verdicts(base)}
    fates = {before[x.rule_set].fate(x) for x in line.verdicts(trials) if x.rule_set in before}
    return next((word for word in (FLIPS, UNRESOLVED, HOLDS) if word in fates), None)


class Mark:
    """How one line's verdicts fared under each change of one rule."""

    def __init__(self, line: Judged, base: Trials, varied: Mapping[str, Trials]) -> None:
        before = line.verdicts(base)
        self.is_settled = all(each.word != UNRESOLVED for each in before)
        self.by_variation: dict[str, str] = {}
        # Among so many retests some would flip by chance, so a flip needs wider intervals.
        wider = critical_value(_MANY, len(varied) * len(before)) / critical_value(_MANY)
        for variation, trials in varied.items():
            if (word := _fate(line, base, trials)) == FLIPS:
                is_sure = _fate(line, base, stretched(trials, wider)) == FLIPS
                word = FLIPS if is_sure else UNRESOLVED
            if word:
                self.by_variation[variation] = word
        words = {*self.by_variation.values(), HOLDS if self.is_settled else UNRESOLVED}
        self.word = next(word for word in (FLIPS, UNRESOLVED, HOLDS) if word in words)

    @property
    def text(self) -> str:
        causes = [name for name, word in self.by_variation.items() if word == self.word]
        if self.word == HOLDS or not (self.is_settled or self.word == FLIPS):
            return self.word
        if len(causes) <= _MOST_NAMED[self.word]:
            return f"{self.word} under {listed(causes, 'or')}"
        return f"{self.word} under {len(causes)} of the {len(self.by_variation)} changes tried"


class Count(NamedTuple):
    """Of the rule books in which a question arises, by how its verdict fared."""

    books: int
    holds: int  # with each figure taken as it came out
    surely_holds: int
    surely_fails: int


def count_books(line: Judged, base: Trials, books: Mapping[str, Trials]) -> Count:
    sure = [fate for each in books.values() if (fate := _fate(line, base, each))]
    guessed = [_fate(line, base, stretched(each, 0)) for each in books.values()]
    return Count(len(sure), guessed.count(HOLDS), sure.count(HOLDS), sure.count(FLIPS))
