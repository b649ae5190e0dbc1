"""A run's results, with the names and phrases that every part of its report shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rollsim.analyses.cells.fairest import Contest, contests
from rollsim.analyses.cells.pairings import Pairing
from rollsim.analyses.cells.unclear import GapWords
from rollsim.experiment.model import Cell, Experiment
from rollsim.runner.outcomes import Metric, Outcomes, Row
from rollsim.stats.intervals import Estimate
from rollsim.stats.sequential import Decision, decision


@dataclass(frozen=True)
class CellResults:
    experiment: Experiment
    games: int  # planned for each cell
    outcomes: Outcomes
    comparisons: list[Pairing]
    is_decided: bool = False  # All that `decide` waited for is settled.

    @cached_property
    def played(self) -> int:
        """The games of the cell that has most. A stopped run has fewer than it planned."""
        return max(map(self.outcomes.games, range(len(self.experiment.cells))))

    def cell(self, row: Row) -> Cell:
        return self.experiment.cells[row.table]

    def rows(self, cells: Iterable[Cell]) -> list[Row]:
        return [row for cell in cells for row in self.outcomes.rows(cell.number - 1)]

    def who(self, row: Row) -> str:
        """The policy, and its table if the name alone could mislead."""
        cell = self.cell(row)
        cells = self.experiment.by_point[cell.point.index]
        if len(cells) == 1:
            return row.policy
        if not self.experiment.resolved["tables"]:
            return f"{row.policy} (among copies)" if self.is_among_copies(row) else row.policy
        return f"{row.policy} ({cell.seating})" if len(cell.table.players) > 1 else cell.seating

    def is_among_copies(self, row: Row) -> bool:
        """Then its score depends on its copies' play, and cannot be set against another's."""
        table = self.cell(row).table
        return self.experiment.game.seats_matter and len(table.seats) > 1 == len(table.players)

    def metric(self, row: Row) -> Metric:
        """What decides a verdict on the row."""
        is_by_wins = self.outcomes.has_rivals(row.table) and row.table not in self._misleading
        return "win_rate" if is_by_wins else "score"

    @cached_property
    def _misleading(self) -> set[int]:
        """The tables whose wins mislead at some setting, so that all settings are judged alike."""
        by_table = ([cell.number - 1 for cell in cells] for cells in self.experiment.by_table)
        return {n for own in by_table if any(map(self.outcomes.has_copies, own)) for n in own}

    @cached_property
    def contests(self) -> list[Contest]:
        return contests(self.experiment, self.outcomes)

    @cached_property
    def tuned_policies(self) -> set[str]:
        """Those with a parameter that varies."""
        return set(map(self.owner, self.experiment.varied_keys)) - {""}

    def owner(self, key: str) -> str:
        """The policy whose parameter, or part of one, a setting is. A handicap has none."""
        names = (policy["name"] for policy in self.experiment.resolved["policies"])
        starts = (name for name in names if key.startswith(f"{name}."))
        return "" if ".rules." in key else max(starts, key=len, default="")

    def label(self, row: Row) -> str:
        return ", ".join(filter(None, [self.who(row), self.cell(row).point.label]))

    def scale(self, row: Row) -> str:
        return self.experiment.game.rulebook.score_scale(self.cell(row).table.rules)

    def amount(self, estimate: Estimate, metric: Metric) -> str:
        """'1.25 ± 0.02 points' or '3.1 ± 0.4 percentage points'."""
        if metric == "score":
            return f"{estimate.text()} {self.experiment.game.score_unit}"
        return f"{estimate.scaled(100).text(1)} percentage points"

    def gap_words(self, metric: Metric) -> GapWords:
        unit, threshold = self.experiment.game.score_unit, self.experiment.decide.get(metric)
        return GapWords(metric, unit, self.played, threshold)

    def sign(self, metric: Metric) -> int:
        """A figure times this is higher the better it is."""
        return -1 if metric == "score" and self.experiment.game.lower_is_better else 1

    def decision(self, pair: Pairing) -> Decision:
        gain = pair.difference.scaled(self.sign(pair.metric))
        return decision(gain, self.experiment.decide.get(pair.metric))

    @property
    def score_label(self) -> str:
        game = self.experiment.game
        return f"{game.score_unit} ({'fewer' if game.lower_is_better else 'more'} is better)"
