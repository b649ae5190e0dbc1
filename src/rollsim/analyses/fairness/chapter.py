"""The chapter on fairness: wins by seat and by order of play, and the fairest settings."""

from collections.abc import Sequence
from typing import Any

from rollsim.analyses.cells.fairest import Contest, SettingDistance, is_telling
from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.comparison import sweeps
from rollsim.analyses.fairness import findings as words
from rollsim.analyses.fairness.findings import UNITS
from rollsim.experiment.model import Cell
from rollsim.report.charts import Intervals, series_of
from rollsim.report.content import Blocks, Chapter, Figure, Listing, Paragraph, Section
from rollsim.stats.fairness import WAYS, By, unfairness
from rollsim.stats.intervals import FEWEST_GAMES, UNKNOWN
from rollsim.stats.standings import leaders
from rollsim.text.words import ORDINALS, listed

_MOST_SETTINGS = 16


def fairness_chapter(results: CellResults, positions: Section) -> list[Chapter]:
    """`positions` is what `by_position` gave."""
    contests = results.contests
    findings = [words.fairest(results, contest) for contest in contests]
    for by in reversed(WAYS):
        if not any(contest.among == by for contest in contests):
            findings += words.overall(results, by)
    telling = [contest for contest in contests if contest.differs]
    blocks = [*_distances(results, telling), *_along_sweeps(results, telling)]
    sections = [
        each for each in (Section("The fairest settings", blocks), positions) if each.blocks
    ]
    data = {"fairest": list(map(_data, contests))}
    if not (findings or sections):
        return []
    return [
        Chapter(
            "fairness",
            "Fairness",
            findings,
            sections,
            data=data,
            is_printed=True,
            tones=words.TONES,
        )
    ]


def _data(contest: Contest) -> dict[str, Any]:
    def entry(standing: SettingDistance) -> dict[str, Any]:
        cell, point = standing.cell, standing.cell.point
        setting = {"cell": cell.number, "case": point.case, "sweep": point.swept}
        return setting | {"distance": standing.distance}

    return {
        "by": contest.among,
        "metric": "score" if contest.by_score else "win_rate",
        "best": entry(contest.best),
        "tied": list(map(entry, contest.tied)),
    }


def _distances(results: CellResults, contests: Sequence[Contest]) -> Blocks:
    for among, by_score in dict.fromkeys((each.among, each.by_score) for each in contests):
        alike = [each for each in contests if (each.among, each.by_score) == (among, by_score)]
        name, label, panels = f"fairest-by-{among}", f"Farthest {among} from an equal share", []
        caption = f"How far the shares of {UNITS[among]} won by {among} are from equal."
        if by_score:
            unit = results.experiment.game.score_unit
            name, label = "fairest-by-score", f"Largest gap between policies, in {unit}"
            caption = "How far the policies' mean scores are from equal."
        for contest in alike:
            drawn = sorted(contest.standings, key=lambda each: each.distance.mean)[:_MOST_SETTINGS]
            drawn.sort(key=lambda each: each.cell.number)
            series = [series_of("", [each.distance for each in drawn])]
            names = [each.cell.point.label for each in drawn]
            title = words.scope_of(results, contest)
            panels.append(Intervals(names, series, label, title, not by_score, 0))
        caption += " Where a bar touches the dashed line, they may well be equal."
        if any(len(contest.standings) > _MOST_SETTINGS for contest in alike):
            file = "summary.csv" if among == "policy" else "fairness.csv"
            caption += f" These are the best {_MOST_SETTINGS} settings; {file} has all."
        yield Figure(name, caption, panels, is_narrow=True)


