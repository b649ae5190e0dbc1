"""The cell that a sweep was most likely looking for, and the cells that are shown in depth."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollsim.analyses.cells.playing import featured_cells
from rollsim.analyses.cells.results import CellResults
from rollsim.experiment.model import Cell, Experiment
from rollsim.report.content import Paragraph, Section
from rollsim.runner.outcomes import Row
from rollsim.text.words import listed


@dataclass(frozen=True)
class Best:
    cell: Cell
    reason: str  # follows "where"
    policy: str = ""


def best_cell(results: CellResults) -> Best | None:
    """Parameters are varied for strength, handicaps for an even table, and rules for fairness."""
    experiment, outcomes = results.experiment, results.outcomes
    rows = [row for row in results.rows(experiment.cells) if outcomes.games(row.table)]
    if len(experiment.by_point) < 2 or not rows:
        return None
    tuned = results.tuned_policies
    if own := [row for row in rows if row.policy in tuned]:
        rivals = [row for row in own if outcomes.has_rivals(row.table)]
        by_score = any(league.by_score for league in outcomes.leagues.values())
        if rivals and not by_score and all(results.metric(row) == "win_rate" for row in rivals):
            return _most_wins(results, rivals)
        return _best_score(results, rivals or own)
    has_handicaps = any(".rules." in key for key in experiment.varied_keys)
    for among in ("policy",) if has_handicaps else ("place", "seat"):
        if found := [each for each in results.contests if each.among == among]:
            # Gaps between scores cannot be set against gaps between shares.
            standings = [each.best for each in found if each.by_score == found[0].by_score]
            cell = min(standings, key=lambda each: each.distance.mean).cell
            return Best(
                cell, "the table looks most even" if has_handicaps else "the game looks fairest"
            )
    return _best_score(results, rows)


def _most_wins(results: CellResults, rows: Sequence[Row]) -> Best:
    def above_equal(row: Row) -> tuple[float, float]:
        cell, here = results.cell(row), results.outcomes.fair_estimate(row, "win_rate")
        league = results.outcomes.leagues.get(cell.point.index)
        rate = league.win_rates[row.policy] if league else here
        return rate.mean - 1 / len(cell.table.seats), here.mean

    row = max(rows, key=above_equal)
    return Best(results.cell(row), f"{row.policy} wins most often", row.policy)


def _best_score(results: CellResults, rows: Sequence[Row]) -> Best:
    """Scores on another scale than the first cannot be set against it."""
    pick = min if results.experiment.game.lower_is_better else max
    alike = (row for row in rows if results.scale(row) == results.scale(rows[0]))
    row = pick(alike, key=lambda row: results.outcomes.fair_estimate(row).mean)
    return Best(results.cell(row), f"{results.who(row)} has its best average", row.policy)


def cells_in_depth(results: CellResults, best: Best | None) -> list[Cell]:
    """The featured cells. The best takes its nearest neighbor's place, if its details were kept."""
    outcomes = results.outcomes
    cells = [c for c in featured_cells(results.experiment) if outcomes.games(c.number - 1)]
    if best is None or len(cells) < 2 or any(cell is best.cell for cell in cells):
        return cells
    if outcomes.details(best.cell.number - 1) or not outcomes.details(cells[0].number - 1):
        nearest = min(cells[1:], key=lambda cell: abs(cell.number - best.cell.number))
        cells = [best.cell if cell is nearest else cell for cell in cells]
    return sorted(cells, key=lambda cell: cell.number)


def covering(experiment: Experiment, featured: list[Cell], section: Section) -> Section:
    """The section with a note, if it is about only some of the cells."""
    if len(featured) == len(experiment.cells) or not section.blocks:
        return section
    fairness = ", and fairness.csv their fairness" if experiment.has_fairness else ""
    note = (
        f"This covers {len(featured)} of the {len(experiment.cells):,} cells "
        f"({listed(str(cell.number) for cell in featured)}). summary.csv has the scores and wins "
        f"of all{fairness}. For other details "
        "of another cell, run it as an experiment of its own."
    )
    return Section(section.title, [Paragraph(note, "note"), *section.blocks])
