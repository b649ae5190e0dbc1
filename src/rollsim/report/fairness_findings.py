"""Whether seats and places are fair, and which settings are fairest, in plain sentences."""

import math

from rollsim.report.content import Finding
from rollsim.report.results import RunResults
from rollsim.stats.fairest import Among, Contest, Standing, distance, telling_cells, worst_of
from rollsim.stats.fairness import By, distinct
from rollsim.stats.intervals import Estimate
from rollsim.text.words import cut_short, listed

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
UNITS: dict[Among, str] = {"seat": "games", "place": "rounds", "policy": "games"}
_SUBJECTS = {"seat": "the seating", "place": "the order of play in a round"}
_MOST_NAMED = 6


def overall(results: RunResults, by: By) -> list[Finding]:
    """For all cells at once."""
    outcomes, subject = results.outcomes, _SUBJECTS[by]
    if not (cells := telling_cells(results.experiment, outcomes, by)):
        return []
    standings = [Standing(cell, distance(outcomes, cell, by, len(cells))) for cell in cells]
    largest = worst_of(standings).distance
    if math.isnan(largest.margin):
        return [Finding(f"There are too few games to tell whether {subject} is fair.")]
    if not (unfair := [each for each in standings if each.distance.sign]):
        text = f"No unfairness shows in {subject}: {_how_far(by, largest)}."
        return [Finding(text, largest, "within noise")]
    cell = worst_of(unfair).cell
    seats = len(cell.table.seats)
    shares = outcomes.fairness(cell.number - 1, by, len(cells) * distinct(seats))
    ends = (pick(range(seats), key=lambda n: shares[n].mean) for pick in (max, min))
    most, least = (
        (f"seat {n + 1}" if by == "seat" else f"the {ORDINALS[n]} to play", shares[n].percent())
        for n in ends
    )
    text = f"{subject.capitalize()} is unfair"
    if len(cells) > 1:
        text += f" in {len(unfair):,} of {len(cells):,} cells, and most of all in {cell.label}"
    text += (
        f": {most[0]} wins {most[1]} of {UNITS[by]} and {least[0]} {least[1]}, "
        f"where an equal share is {100 / seats:.3g}%."
    )
    return [Finding(text, largest, "unfair")]


def scope_of(results: RunResults, contest: Contest) -> str:
    """What sets a contest apart from others of its kind; empty if nothing does."""
    tables = {cell.seating for cell in contest.cells}
    if contest.among == "policy" and len(tables) == 1:
        return tables.pop()
    counts, everywhere = (
        {len(cell.table.seats) for cell in cells}
        for cells in (contest.cells, results.experiment.cells)
    )
    return f"{counts.pop()} players" if len(counts) == 1 < len(everywhere) else ""


def fairest(results: RunResults, contest: Contest) -> Finding:
    among, best, count = contest.among, contest.best, len(contest.standings)
    scope, is_even = scope_of(results, contest), among == "policy"
    subject = "the table" if among == "policy" else _SUBJECTS[among]
    top, unfair = ("most even", "uneven") if is_even else ("fairest", "unfair")
    opening = f"For {scope}, {subject}" if scope else subject.capitalize()
    largest = worst_of(contest.standings).distance
    if math.isnan(largest.margin):
        return Finding(f"{opening} has too few games to show where it is {top}.")
    is_never_fair = all(each.distance.sign for each in contest.standings)
    worst_table = " Each setting counts by its worst table." * (len(contest.cells) > count)
    if not contest.differs:
        text = f"{opening} shows no difference beyond noise between the {count:,} settings"
        if largest.sign:
            text += f", and is measurably {unfair} in {'all' if is_never_fair else 'some'}"
        return Finding(
            f"{text}: {_how_far(among, largest)}.{worst_table}",
            largest,
            unfair if largest.sign else "within noise",
        )
    text = f"{opening} is {top} with {best.cell.point.label}"
    if tied := [f"[{each.cell.point.label}]" for each in contest.tied]:
        text += f", which cannot be told from {listed(cut_short(tied, _MOST_NAMED), 'or')}"
    if is_never_fair:
        text += f". Even the {top} setting is measurably {unfair}: "
    else:
        text += ". There, "
    text += f"{_how_far(among, best.distance)}.{worst_table}"
    verdict = unfair if is_never_fair else "within noise" if tied else "clear"
    return Finding(text, best.distance, verdict)


def _how_far(among: Among, found: Estimate) -> str:
    """Only the bounds: noise raises a distance, and picking the best lowers it."""
    low, high = math.floor(1000 * found.low) / 10, math.ceil(1000 * found.high) / 10
    share = f"an equal share of {UNITS[among]} won"
    if found.sign:
        return f"the farthest {among} is {low} to {high} percentage points from {share}"
    return f"every {among} is within {high} percentage points of {share}"
