"""A run's whole report, as data."""

from collections.abc import Sequence
from dataclasses import replace

from rollsim.engine.game import CellDetails
from rollsim.experiment.model import Cell, Experiment
from rollsim.report import comparison_charts, fairness
from rollsim.report.appendix import appendix
from rollsim.report.best_cell import Best, best_cell
from rollsim.report.content import Chapter, Code, Finding, Listing, Paragraph, Report, Section
from rollsim.report.findings import copies_note, findings, split_wins_warnings
from rollsim.report.ranking import circle_warnings, ranking_chapter
from rollsim.report.results import RunResults
from rollsim.report.sweeps import sweeps
from rollsim.runner.cells import PILOT_GAMES, featured_cells, records_of
from rollsim.text.words import counted, listed

_MOST_SUMMARY_ROWS = 48
_FEW_GAMES = 100
_SAMPLE_LINES = 60


def compose_report(
    results: RunResults,
    chapters: Sequence[Chapter] = (),
    warnings: Sequence[str] = (),
    *,
    may_play: bool = True,
) -> Report:
    """Without `may_play` no policy's code runs, so the sample game is left out."""
    experiment = results.experiment
    cells, game = experiment.cells, experiment.game
    size = counted(results.games, "game")
    if experiment.studies:
        size = f"each part plays a multiple of {size}"
    elif len(cells) > 1:
        size += f" in each of {len(cells):,} cells"
    caveats = [text for cell in cells for text in game.rulebook.caveats(cell.table.rules)]
    caveats += [each.caveat for cell in cells for each in cell.table.players if each.caveat]
    if results.games < _FEW_GAMES:
        caveats.append(f"With fewer than {_FEW_GAMES} games, even the intervals are rough.")
    found, data = findings(results), {}
    if experiment.precision is not None:
        finding, data["precision"] = _precision(results, experiment.precision)
        found.append(finding)
    best = best_cell(results)
    featured = _featured(results, best)
    chapters = [*chapters, *ranking_chapter(results, best.cell.point if best else None)]
    is_background = any(chapter.name != "habits" for chapter in chapters)
    title, sections = _title(results), _sections(results, featured, best, may_play)
    comparison = Chapter("comparison", title, found, sections, [], data, is_background)
    positions = _covering(experiment, featured, fairness.by_position(results, featured))
    fair = fairness.fairness_chapter(results, positions)
    # Whoever varies the rules, and moves the fairness, most likely asks about it.
    asks_otherwise = results.tuned_policies or experiment.studies
    if not asks_otherwise and any(contest.differs for contest in results.contests):
        chapters = [*chapters, *fair, comparison]
    else:
        chapters = [*chapters, comparison, *(replace(c, is_background=is_background) for c in fair)]
    warnings = [*warnings, *split_wins_warnings(results), *circle_warnings(results)]
    notes = [game.rulebook.notes(cell.table.rules) for cell in cells]
    assumed = [note.option for own in notes for note in own if note.standing == "assumed"]
    return Report(
        title=experiment.name,
        subtitle=f"{game.title} · {size} · seed {experiment.seed}",
        warnings=list(dict.fromkeys([*warnings, *experiment.notes, *caveats])),
        summary=_summary(results, list(dict.fromkeys(filter(None, assumed)))),
        chapters=chapters,
        appendix=appendix(results, notes),
    )


def _title(results: RunResults) -> str:
    if all(map(results.is_among_copies, results.rows(results.experiment.cells))):
        return "Scores among copies of a policy"
    return "How the policies compare"


def _featured(results: RunResults, best: Best | None) -> list[Cell]:
    """The best cell takes the place of its nearest neighbor, if its details were kept."""
    outcomes = results.outcomes
    cells = [c for c in featured_cells(results.experiment) if outcomes.games(c.number - 1)]
    if best is None or len(cells) < 2 or any(cell is best.cell for cell in cells):
        return cells
    if outcomes.details(best.cell.number - 1) or not outcomes.details(cells[0].number - 1):
        nearest = min(cells[1:], key=lambda cell: abs(cell.number - best.cell.number))
        cells = [best.cell if cell is nearest else cell for cell in cells]
    return sorted(cells, key=lambda cell: cell.number)


def _covering(experiment: Experiment, featured: list[Cell], section: Section) -> Section:
    if len(featured) == len(experiment.cells) or not section.blocks:
        return section
    note = (
        f"This covers {len(featured)} of the {len(experiment.cells):,} cells "
        f"({listed(str(cell.number) for cell in featured)}). summary.csv has the scores and wins "
        f"of all{', and fairness.csv their fairness' * experiment.has_fairness}. For other details "
        "of another cell, run it as an experiment of its own."
    )
    return Section(section.title, [Paragraph(note, "note"), *section.blocks])


def _sections(
    results: RunResults, featured: list[Cell], best: Best | None, may_play: bool
) -> list[Section]:
    experiment, outcomes = results.experiment, results.outcomes
    if not featured:
        return []
    details = [
        CellDetails(c.label, c.table, outcomes.games(c.number - 1), outcomes.details(c.number - 1))
        for c in featured
    ]
    differences = comparison_charts.differences(results, best.cell if best else None)
    sections = [
        comparison_charts.distributions(results, featured),
        Section("Paired differences", list(differences)),
        Section("Sweeps", list(sweeps(results, best))),
        *(
            _covering(experiment, featured, each)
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


def _precision(results: RunResults, wanted: float) -> tuple[Finding, dict[str, object]]:
    rows = results.rows(results.experiment.cells)
    margins = [results.outcomes.estimate(row).trusted(results.games).margin for row in rows]
    is_met, widest = all(margin <= wanted for margin in margins), max(margins)
    text = f"The precision asked for, ± {wanted:g}, was {'met' if is_met else 'not met'}"
    if widest >= 0:
        text += f": the widest interval of a mean is ± {widest:.3g}"
    if results.games < results.experiment.games:
        text += f". A pilot of {PILOT_GAMES:,} other games set the run at {results.games:,} games."
    else:
        text += f". The run played the most that 'games' allows, {results.games:,}."
    data = {"target": wanted, "met": is_met, "games": results.games}
    return Finding(text, verdict="met" if is_met else "not met"), dict(data)


def _summary(results: RunResults, assumed: list[str]) -> Listing:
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
    columns = [column for column in lines[0] if any(line[column] for line in lines)]
    caption = "± is a 95% interval."
    if len(rows) > len(lines):
        caption += f" These are the first {len(lines)} of {len(rows):,} rows in summary.csv."
    if note := copies_note(results):
        caption += f" {note}"
    if assumed:
        caption += f" Assumed rules: {listed(assumed)}."
    return Listing(columns, [[line[column] for column in columns] for line in lines], caption)
