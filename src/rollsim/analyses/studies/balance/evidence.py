"""All that the study plays, and which of its verdicts survive other readings of the rules."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rollsim.analyses.studies.balance.cures import find_cures
from rollsim.analyses.studies.balance.guide import Assumption, Settings
from rollsim.analyses.studies.balance.trials import SECOND_LOOK, TACTICS, Trial, TrialSchedule
from rollsim.analyses.studies.balance.verdicts import (
    BETTER,
    MORE_SKILL,
    NEITHER,
    TOLERANCE,
    UNRESOLVED,
    WINS_BY,
    Subject,
    all_of,
    by_name,
    fair_word,
    margins_of,
    sure_word,
)
from rollsim.stats.intervals import critical_value

BOOKS = 24
STAND_IN_SCALE = 0.4  # of each part's games, under other rules
_MANY_GAMES = 10**6


class BookCount(NamedTuple):
    books: int
    holds: int  # with every figure taken as it came out
    surely_holds: int
    surely_fails: int


class Change(NamedTuple):
    """One assumed rule, read in another way."""

    question: str
    reading: str
    options: Settings
    flips: dict[Subject, str]  # the new words


class Evidence:
    def __init__(self, schedule: TrialSchedule) -> None:
        self.scope = scope = schedule.scope
        self.games = schedule.games
        self.trials = [
            Trial(name, scope.table(rules, n), looks=2) for name, n, rules in scope.each()
        ]
        self.sets = by_name(self.trials)
        schedule.judge(self.trials, is_strong=True, keeps_rounds=True)
        schedule.among_equals(SECOND_LOOK, self._in_doubt(), logs=True, keeps_rounds=True)
        schedule.describe(self.trials)
        self.margins = margins_of(self.trials)
        self.cures = find_cures(schedule, self.trials)

        self.second_opinion = self._under(schedule, {}, 1) if scope.stand_in else self.trials
        tactics = scope.guide.tactics
        schedule.challenge(TACTICS, self.second_opinion, lambda t: scope.players(tactics, t.rules))
        self.bar = bar = self._bar_for_retests()
        self.second_margins = margins_of(self.second_opinion, bar)
        self.words = {key: self._word(key) for key in self.margins}  # None where it is unresolved

        self.assumptions = scope.assumptions()
        is_trained = not scope.stand_in and any(t.table.seats[0].model for t in self.trials)
        count = BOOKS if self.assumptions and not is_trained else 0
        self.books = draw_books(self.assumptions, count, schedule.seed_for("Rule books"))
        scale = STAND_IN_SCALE if scope.stand_in else 1
        readings = [
            (each.question, *pair) for each in self.assumptions for pair in each.readings.items()
        ]
        # Intervals are widened, so that chance seldom flips a verdict in any of the readings.
        widening = critical_value(_MANY_GAMES, len(readings)) / critical_value(_MANY_GAMES)
        self.changes = []
        for question, text, options in readings:
            margins = margins_of(self._under(schedule, options, scale), bar)
            new = {key: sure_word(margins[key], widening) for key in self.retested}
            flips = {k: word for k, word in new.items() if word not in (None, self.retested[k])}
            self.changes.append(Change(question, text, options, flips))
        self.book_trials = [
            self._under(schedule, book, scale, f"book {number}")
            for number, book in enumerate(self.books)
        ]
        self.drawn = [margins_of(trials, bar) for trials in self.book_trials]

    def _under(
        self, schedule: TrialSchedule, reading: Settings, scale: float, dice: str = ""
    ) -> list[Trial]:
        scope = self.scope
        trials = [
            Trial(name, scope.table(scope.read_as(rules, reading), n, scope.stand_in), scale, dice)
            for name, n, rules in scope.each()
        ]
        schedule.judge(trials, is_strong=not scope.stand_in)
        return trials

    def _in_doubt(self) -> list[Trial]:
        return [
            trial
            for trial in self.trials
            if any(fair_word(s) == UNRESOLVED for s in map(trial.wins, WINS_BY.values()) if s)
        ]

    def _bar_for_retests(self) -> float:
        """At most half of the second bot's own lead, or chance alone would often undo that."""
        if best := sure_word(self.margins.get((BETTER, ""), {})):
            lead = margins_of(self.second_opinion, 0)[BETTER, ""][best]
            if lead.sign > 0:
                return min(lead.mean / 2, TOLERANCE)
        return TOLERANCE

    def _word(self, subject: Subject) -> str | None:
        """The second bot must confirm a comparison of skill, and not reverse the ranking."""
        word, second = sure_word(self.margins[subject]), self.second_word(subject)
        if subject[0] == MORE_SKILL:
            return word if word == second else None
        if subject[0] == BETTER and second not in (word, None, NEITHER):
            return None
        return word

    def second_word(self, subject: Subject) -> str | None:
        return sure_word(self.second_margins.get(subject, {}))

    @cached_property
    def retested(self) -> dict[Subject, str]:
        """The verdicts whose change under other rules would not just be due to who played."""
        words = {key: word for key, word in self.words.items() if key in self.second_margins}
        if (BETTER, "") in words:
            words[BETTER, ""] = words[BETTER, ""] or NEITHER
        return {
            k: w for k, w in words.items() if w is not None and self.second_word(k) in (w, None)
        }

    def book_counts(self) -> Iterator[tuple[str, dict[Subject, str], BookCount]]:
        """Each topic with its verdicts. They hold in a rule book if they do for every rule set."""
        for topic in dict.fromkeys(topic for topic, _ in self.retested if self.drawn):
            words = {key: word for key, word in self.retested.items() if key[0] == topic}
            found = [all_of(book[key][word] for key, word in words.items()) for book in self.drawn]
            signs, holds = Counter(each.sign for each in found), sum(x.mean > 0 for x in found)
            yield topic, words, BookCount(len(found), holds, signs[1], signs[-1])

    @property
    def is_ranking_fragile(self) -> bool:
        """Whether a rule set is ahead under the assumed rules, but not under most others."""
        count = self.book_count(BETTER)
        return bool(count and self.words[BETTER, ""] and 2 * count.holds < count.books)

    @property
    def winner(self) -> str | None:
        """The better balanced rule set: it is ahead under the assumed rules, and not by a guess."""
        return NEITHER if self.is_ranking_fragile else self.words.get((BETTER, ""))

    def book_winners(self) -> Counter[str]:
        """In how many rule books each rule set is clearly ahead."""
        return Counter(filter(None, (sure_word(book[BETTER, ""]) for book in self.drawn)))

    def book_count(self, topic: str) -> BookCount | None:
        return next((count for each, _, count in self.book_counts() if each == topic), None)


def draw_books(assumptions: Sequence[Assumption], count: int, seed: int) -> list[Settings]:
    """Each assumption's readings, and our own, are dealt like cards, so they come equally often."""
    dealer = random.Random(seed)

    def dealt(readings: list[Settings]) -> Iterator[Settings]:
        while True:
            yield from dealer.sample(readings, len(readings))

    packs = [dealt([{}, *each.readings.values()]) for each in assumptions]
    return [{k: v for pack in packs for k, v in next(pack).items()} for _ in range(count)]
