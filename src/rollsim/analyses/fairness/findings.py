"""Whether seats and places are fair, and which settings are fairest, in plain sentences."""

import math
from collections import Counter
from collections.abc import Sequence

from rollsim.analyses.cells.fairest import (
    Among,
    Contest,
    SettingDistance,
    distance,
    telling_cells,
    worst_of,
)
from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.cells.unclear import GapWords
from rollsim.experiment.model import Cell
from rollsim.report.content import Finding, Tone
from rollsim.runner.outcomes import Metric
from rollsim.stats.fairness import By, distinct
from rollsim.stats.intervals import Estimate, cautious_difference
from rollsim.text.words import ORDINALS, cut_short, listed

TONES: dict[str, Tone] = {"clear": "yes", "unfair": "no", "uneven": "no"}
UNITS: dict[Among, str] = {"seat": "games", "place": "rounds", "policy": "games"}
_SUBJECTS = {"seat": "the seating", "place": "the order of play in a round"}
_MOST_NAMED = 6


def overall(results: CellResults, by: By) -> list[Finding]:
    """For all cells at once."""
    outcomes, subject = results.outcomes, _SUBJECTS[by]
    if not (cells := telling_cells(results.experiment, outcomes, by)):
        return []
    standings = [SettingDistance(cell, distance(outcomes, cell, by, len(cells))) for cell in cells]
    largest = worst_of(standings).distance
    if math.isnan(largest.margin):
        return [Finding(f"There are too few games to tell whether {subject} is fair.")]
    if not (unfair := [each for each in standings if each.distance.sign]):
        text = f"When {_players(cells)}, no unfairness shows in {subject}: {_how_far(by, largest)}."
        return [Finding(text, largest, "within noise")]
    cell = worst_of(unfair).cell
    text = f"When {_players(cells)}, {subject} is unfair"
    if len(cells) > 1:
        text += f" in {len(unfair):,} of {len(cells):,} cells, and most of all in {cell.label}"
    return [Finding(f"{text}: {_ends(results, cell, by, len(cells))}.", largest, "unfair")]


def _players(cells: Sequence[Cell]) -> str:
    """Such as 'greedy plays'. What is fair among some players may not be among others."""
    names = list(dict.fromkeys(player.name for cell in cells for player in cell.table.players))
    return f"{listed(cut_short(names, _MOST_NAMED))} {'play' if names[1:] else 'plays'}"


def _figures(
    results: CellResults, cell: Cell, among: Among, family: int, by_score: bool = False
) -> list[tuple[str, Estimate]]:
    """Each seat, place or policy with its share of the wins or its score, the best off first."""
    outcomes, table, seats = results.outcomes, cell.number - 1, len(cell.table.seats)
    if among == "policy":
        rows, metric = outcomes.rows(table), _metric(by_score)
        family *= distinct(len(rows))
        found = [(row.policy, outcomes.estimate(row, metric, family)) for row in rows]
    else:
        shares = enumerate(outcomes.fairness(table, among, family * distinct(seats)))
        found = [
            (f"seat {n + 1}" if among == "seat" else f"the {ORDINALS[n]} to play", share)
            for n, share in shares
        ]
    sign = 1 if by_score and results.experiment.game.lower_is_better else -1
    return sorted(found, key=lambda each: sign * each[1].mean)


def _metric(by_score: bool) -> Metric:
    return "score" if by_score else "win_rate"


def _ends(
    results: CellResults, cell: Cell, among: Among, family: int, by_score: bool = False
) -> str:
    """Who is best off in a cell, and who worst."""
    (best, most), *_, (worst, least) = _figures(results, cell, among, family, by_score)
    if by_score:
        return f"{best} averages {results.amount(most, 'score')} and {worst} {least.text()}"
    seats = len(cell.table.seats)
    each = " for each seat" if among == "policy" and len(cell.table.players) < seats else ""
    return (
        f"{best} wins {most.percent()} of {UNITS[among]}{each} and {worst} {least.percent()}, "
        f"where an equal share is {100 / seats:.3g}%"
    )


