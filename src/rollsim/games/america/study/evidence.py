"""Everything that the study measured, and the comparisons that its report draws from it."""

from typing import Any

from rollsim.analyses.studies.schedule import Field, Part, Schedule
from rollsim.engine.table import Rules
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import examples, scope, watching
from rollsim.games.america.study.contest import STUCK_RULE, GuardContest, Rule
from rollsim.games.america.study.lists import Lists
from rollsim.games.america.study.scope import COLOR_CHANGES, DUPES, EXPERT, GUARDS, OWN_JUDGMENT
from rollsim.games.america.study.single_guards import SingleGuards
from rollsim.stats.intervals import Estimate

_MOST_RANKS = 3  # the first, second and third of each power

Settings = dict[Any, dict[str, Any]]  # by a name: the changes that `Subject.table` takes

# For each power: its parameter, and a plain way to spend it from some round on.
_HABITS = {
    GUARDS: ("guard_when", "stuck"),
    DUPES: ("dupe_when", ""),
    COLOR_CHANGES: ("color_change_when", "fits == 0"),
}


class Evidence:
    """Plays the games. Where the rules give no guards, there is no contest or example."""

    def __init__(self, subject: scope.Subject, schedule: Schedule) -> None:
        def play(part: Part, settings: Settings) -> dict[str, Field]:
            return {
                who: schedule.play(part, {k: subject.table(who, **v) for k, v in settings.items()})
                for who in scope.PLAYERS
            }

        rules, expert = subject.rules, subject.table(EXPERT)
        self.subject, self.rules, self.games = subject, rules, schedule.games
        self.starts = [span[0] for span in scope.periods(rules)]  # rounds for a habit to start in
        self.watched = watching.Watched(expert, schedule)
        self.lists = Lists(subject, schedule, self.watched.openings)
        self.contest = GuardContest(subject, schedule) if rules[GUARDS] else None
        rungs = [scope.NEVER, scope.WHEN_STUCK]
        winner = self.contest.winner.condition if self.contest else scope.NEVER
        if self.contest:
            rungs += [from_round(GUARDS, first) for first in self.starts]
            rungs += [self.contest.shorter.condition, winner]
        rungs.append(OWN_JUDGMENT)
        self.ladder = play(scope.LADDER, {rung: {"guard_when": rung} for rung in rungs})
        # The winner is given as advice only if it beats the simpler rule again on these dice.
        is_confirmed = self.ladder_saving(winner, scope.WHEN_STUCK).sign > 0
        self.advised: Rule | None = None
        if self.contest:
            self.advised = self.contest.winner if is_confirmed else STUCK_RULE
        self.rule = self.advised.condition if self.advised else scope.NEVER
        self.best_game = watching.best_game(expert, self.ladder[EXPERT], schedule)
        self.single_guards = SingleGuards(subject, schedule) if self.contest else None
        self.examples = examples.find_examples(subject, schedule, self.rule) if self.contest else {}
        self.worth = play(scope.WORTH, worth_settings(rules))
        timings: Settings = {
            (power, first): {_HABITS[power][0]: from_round(power, first)}
            for power in subject.powers
            for first in self.starts
            if power != GUARDS  # whose timing is on the ladder
        }
        self.timing = play(scope.TIMING, {OWN_JUDGMENT: {}} | timings)

    def ladder_saving(self, rung: str, against: str, policy: str = EXPERT) -> Estimate:
        """Intervals hold at once for each rung against `stuck`, and the rule against both ends."""
        ladder = self.ladder[policy]
        return ladder.saving(rung, against, family=len(ladder.rows) + 1)

    def ranks(self, power: str) -> range:
        """1 for the first of a power, and so on, as far as the report goes."""
        return range(1, min(self.rules[power], _MOST_RANKS) + 1)

    def worth_of(self, power: str, rank: int, policy: str = EXPERT) -> Estimate:
        """What having so many of a power saves over having one fewer."""
        family = sum(len(self.ranks(each)) for each in POWERS)
        return self.worth[policy].saving((power, rank), (power, rank - 1), family)

    def total_worth(self, power: str, policy: str = EXPERT) -> Estimate:
        return self.worth[policy].saving((power, self.rules[power]), (power, 0), len(POWERS))

    def start_costs(self, power: str, policy: str = EXPERT) -> dict[int, Estimate]:
        """By starting round: the Xs that a plain habit costs against the player's own judgment."""
        played = (self.ladder if power == GUARDS else self.timing)[policy]
        names = {n: from_round(power, n) if power == GUARDS else (power, n) for n in self.starts}
        return {n: played.saving(OWN_JUDGMENT, name, len(names)) for n, name in names.items()}


def from_round(power: str, first: int) -> str:
    """The condition that spends a power at every plain chance, from this round on."""
    terms = [_HABITS[power][1], f"round >= {first}" if first > 1 else ""]
    return " and ".join(filter(None, terms)) or "always"


def worth_settings(rules: Rules) -> Settings:
    """By power and how many of it there are. The other powers stay as the rules have them."""
    return {
        (power, count): {power: count}
        for power in POWERS
        for count in range(rules[power] + 1)
        if count <= _MOST_RANKS or count >= rules[power] - 1
    }
