"""All that the study measured, as the report's writers see it."""

from dataclasses import dataclass

from rollsim.games.bears.study.scope import Scope
from rollsim.games.bears.study.sensitivity import Mark, Variation
from rollsim.games.bears.study.trials import Trial, Trials


@dataclass(frozen=True)
class Measurements:
    scope: Scope
    games: int
    trials: Trials
    variations: list[Variation]  # of the assumed rules, that were played
    marks: dict[str, Mark | None]  # by the key of a question or claim

    @property
    def names(self) -> list[str]:
        return list(self.trials)

    @property
    def counts(self) -> list[int]:
        return self.scope.counts

    def at(self, players: int) -> dict[str, Trial]:
        return {name: own[self.counts.index(players)] for name, own in self.trials.items()}

    def by_count(self) -> list[tuple[str, Trial]]:
        """Every trial with its rule set's name, those of one player count together."""
        return [item for players in self.counts for item in self.at(players).items()]
