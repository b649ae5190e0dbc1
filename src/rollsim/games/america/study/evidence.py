"""Everything that the study measured, and the comparisons that its report draws from it."""

from dataclasses import dataclass

from rollsim.analysis.parts import Part, Schedule
from rollsim.engine.tallies import Tallies
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import scope, whole_games
from rollsim.games.america.study.card import Card, fork_guards, read_card
from rollsim.games.america.study.contest import Contest, choose_rule
from rollsim.games.america.study.examples import Example, find_examples
from rollsim.games.america.study.probes import fork_advice
from rollsim.games.america.study.scope import EXPERT, GUARDS, NEVER, OWN_JUDGMENT, PLAYERS, Subject
from rollsim.games.america.study.whole_games import (
    MOST_RANKS,
    Field,
    Settings,
    from_round,
    play_field,
)
from rollsim.stats.intervals import Estimate
from rollsim.stats.outcomes import Row


@dataclass(frozen=True)
class Evidence:
    """Where the rules give no guards, there is no contest, no card and no example."""

    subject: Subject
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
        return range(1, min(self.subject.rules[power], MOST_RANKS) + 1)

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


def gather_evidence(subject: Subject, schedule: Schedule) -> Evidence:
    def play(part: Part, settings: Settings) -> dict[str, Field]:
        return {each: play_field(subject, schedule, part, settings, each) for each in PLAYERS}

    rules, expert = subject.rules, subject.table(EXPERT)
    contest = choose_rule(subject, schedule) if rules[GUARDS] else None
    rule = contest.winner.condition if contest else NEVER
    duels = schedule.play(scope.DUEL, [subject.table(EXPERT, scope.HEURISTIC)])
    return Evidence(
        subject,
        schedule.games,
        contest,
        rule,
        ladder=play(scope.LADDER, whole_games.ladder_settings(rules, rule)),
        card=read_card(schedule.tally(scope.CARD, fork_guards, expert), rules) if contest else None,
        examples=find_examples(subject, schedule, rule) if contest else {},
        worth=play(scope.WORTH, whole_games.worth_settings(rules)),
        timing=play(scope.TIMING, whole_games.timing_settings(rules)),
        probes=schedule.tally(scope.PROBES, fork_advice, expert),
        duel=duels.estimate(Row(0, EXPERT), "win_rate").trusted(duels.games(0)),
    )
