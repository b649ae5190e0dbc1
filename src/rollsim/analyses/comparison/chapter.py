"""The chapter that compares policies and settings, and the report's summary."""

from dataclasses import replace

from rollsim.analyses.cells.best_cell import Best, covering
from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.comparison import charts
from rollsim.analyses.comparison.findings import copies_note, findings
from rollsim.analyses.comparison.precision import decide_finding, precision_finding
from rollsim.analyses.comparison.sweeps import sweeps
from rollsim.analyses.interface import Run
from rollsim.analyses.records.analysis import records_of
from rollsim.engine.game import CellDetails
from rollsim.experiment.model import Cell, Experiment
from rollsim.report.content import Chapter, Code, Listing, Paragraph, Section, Tone, listing_of
from rollsim.text.words import counted, listed

_MOST_SUMMARY_ROWS = 48
_TONES: dict[str, Tone] = {"clear": "yes", "met": "yes"}
_SAMPLE_LINES = 60


def comparison_chapter(run: Run) -> Chapter:
    results, found, data = run.results, findings(run.results), {}
    if run.experiment.precision is not None:
        finding, data["precision"] = precision_finding(results, run.experiment.precision)
        found.append(finding)
    if results.outcomes.widening > 1:
        is_met = results.is_decided
        data["decide"] = {"thresholds": run.experiment.decide, "met": is_met, "games": run.games}
        found += [decide_finding(results)] if is_met else []
    sections = _sections(results, run.featured, run.best, run.may_play)
    chapter = Chapter("comparison", _title(results), found, sections, data=data, tones=_TONES)
    return replace(chapter, is_printed="decide" in data or _is_about_comparing(results))


def _is_about_comparing(results: CellResults) -> bool:
    """Whoever varies only the rules of a game with seats is told of its fairness instead."""
    if not results.experiment.has_fairness or results.tuned_policies:
        return bool(results.comparisons)
    return any(each.varies == "policy" for each in results.comparisons)


def _title(results: CellResults) -> str:
    if all(map(results.is_among_copies, results.rows(results.experiment.cells))):
        return "Scores among copies of a policy"
    return "How the policies compare"


def _sections(
    results: CellResults, featured: list[Cell], best: Best | None, may_play: bool
) -> list[Section]:
    experiment, outcomes = results.experiment, results.outcomes
    if not featured:
        return []
    details = [
        CellDetails(c.label, c.table, outcomes.games(c.number - 1), outcomes.details(c.number - 1))
        for c in featured
    ]
    differences = charts.differences(results, best.cell if best else None)
    sections = [
        charts.distributions(results, featured),
        Section("Differences on the same dice", list(differences)),
        Section("Sweeps", list(sweeps(results, best))),
        *(
            covering(experiment, featured, each)
            for each in experiment.game.drawings.sections(details)
        ),
        *([_sample_game(experiment, featured[-1])] if may_play else []),
    ]
    return [section for section in sections if section.blocks]


def _sample_game(experiment: Experiment, cell: Cell) -> Section:
    game, records = experiment.game, records_of(cell, experiment.seed, 1)
    if game.drawings.sample_game:
        sample = game.drawings.sample_game(cell.table, records)
    else:
        lines = game.notation.narrate(cell.table, records[0])
        if rest := lines[_SAMPLE_LINES:]:
            lines = [*lines[:_SAMPLE_LINES], f"... and {counted(len(rest), 'more line')}"]
        sample = Section("A sample game", [Code("\n".join(lines))])
    source = f"From game 1 of cell {cell.number} ({cell.label}). 'rollsim replay' shows any other."
    return Section(sample.title, [Paragraph(source, "note"), *sample.blocks])


def summary_listing(results: CellResults, assumed: list[str]) -> Listing:
    experiment, outcomes = results.experiment, results.outcomes
    rows = results.rows(experiment.cells)
    lines = []
    for row in rows[:_MOST_SUMMARY_ROWS]:
        cell, games = results.cell(row), outcomes.games(row.table)
        wins = outcomes.estimate(row, "win_rate")
        line = {
            "Cell": str(cell.number),
            "Setting": cell.point.label,
            "Table": cell.seating if len(cell.table.seats) > 1 else "",
            "Policy": row.policy,
            "Games": f"{games:,}",
            f"Mean {experiment.game.score_unit}": outcomes.estimate(row).text(),
            "SD": f"{outcomes.spread(row):.2f}" if games > 1 else "n/a",
            "Win rate": wins.percent() if outcomes.has_rivals(row.table) else "",
        }
        lines.append(line)
    caption = "± is a 95% interval, and SD is how far one game's score typically strays."
    if len(rows) > len(lines):
        caption += f" These are the first {len(lines)} of {len(rows):,} rows in summary.csv."
    if note := copies_note(results):
        caption += f" {note}"
    if assumed:
        caption += f" Assumed rules: {listed(assumed)}."
    return listing_of(lines, caption)
