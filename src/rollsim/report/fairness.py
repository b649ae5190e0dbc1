"""The report's account of wins by seat and by order of play."""

from collections.abc import Sequence

from rollsim.experiment.model import Cell
from rollsim.report.charts import Intervals, series_of
from rollsim.report.content import Blocks, Figure, Listing, Paragraph, Section
from rollsim.report.results import RunResults
from rollsim.stats.fairness import By, unfairness
from rollsim.stats.intervals import FEWEST_GAMES, leaders

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_UNITS = {"seat": "games", "place": "rounds"}


def by_position(results: RunResults, featured: Sequence[Cell]) -> Section:
    outcomes = results.outcomes
    cells = [cell for cell in featured if outcomes.fairness(cell.number - 1, "seat")]
    if cells and outcomes.fairness(cells[0].number - 1, "place"):
        blocks = _shares(results, cells, ("place", "seat"))
        return Section("Wins by seat and by order of play", list(blocks))
    return Section("Wins by seat", list(_shares(results, cells, ("seat",))) if cells else [])


def _names(by: By, count: int) -> list[str]:
    return [f"seat {n + 1}" if by == "seat" else _ORDINALS[n] for n in range(count)]


def _verdict(results: RunResults, cell: Cell, by: By, family: int) -> str:
    shares = results.outcomes.fairness(cell.number - 1, by, family)
    if results.outcomes.games(cell.number - 1) < FEWEST_GAMES:
        return "too few games"
    if not unfairness(shares).sign:
        return "within noise of equal"
    best = [_names(by, len(shares))[position] for position in leaders(shares)]
    return f"favors {' or '.join(best)}" if len(best) < len(shares) else "unequal"


def _shares(results: RunResults, cells: Sequence[Cell], ways: Sequence[By]) -> Blocks:
    shares = {
        (cell.number, by): results.outcomes.fairness(cell.number - 1, by)
        for cell in cells
        for by in ways
    }
    panels = []
    for count in sorted({len(cell.table.seats) for cell in cells}):  # which sets the equal share
        tables, title = [c for c in cells if len(c.table.seats) == count], f"{count} players"
        for by in ways:
            names = [f"plays {name}" if by == "place" else name for name in _names(by, count)]
            series = [series_of(cell.label, shares[cell.number, by]) for cell in tables]
            label = f"Share of {_UNITS[by]} won"
            panels.append(Intervals(names, series, label, title, True, 1 / count))
    caption = "Bars are 95% intervals over games, and the dashed line is an equal share."
    if "place" in ways:
        caption = f"Single rounds by order of play within them, and whole games by seat. {caption}"
    yield Figure("wins-by-order", caption, panels, columns=len(ways))

    family, rows = sum(len(cell.table.seats) for cell in cells), []
    for cell in cells:
        first, *rest = (" / ".join(f"{s.mean:.1%}" for s in shares[cell.number, by]) for by in ways)
        rows.append([cell.label, first, _verdict(results, cell, ways[0], family), *rest])
    by_order = ["Rounds won, by order", "Order of play", "Games won, by seat"]
    yield Listing(["Table", *(by_order if "place" in ways else [by_order[-1], "Seats"])], rows)
    for note in filter(
        None, dict.fromkeys(results.experiment.game.order_note(c.table) for c in cells)
    ):
        yield Paragraph(note, "note")
    if any(len(cell.table.players) > 1 and not cell.table.rotate for cell in cells):
        text = "Some policies kept their seats, so their skill shows here as a seat's advantage."
        yield Paragraph(text, "warning")
