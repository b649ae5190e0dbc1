"""All that the study measured, as the report's writers see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rollsim.studies.balance.scope import Scope
from rollsim.studies.balance.sensitivity import Sensitivity
from rollsim.studies.balance.trials import Trial, Trials
from rollsim.studies.balance.verdicts import Verdict, summary, where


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

    def of(self, name: str) -> list[Trial]:
        return [self.trials[name, players] for players in self.counts]

    def at(self, players: int) -> dict[str, Trial]:
        return {name: self.trials[name, players] for name in self.names}

    def by_count(self) -> Iterator[tuple[str, Trial]]:
        """Every trial with its rule set's name, those of one player count together."""
        for players in self.counts:
            yield from self.at(players).items()

    def summary(self, verdicts: Sequence[Verdict]) -> str:
        return summary(verdicts, self.names, self.counts)

    def where(self, keys: Sequence[tuple[str, int]]) -> str:
        return where(
            [Verdict(name, players, "") for name, players in keys], self.names, self.counts
        )
