"""Choosing expert's guard rule. Whole games decide: what wins once can lose as a habit."""

from collections.abc import Iterable
from typing import NamedTuple

from rollsim.analyses.studies.schedule import Part, Schedule
from rollsim.engine.table import Rules
from rollsim.games.america.study import scope
from rollsim.stats.intervals import Estimate

_FINALISTS = 4


class Rule(NamedTuple):
    condition: str  # a valid `guard_when`
    words: str  # They follow "Use a guard when".

    def or_killing(self, states: int) -> "Rule":
        """It also guards a die that fits, but would kill so many states wherever it went."""
        count = ("one", "two", "three")[states - 1]
        words = (
            f"{self.words}. Also use one when every place for the die would spoil {count} or more "
            "blank states, so that no number fits them"
        )
        return Rule(f"{self.condition} or least_kills >= {states}", words) if states else self


STUCK_RULE = Rule("stuck", "a die would cost you an X")


def stuck_rules(rules: Rules) -> list[Rule]:
    """Each guards any stuck die at the end, as a guard that is kept to the last saves nothing."""
    last = rules["rounds"]
    ends = {f"round == {last}": "the last round"} if last > 1 else {}
    if last > 2:
        ends |= {
            "dice_left <= 10": "the last five turns",
            f"round >= {last - 1}": "the last two rounds",
        }
    earlier = {
        "number in [1, 6]": "a 1 or a 6",
        "number not in [3, 4]": "a 1, 2, 5 or 6",
        "region_dead >= 1": "a die whose region has a state that no number fits",
    }
    late = [Rule(f"stuck and {end}", f"{STUCK_RULE.words} in {when}") for end, when in ends.items()]
    late += [
        Rule(
            f"stuck and ({end} or {early})",
            f"{die} would cost you an X, or any die would in {when}",
        )
        for end, when in ends.items()
        for early, die in earlier.items()
    ]
    return [STUCK_RULE, *late]


class GuardContest:
    """Rules compete in a heat for dice that fit, a heat for stuck dice, and a final."""

    def __init__(self, subject: scope.Subject, schedule: Schedule) -> None:
        def play(part: Part, rules: Iterable[Rule]) -> dict[Rule, Estimate]:
            tables = {r: subject.table(scope.EXPERT, guard_when=r.condition) for r in rules}
            return schedule.play(part, tables).behind_best(tables)

        fitting = {STUCK_RULE.or_killing(states): states for states in range(4)}
        self.shorter = next(iter(play(scope.HEATS, fitting)))  # It guards every stuck die.
        rules = (each.or_killing(fitting[self.shorter]) for each in stuck_rules(subject.rules))
        heat = list(play(scope.HEATS, rules))
        self.tried = len({*fitting, *heat})
        (self.winner, _), *losers = play(scope.FINAL, heat[:_FINALISTS]).items()
        self.close_rivals = [rule.condition for rule, gap in losers if not gap.sign]
