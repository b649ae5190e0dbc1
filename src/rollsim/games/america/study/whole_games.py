"""Whole games on paired dice, with one thing changed: the ladder, worth and timing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rollsim.analysis.parts import Part, Schedule
from rollsim.engine.table import Rules
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study.scope import (
    COLOR_CHANGES,
    DUPES,
    EXPERT,
    GUARDS,
    NEVER,
    OWN_JUDGMENT,
    Subject,
    starting_rounds,
)
from rollsim.stats.intervals import Estimate
from rollsim.stats.outcomes import Outcomes, Row

MOST_RANKS = 3  # the first, second and third of each power

Settings = dict[Any, dict[str, Any]]  # by a name: the changes that `Subject.table` takes

# For each power: its parameter, and a plain way to spend it from some round on.
_HABITS = {
    GUARDS: ("guard_when", "stuck"),
    DUPES: ("dupe_when", ""),
    COLOR_CHANGES: ("color_change_when", "fits == 0"),
}


@dataclass(frozen=True)
class Field:
    """The scores of one player under several named settings, all on the same dice."""

    outcomes: Outcomes
    rows: dict[Any, Row]

    def score(self, setting: Any) -> Estimate:
        return self.outcomes.estimate(self.rows[setting])

    def saving(self, setting: Any, against: Any, family: int = 1) -> Estimate:
        if setting == against:
            return Estimate(0, 0, 0)
        return self.outcomes.difference(self.rows[against], self.rows[setting], family=family)

    def behind_best(self, settings: Iterable[Any]) -> dict[Any, Estimate]:
        """Best first. The best is picked after the fact, so the intervals hold for every pair."""
        ranked = sorted(settings, key=lambda setting: self.score(setting).mean)
        return {each: self.saving(ranked[0], each, math.comb(len(ranked), 2)) for each in ranked}


def play_field(
    subject: Subject, schedule: Schedule, part: Part, settings: Settings, policy: str = EXPERT
) -> Field:
    tables = (subject.table(policy, **changes) for changes in settings.values())
    outcomes = schedule.play(part, tables, f", {policy}")
    return Field(outcomes, {name: Row(index, policy) for index, name in enumerate(settings)})


def from_round(power: str, first: int) -> str:
    """The condition that spends a power at every plain chance, from this round on."""
    terms = [_HABITS[power][1], f"round >= {first}" if first > 1 else ""]
    return " and ".join(filter(None, terms)) or "always"


def ladder_settings(rules: Rules, rule: str) -> Settings:
    """By the value of `guard_when`."""
    habits = [from_round(GUARDS, k) for k in (starting_rounds(rules) if rules[GUARDS] else [1])]
    return {rung: {"guard_when": rung} for rung in (NEVER, *habits, rule, OWN_JUDGMENT)}


def worth_settings(rules: Rules) -> Settings:
    """By power and how many of it there are. The other powers stay as the rules have them."""
    return {
        (power, count): {power: count}
        for power in POWERS
        for count in range(rules[power] + 1)
        if count <= MOST_RANKS or count >= rules[power] - 1
    }


def timing_settings(rules: Rules) -> Settings:
    """OWN_JUDGMENT, and by power and starting round. The timing of guards is on the ladder."""
    return {OWN_JUDGMENT: {}} | {
        (power, first): {_HABITS[power][0]: from_round(power, first)}
        for power in (DUPES, COLOR_CHANGES)
        for first in starting_rounds(rules)
        if rules[power]
    }