def _along_sweeps(results: CellResults, contests: Sequence[Contest]) -> Blocks:
    """Each position's share as each rule moves, through the fairest cell."""
    if not contests or (by := contests[0].among) == "policy":
        return
    experiment, best = results.experiment, contests[0].best.cell
    table = next(cells for cells in experiment.by_table if any(cell is best for cell in cells))
    shares = {c.point.index: results.outcomes.fairness(c.number - 1, by) for c in table}
    keys = [key for key in sweeps.moving_keys(experiment) if key.startswith("rules.")]
    count = len(best.table.seats)
    for number, key in enumerate(keys[: sweeps.MOST_SWEEPS], 1):
        line = sweeps.lines_through(experiment, best.point, key)[best.point.case]
        along = [shares[cells[0].point.index] or [UNKNOWN] * count for cells in line.points]
        series = list(map(series_of, _labels(by, count), zip(*along, strict=True)))
        chart = line.chart(series, f"Share of {UNITS[by]} won", True, 1 / count)
        caption = (
            f"The effect of {key} for {best.seating}, through the fairest cell, with 95% "
            f"intervals. The dashed line is an equal share.{sweeps.held_fixed(best.point, key)}"
        )
        yield Figure(f"fairness-sweep-{number}", caption, [chart], is_narrow=True)


def by_position(results: CellResults, featured: Sequence[Cell]) -> Section:
    outcomes = results.outcomes
    cells = [cell for cell in featured if outcomes.fairness(cell.number - 1, "seat")]
    if cells and outcomes.fairness(cells[0].number - 1, "place"):
        blocks = _shares(results, cells, ("place", "seat"))
        return Section("Wins by seat and by order of play", list(blocks))
    return Section("Wins by seat", list(_shares(results, cells, ("seat",))) if cells else [])


def _names(by: By, count: int) -> list[str]:
    return [f"seat {n + 1}" if by == "seat" else ORDINALS[n] for n in range(count)]


def _labels(by: By, count: int) -> list[str]:
    return [f"plays {name}" if by == "place" else name for name in _names(by, count)]


def _verdict(results: CellResults, cell: Cell, by: By, family: int) -> str:
    if not is_telling(cell):
        return "not judged"
    shares = results.outcomes.fairness(cell.number - 1, by, family)
    if results.outcomes.games(cell.number - 1) < FEWEST_GAMES:
        return "too few games"
    if not unfairness(shares).sign:
        return "may be fair"
    names = _names(by, len(shares))
    signs = [share.shifted(-1 / len(shares)).sign for share in shares]
    if best := [names[position] for position in leaders(shares) if signs[position] > 0]:
        return f"favors {listed(best)}"
    worst = [name for name, sign in zip(names, signs, strict=True) if sign < 0]
    return f"disfavors {listed(worst)}" if worst else "unequal"


def _shares(results: CellResults, cells: Sequence[Cell], ways: Sequence[By]) -> Blocks:
    shares = {
        (cell.number, by): results.outcomes.fairness(cell.number - 1, by)
        for cell in cells
        for by in ways
    }
    panels = []
    for count in sorted({len(cell.table.seats) for cell in cells}):  # which sets the equal share
        tables, title = [c for c in cells if len(c.table.seats) == count], f"{count} players"
        for by in ways:
            series = [series_of(cell.label, shares[cell.number, by]) for cell in tables]
            label = f"Share of {UNITS[by]} won"
            panels.append(Intervals(_labels(by, count), series, label, title, True, 1 / count))
    caption = "Bars are 95% intervals over games, and the dashed line is an equal share."
    if "place" in ways:
        caption = f"Single rounds by order of play within them, and whole games by seat. {caption}"
    yield Figure("wins-by-order", caption, panels, is_narrow=True)

    family, rows = sum(len(cell.table.seats) for cell in cells), []
    for cell in cells:
        first, *rest = (" / ".join(f"{s.mean:.1%}" for s in shares[cell.number, by]) for by in ways)
        rows.append([cell.label, first, _verdict(results, cell, ways[0], family), *rest])
    by_order = ["Rounds won, by order", "Order of play", "Games won, by seat"]
    yield Listing(["Table", *(by_order if "place" in ways else [by_order[-1], "Seats"])], rows)
    for note in filter(
        None, dict.fromkeys(results.experiment.game.drawings.order_note(c.table) for c in cells)
    ):
        yield Paragraph(note, "note")
    if not all(map(is_telling, cells)):
        text = "Some policies kept their seats, so their skill shows here as a seat's advantage."
        yield Paragraph(text, "warning")
