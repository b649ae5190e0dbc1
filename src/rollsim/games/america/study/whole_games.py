"""Whole games on paired dice, with one thing changed: the ladder, worth, timing and the duel."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from rollsim.engine.table import Rules, Table
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study.scope import (
    DUEL,
    EXPERT,
    HEURISTIC,
    LADDER,
    PLAYERS,
    TIMING,
    WORTH,
    Part,
    Subject,
    periods,
    trusted,
)
from rollsim.runner.stages import Runner
from rollsim.stats.intervals import Estimate
from rollsim.stats.outcomes import Outcomes, Row

NEVER, WHENEVER_STUCK, OWN_JUDGMENT = "never", "stuck", "auto"
GUARDS, DUPES, COLOR_CHANGES = POWERS
MOST_RANKS = 3  # the first, second and third of each power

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

    def score(self, setting: Hashable) -> Estimate:
        return self.outcomes.estimate(self.rows[setting])

    def saving(self, setting: Hashable, against: Hashable, family: int = 1) -> Estimate:
        if setting == against:
            return Estimate(0, 0, 0)
        saving = self.outcomes.difference(self.rows[against], self.rows[setting], family=family)
        return trusted(saving, self.outcomes.games(0))


def play_field(
    subject: Subject, part: Part, tables: Mapping[Any, Table], games: int, runner: Runner
) -> Field:
    policy = next(iter(tables.values())).seats[0].name
    title = f"{part.name}, {policy}"
    outcomes = runner.play(title, list(tables.values()), part.games(games), subject.seed_of(part))
    return Field(outcomes, {key: Row(index, policy) for index, key in enumerate(tables)})


def from_round(power: str, first: int) -> str:
    """The condition that spends a power at every plain chance, from this round on."""
    terms = [_HABITS[power][1], f"round >= {first}" if first > 1 else ""]
    return " and ".join(filter(None, terms)) or "always"


def starting_rounds(rules: Rules) -> list[int]:
    return [span[0] for span in periods(rules)]


def play_ladder(subject: Subject, rule: str, games: int, runner: Runner) -> dict[str, Field]:
    """By player; the settings are values of `guard_when`."""
    starts = starting_rounds(subject.rules) if subject.rules[GUARDS] else [1]
    rungs = dict.fromkeys([NEVER, *(from_round(GUARDS, k) for k in starts), rule, OWN_JUDGMENT])
    return {
        policy: play_field(
            subject,
            LADDER,
            {rung: subject.solo(policy, guard_when=rung) for rung in rungs},
            games,
            runner,
        )
        for policy in PLAYERS
    }


def worth_tables(subject: Subject, policy: str) -> dict[tuple[str, int], Table]:
    """By power and how many of it there are. The other powers stay as the rules have them."""
    rules = subject.rules
    return {
        (power, count): subject.solo(policy, rules | {power: count})
        for power in POWERS
        for count in range(rules[power] + 1)
        if count <= MOST_RANKS or count >= rules[power] - 1
    }


def play_worth(subject: Subject, games: int, runner: Runner) -> dict[str, Field]:
    return {
        policy: play_field(subject, WORTH, worth_tables(subject, policy), games, runner)
        for policy in PLAYERS
    }


def timed_powers(rules: Rules) -> list[str]:
    """The powers whose timing is measured apart from the guard ladder."""
    return [power for power in (DUPES, COLOR_CHANGES) if rules[power]]


def play_timing(subject: Subject, games: int, runner: Runner) -> dict[str, Field]:
    """By player; the settings are OWN_JUDGMENT, and a power with its starting round."""
    fields = {}
    for policy in PLAYERS:
        tables: dict[Any, Table] = {OWN_JUDGMENT: subject.solo(policy)}
        for power in timed_powers(subject.rules):
            for first in starting_rounds(subject.rules):
                condition = {_HABITS[power][0]: from_round(power, first)}
                tables[power, first] = subject.solo(policy, None, **condition)
        fields[policy] = play_field(subject, TIMING, tables, games, runner)
    return fields


def play_duel(subject: Subject, games: int, runner: Runner) -> Estimate:
    """The share of two-player games that expert wins against heuristic."""
    seats = subject.player(EXPERT), subject.player(HEURISTIC)
    table = Table(subject.game.name, subject.rules, seats)
    outcomes = runner.play(DUEL.name, [table], DUEL.games(games), subject.seed_of(DUEL))
    return trusted(outcomes.estimate(Row(0, EXPERT), "win_rate"), outcomes.games(0))
