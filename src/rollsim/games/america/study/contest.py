"""Choosing the guard rule. Whole games decide: what wins once can lose as a habit."""

from collections.abc import Iterable

from rollsim.analyses.studies.schedule import Part, Schedule
from rollsim.games.america.study import scope
from rollsim.games.america.study.candidates import FITTING_RULES, STUCK_RULE, Rule, stuck_rules
from rollsim.stats.intervals import Estimate

_FINALISTS = 4


class GuardContest:
    """Rules compete in a heat for dice that fit, a heat for stuck dice, and a final."""

    def __init__(self, subject: scope.Subject, schedule: Schedule) -> None:
        def play(part: Part, rules: Iterable[Rule]) -> dict[Rule, Estimate]:
            tables = {r: subject.table(scope.EXPERT, guard_when=r.condition) for r in rules}
            return schedule.play(part, tables).behind_best(tables)

        fitting = {STUCK_RULE.or_else(each): each for each in FITTING_RULES}
        self.shorter = next(iter(play(scope.HEATS, fitting)))  # guards every stuck die
        best = fitting[self.shorter]
        heat = list(play(scope.HEATS, (each.or_else(best) for each in stuck_rules(subject.rules))))
        self.tried = len({*fitting, *heat})
        # Each loser of the final comes with its Xs above the winner's.
        (self.winner, _), *self.losers = play(scope.FINAL, heat[:_FINALISTS]).items()
        self.close_rivals = [rule for rule, gap in self.losers if not gap.sign]
