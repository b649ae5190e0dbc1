"""A run's whole report, as data."""

from collections.abc import Sequence

from rollsim.engine.game import CellDetails
from rollsim.experiment.model import Cell, Experiment
from rollsim.report import comparison_charts, fairness
from rollsim.report.appendix import appendix
from rollsim.report.content import Chapter, Code, Finding, Listing, Paragraph, Report, Section
from rollsim.report.findings import findings
from rollsim.report.results import RunResults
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
    caveats = [text for cell in cells for text in game.caveats(cell.table.rules)]
    caveats += [each.caveat for cell in cells for each in cell.table.players if each.caveat]
    if results.games < _FEW_GAMES:
        caveats.append(f"With fewer than {_FEW_GAMES} games, even the intervals are rough.")
    found, data = findings(results), {}
    if experiment.precision is not None:
        finding, data["precision"] = _precision(results, experiment.precision)
        found.append(finding)
    title, sections = "How the policies compare", _sections(results, may_play)
    is_background = any(chapter.name != "habits" for chapter in chapters)
    comparison = Chapter("comparison", title, found, sections, [], data, is_background)
    notes = [game.rule_notes(cell.table.rules) for cell in cells]
    assumed = [note.option for own in notes for note in own if note.standing == "assumed"]
    return Report(
        title=experiment.name,
        subtitle=f"{game.title} · {size} · seed {experiment.seed}",
        warnings=list(dict.fromkeys([*warnings, *experiment.notes, *caveats])),
        summary=_summary(results, list(dict.fromkeys(filter(None, assumed)))),
        chapters=[*chapters, comparison],
        appendix=appendix(results, notes),
    )


def _sections(results: RunResults, may_play: bool) -> list[Section]:
    experiment, outcomes = results.experiment, results.outcomes
    featured = [cell for cell in featured_cells(experiment) if outcomes.games(cell.number - 1)]
    if not featured:
        return []
    details = [
        CellDetails(c.label, c.table, outcomes.games(c.number - 1), outcomes.details(c.number - 1))
        for c in featured
    ]
    own = [fairness.by_position(results, featured), *experiment.game.sections(details)]
    own = [section for section in own if section.blocks]
    if len(featured) < len(experiment.cells):
        note = (
            f"This covers {len(featured)} of the {len(experiment.cells):,} cells "
            f"({listed(str(cell.number) for cell in featured)}). summary.csv has the scores and "
            "wins of all. For these details of another cell, run it as an experiment of its own."
        )
        own = [Section(each.title, [Paragraph(note, "note"), *each.blocks]) for each in own]
    sections = [
        comparison_charts.distributions(results, featured),
        Section("Paired differences", list(comparison_charts.differences(results))),
        Section("Sweeps", list(comparison_charts.sweeps(results))),
        *own,
        *([_sample_game(experiment, featured[-1])] if may_play else []),
    ]
    return [section for section in sections if section.blocks]


def _sample_game(experiment: Experiment, cell: Cell) -> Section:
    game, records = experiment.game, records_of(cell, experiment.seed, 1)
    if game.sample_section:
        sample = game.sample_section(cell.table, records)
    else:
        lines = game.narrate(cell.table, records[0])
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
    if assumed:
        caption += f" Assumed rules: {listed(assumed)}."
    return Listing(columns, [[line[column] for column in columns] for line in lines], caption)