def _favored(results: CellResults, contest: Contest, shown: SettingDistance) -> str:
    """Who is best off at the unfair settings, and by how much at one of them."""
    how = contest.among, len(contest.cells), contest.by_score
    unfair = [each.cell for each in contest.standings if each.distance.sign]
    favorites = Counter(_figures(results, cell, *how)[0][0] for cell in unfair)
    parts = [f"{n:,} favor{'s' * (n == 1)} {name}" for name, n in favorites.most_common()]
    who = f"Of the {len(contest.standings):,} settings, {listed(cut_short(parts, _MOST_NAMED))}"
    if favorites.most_common(1)[0][1] == len(contest.standings):
        who = f"It favors {next(iter(favorites))} at every setting"
    where = shown.cell.point.label
    if len(contest.cells) > len(contest.standings):
        where += f", in {shown.cell.seating}"
    return f" {who}. With {where}, {_ends(results, shown.cell, *how)}."


def scope_of(results: CellResults, contest: Contest) -> str:
    """What sets a contest apart from others of its kind; empty if nothing does."""
    tables = {cell.seating for cell in contest.cells}
    if contest.among == "policy" and len(tables) == 1:
        return tables.pop()
    counts, everywhere = (
        {len(cell.table.seats) for cell in cells}
        for cells in (contest.cells, results.experiment.cells)
    )
    return f"{counts.pop()} players" if len(counts) == 1 < len(everywhere) else ""


def fairest(results: CellResults, contest: Contest) -> Finding:
    among, best, count = contest.among, contest.best, len(contest.standings)
    scope, is_even = scope_of(results, contest), among == "policy"
    subject = "the table" if among == "policy" else _SUBJECTS[among]
    top, unfair = ("most even", "uneven") if is_even else ("fairest", "unfair")
    opening = f"For {scope}, {subject}" if scope else subject.capitalize()
    if not is_even:
        opening = f"When {_players(contest.cells)}{scope and f' in games of {scope}'}, {subject}"
    largest = worst_of(contest.standings).distance
    if math.isnan(largest.margin):
        return Finding(f"{opening} has too few games to show where it is {top}.")
    is_never_fair = all(each.distance.sign for each in contest.standings)
    ending = " Each setting counts by its worst table." if len(contest.cells) > count else ""
    ending += _outlook(results, contest)
    unit = results.experiment.game.score_unit if contest.by_score else ""
    if not contest.differs:
        favored = ""
        text = f"{opening} shows no clear difference between the {count:,} settings"
        if largest.sign:
            text += f", and is clearly {unfair} in {'all' if is_never_fair else 'some'}"
            shown = worst_of([each for each in contest.standings if each.distance.sign])
            favored = _favored(results, contest, shown)
        return Finding(
            f"{text}: {_how_far(among, largest, unit)}.{favored}{ending}",
            largest,
            unfair if largest.sign else "within noise",
        )
    text = f"{opening} is {top} with {best.cell.point.label}"
    if tied := [f"[{each.cell.point.label}]" for each in contest.tied]:
        text += f", which cannot be told from {listed(cut_short(tied, _MOST_NAMED), 'or')}"
    if is_never_fair:
        text += f". Even the {top} setting is clearly {unfair}: "
    else:
        text += ". There, "
    favored = _favored(results, contest, best) if is_never_fair else ""
    text += f"{_how_far(among, best.distance, unit)}.{favored}{ending}"
    verdict = unfair if is_never_fair else "within noise" if tied else "clear"
    return Finding(text, best.distance, verdict)


def _outlook(results: CellResults, contest: Contest) -> str:
    """How many games would tell the best setting from one that is tied with it."""
    best, unit = contest.best, results.experiment.game.score_unit
    gaps = {
        (f"[{best.cell.point.label}]", f"[{each.cell.point.label}]"): cautious_difference(
            each.distance, best.distance
        )
        for each in contest.tied
    }
    words = GapWords(_metric(contest.by_score), unit, results.played)
    return f" {words.nearest(gaps, is_named=True)}" if gaps else ""


def _how_far(among: Among, found: Estimate, score_unit: str = "") -> str:
    """Only the bounds: noise raises a distance, and picking the best lowers it."""
    if score_unit:
        low, high = math.floor(100 * found.low) / 100, math.ceil(100 * found.high) / 100
        span = f"{low} to {high}" if found.sign else f"at most {high}"
        return f"the best and worst policies' mean scores are {span} {score_unit} apart"
    low, high = math.floor(1000 * found.low) / 10, math.ceil(1000 * found.high) / 10
    share = f"an equal share of {UNITS[among]} won"
    if found.sign:
        return f"the farthest {among} is {low} to {high} percentage points from {share}"
    return f"every {among} is within {high} percentage points of {share}"
