"""Everything that the study measured, and the comparisons that its report draws from it."""

from dataclasses import dataclass
from itertools import combinations

from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study.card import Card
from rollsim.games.america.study.contest import Contest
from rollsim.games.america.study.examples import Example
from rollsim.games.america.study.scope import EXPERT, Subject
from rollsim.games.america.study.whole_games import (
    GUARDS,
    MOST_RANKS,
    NEVER,
    OWN_JUDGMENT,
    Field,
    from_round,
    starting_rounds,
)
from rollsim.runner.tasks import Sums
from rollsim.stats.intervals import Estimate


@dataclass(frozen=True)
class Evidence:
    """Where the rules give no guards, there is no contest, no card and no example."""

    subject: Subject
    games: int
    contest: Contest | None
    card: Card | None
    examples: list[Example]
    ladder: dict[str, Field]
    worth: dict[str, Field]
    timing: dict[str, Field]
    probes: Sums
    duel: Estimate

    @property
    def rule(self) -> str:
        return self.contest.winner.condition if self.contest else NEVER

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
        rounds = starting_rounds(self.subject.rules)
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
        best, *others = sorted(starts, key=lambda first: field.score(starts[first]).mean)
        pairs = len(list(combinations(starts, 2)))
        tied = [k for k in others if field.saving(starts[best], starts[k], pairs).sign == 0]
        return [best, *sorted(tied)]
