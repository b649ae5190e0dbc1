"""The parts of a report that only Rolling Bears has."""

from collections.abc import Sequence

from rollsim.engine.game import CellDetails
from rollsim.engine.table import Table
from rollsim.games.bears.observer import SOURCES
from rollsim.games.bears.rules.options import has_target, starts_evenly
from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.content import Blocks, Figure, Listing, Section
from rollsim.stats.intervals import Estimate, mean_of


def sections(cells: Sequence[CellDetails]) -> list[Section]:
    return [
        Section("Where the points come from", list(_points(cells))),
        Section("Turns in a round", list(_length(cells))),
    ]


def _points(cells: Sequence[CellDetails]) -> Blocks:
    labels, means = [], []
    for cell in cells:
        players = cell.table.players
        for index, player in enumerate(players):
            rounds = int(cell.details["rounds"][0]) * cell.table.seat_count(player)
            labels.append(cell.label if len(players) == 1 else f"{player.name} ({cell.label})")
            means.append([int(points) / rounds for points in cell.details["points"][index]])
    used = [n for n in range(len(SOURCES)) if any(row[n] for row in means)] or [0]
    shares = [Series(SOURCES[n], [row[n] / (sum(row) or 1) for row in means]) for n in used]
    chart = Bars(labels, shares, "", "Share of a player's points", percent=True, stacked=True)
    rows = [
        [label, *(f"{row[n]:.1f}" for n in used), f"{sum(row):.1f}"]
        for label, row in zip(labels, means, strict=True)
    ]
    note = "Mean points for one player in one round."
    if len({cell.table.rules["variant"] for cell in cells}) > 1:
        note += " The two variants score on different scales."
    caption = "The points of a number die count toward the kind of set in which it was taken."
    yield Figure("points-by-source", caption, [chart], is_narrow=True)
    yield Listing(["Player", *(SOURCES[n].capitalize() for n in used), "Total"], rows, note)


def order_note(table: Table) -> str:
    if not starts_evenly(table.rules, len(table.seats)):
        return ""
    return (
        "Where the rounds are a multiple of the players, every seat starts equally often (an "
        "assumed rule). That evens out the seats, however much the order matters."
    )


def _mean_turns(cell: CellDetails) -> Estimate:
    """Over all rounds. It is a ratio of two totals, since games may differ in their rounds."""
    (turns, turn_squares), (rounds, round_squares) = (
        cell.details[name].tolist() for name in ("turns", "rounds")
    )
    both = int(cell.details["turns_times_rounds"])
    return mean_of(cell.games, turns, turn_squares, per=(rounds, both, round_squares))


def _length(cells: Sequence[CellDetails]) -> Blocks:
    counts = [cell.details["round_lengths"] for cell in cells]
    seen = [each.nonzero()[0] for each in counts]
    lengths = range(min(each[0] for each in seen), max(each[-1] for each in seen) + 1)
    series = [
        Series(cell.label, [float(each[length] / each.sum()) for length in lengths])
        for cell, each in zip(cells, counts, strict=True)
    ]
    x = list(map(float, lengths))
    chart = Curves(x, series, "Turns in a round", "Share of rounds", percent=True, steps=True)
    rows, any_target = [], any(has_target(cell.table.rules) for cell in cells)
    for cell, each in zip(cells, seen, strict=True):
        rounds = [mean_of(cell.games, *cell.details["rounds"]).text()] if any_target else []
        rows.append([cell.label, _mean_turns(cell).text(), str(each[0]), str(each[-1]), *rounds])
    caption = "The count includes every player's turns, and those of the opening."
    yield Figure("turns-per-round", caption, [chart], is_narrow=True)
    columns = ["Table", "Mean turns", "Fewest", "Most"]
    yield Listing([*columns, "Rounds in a game"] if any_target else columns, rows)
