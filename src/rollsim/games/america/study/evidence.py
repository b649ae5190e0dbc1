"""Everything that the study measured, and the comparisons that its report draws from it."""

from dataclasses import dataclass
from typing import Any

from rollsim.analysis.parts import Field, Part, Schedule
from rollsim.engine.table import Rules
from rollsim.engine.tallies import Tallies
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import scope
from rollsim.games.america.study.card import Card, fork_guards, read_card
from rollsim.games.america.study.contest import Contest, choose_rule
from rollsim.games.america.study.examples import Example, find_examples
from rollsim.games.america.study.probes import fork_advice
from rollsim.games.america.study.scope import COLOR_CHANGES, DUPES, EXPERT, GUARDS, OWN_JUDGMENT
from rollsim.stats.intervals import Estimate
from rollsim.stats.outcomes import Row

_MOST_RANKS = 3  # the first, second and third of each power

Settings = dict[Any, dict[str, Any]]  # by a name: the changes that `Subject.table` takes

# For each power: its parameter, and a plain way to spend it from some round on.
_HABITS = {
    GUARDS: ("guard_when", "stuck"),
    DUPES: ("dupe_when", ""),
    COLOR_CHANGES: ("color_change_when", "fits == 0"),
}


@dataclass(frozen=True)
class Evidence:
    """Where the rules give no guards, there is no contest, no card and no example."""

    subject: scope.Subject
    games: int
    contest: Contest | None
    rule: str  # the winner's `guard_when`
    card: Card | None
    examples: dict[str, Example]
    ladder: dict[str, Field]
    worth: dict[str, Field]
    timing: dict[str, Field]
    probes: Tallies
    duel: Estimate  # the share of two-player games that expert wins against heuristic

    def ladder_saving(self, rung: str, against: str, policy: str = EXPERT) -> Estimate:
        """Intervals hold at once for each rung against `stuck`, and the rule against both ends."""
        ladder = self.ladder[policy]
        return ladder.saving(rung, against, family=len(ladder.rows) + 1)

    def ranks(self, power: str) -> range:
        """1 for the first of a power, and so on, as far as the report goes."""
        return range(1, min(self.subject.rules[power], _MOST_RANKS) + 1)

    def worth_of(self, power: str, rank: int, policy: str = EXPERT) -> Estimate:
        """What having so many of a power saves over having one fewer."""
        family = sum(len(self.ranks(each)) for each in POWERS)
        return self.worth[policy].saving((power, rank), (power, rank - 1), family)

    def total_worth(self, power: str, policy: str = EXPERT) -> Estimate:
        count = self.subject.rules[power]
        return self.worth[policy].saving((power, count), (power, 0), len(POWERS))

    def _starts(self, power: str, policy: str) -> tuple[Field, dict[int, object]]:
        rounds = scope.starting_rounds(self.subject.rules)
        if power == GUARDS:
            return self.ladder[policy], {first: from_round(power, first) for first in rounds}
        return self.timing[policy], {first: (power, first) for first in rounds}

    def start_costs(self, power: str, policy: str = EXPERT) -> dict[int, Estimate]:
        """By starting round: the Xs that a plain habit costs against the player's own judgment."""
        field, starts = self._starts(power, policy)
        return {k: field.saving(OWN_JUDGMENT, habit, len(starts)) for k, habit in starts.items()}

    def best_starts(self, power: str, policy: str = EXPERT) -> list[int]:
        """The starting round that did best, and then those that cannot be told from it."""
        field, starts = self._starts(power, policy)
        behind = field.behind_best(starts.values())
        best = next(first for first in starts if starts[first] == next(iter(behind)))
        return [best, *(k for k in starts if k != best and behind[starts[k]].sign == 0)]


def from_round(power: str, first: int) -> str:
    """The condition that spends a power at every plain chance, from this round on."""
    terms = [_HABITS[power][1], f"round >= {first}" if first > 1 else ""]
    return " and ".join(filter(None, terms)) or "always"


def _ladder_settings(rules: Rules, rule: str) -> Settings:
    """By the value of `guard_when`."""
    starts = scope.starting_rounds(rules) if rules[GUARDS] else [1]
    habits = [from_round(GUARDS, first) for first in starts]
    return {rung: {"guard_when": rung} for rung in (scope.NEVER, *habits, rule, OWN_JUDGMENT)}


def worth_settings(rules: Rules) -> Settings:
    """By power and how many of it there are. The other powers stay as the rules have them."""
    return {
        (power, count): {power: count}
        for power in POWERS
        for count in range(rules[power] + 1)
        if count <= _MOST_RANKS or count >= rules[power] - 1
    }


def _timing_settings(rules: Rules) -> Settings:
    """OWN_JUDGMENT, and by power and starting round. The timing of guards is on the ladder."""
    return {OWN_JUDGMENT: {}} | {
        (power, first): {_HABITS[power][0]: from_round(power, first)}
        for power in (DUPES, COLOR_CHANGES)
        for first in scope.starting_rounds(rules)
        if rules[power]
    }


def gather_evidence(subject: scope.Subject, schedule: Schedule) -> Evidence:
    def play(part: Part, settings: Settings) -> dict[str, Field]:
        return {
            who: schedule.play(part, {k: subject.table(who, **v) for k, v in settings.items()})
            for who in scope.PLAYERS
        }

    rules, expert = subject.rules, subject.table(EXPERT)
    contest = choose_rule(subject, schedule) if rules[GUARDS] else None
    rule = contest.winner.condition if contest else scope.NEVER
    duels = schedule.play(scope.DUEL, {0: subject.table(EXPERT, scope.HEURISTIC)}).outcomes
    return Evidence(
        subject,
        schedule.games,
        contest,
        rule,
        ladder=play(scope.LADDER, _ladder_settings(rules, rule)),
        card=read_card(schedule.tally(scope.CARD, fork_guards, expert), rules) if contest else None,
        examples=find_examples(subject, schedule, rule) if contest else {},
        worth=play(scope.WORTH, worth_settings(rules)),
        timing=play(scope.TIMING, _timing_settings(rules)),
        probes=schedule.tally(scope.PROBES, fork_advice, expert),
        duel=duels.estimate(Row(0, EXPERT), "win_rate").trusted(duels.games(0)),
    )
