"""The parts of a report that only Rolling Bears has."""

from collections.abc import Sequence

from rollsim.engine.game import CellDetails
from rollsim.engine.table import Table
from rollsim.games.bears.watcher import SOURCES
from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.content import Blocks, Figure, Listing, Section
from rollsim.stats.intervals import mean_of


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
            rounds = cell.games * cell.table.rules["rounds"] * cell.table.seat_count(player)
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
    caption = "Number dice count under the kind of set they came in."
    yield Figure("points-by-source", caption, [chart])
    yield Listing(["Player", *(SOURCES[n].capitalize() for n in used), "Total"], rows, note)


def order_note(table: Table) -> str:
    if table.rules["rounds"] % len(table.seats):
        return ""
    return (
        "Where the rounds are a multiple of the players, every seat starts equally often (an "
        "assumed rule). That evens out the seats, however much the order matters."
    )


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
    rows = []
    for cell, each in zip(cells, seen, strict=True):
        mean = mean_of(cell.games, *cell.details["turns"]).scaled(1 / cell.table.rules["rounds"])
        rows.append([cell.label, mean.text(), str(each[0]), str(each[-1])])
    yield Figure("turns-per-round", "All players' turns count, the opening included.", [chart])
    yield Listing(["Table", "Mean turns", "Fewest", "Most"], rows)
