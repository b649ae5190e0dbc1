"""All that the study measured, as the report's writers see it."""

from dataclasses import dataclass

from rollsim.games.bears.study.scope import Scope
from rollsim.games.bears.study.sensitivity import Sensitivity
from rollsim.games.bears.study.trials import Trial, Trials


@dataclass(frozen=True)
class Results:
    scope: Scope
    games: int
    trials: Trials
    sensitivity: Sensitivity

    @property
    def names(self) -> list[str]:
        return [rule_set.name for rule_set in self.scope.rule_sets]

    @property
    def counts(self) -> list[int]:
        return self.scope.counts

    def at(self, players: int) -> dict[str, Trial]:
        return {name: own[self.counts.index(players)] for name, own in self.trials.items()}

    def by_count(self) -> list[tuple[str, Trial]]:
        """Every trial with its rule set's name, those of one player count together."""
        return [item for players in self.counts for item in self.at(players).items()]
