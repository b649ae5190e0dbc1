"""The parts of a report that only Rolling Bears has."""

from collections.abc import Sequence

from rollsim.engine.game import CellDetails
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.watcher import SOURCES
from rollsim.report.charts import Bars, Curves, Intervals, Series, series_of
from rollsim.report.content import Blocks, Figure, Listing, Paragraph, Section
from rollsim.stats.intervals import FEWEST_GAMES, Estimate, leaders, mean_of, share_of

_ORDINALS = ("first", "second", "third", "fourth")
BY_ORDER, BY_SEAT = "position_wins", "seat_wins"


def sections(cells: Sequence[CellDetails]) -> list[Section]:
    return [
        Section("Where the points come from", list(_points(cells))),
        Section("Wins by seat and by order of play", list(_order_of_play(cells))),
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


def shares_won(cell: CellDetails, tally: str, family: int = 1) -> list[Estimate]:
    """Of the games won by each seat, or of the rounds won by each place in their order."""
    sums = cell.details[tally][: len(cell.table.seats)]
    unit = WIN * (cell.table.rules["rounds"] if tally == BY_ORDER else 1)
    return [share_of(cell.games, total, squares, unit, family) for total, squares in sums]


def _order_verdict(cell: CellDetails, family: int) -> str:
    shares, equal = shares_won(cell, BY_ORDER, family), 1 / len(cell.table.seats)
    if cell.games < FEWEST_GAMES:
        return "too few games"
    if not any(share.shifted(-equal).sign for share in shares):
        return "within noise of equal"
    best = [_ORDINALS[place] for place in leaders(shares)]
    return f"favors {' or '.join(best)}" if len(best) < len(shares) else "unequal"


def _order_of_play(cells: Sequence[CellDetails]) -> Blocks:
    family = sum(len(cell.table.seats) for cell in cells)
    panels = []
    for count in sorted({len(cell.table.seats) for cell in cells}):  # which sets the equal share
        tables, title = [c for c in cells if len(c.table.seats) == count], f"{count} players"
        for tally, names, label in (
            (BY_ORDER, [f"plays {each}" for each in _ORDINALS], "Share of rounds won"),
            (BY_SEAT, [f"seat {n + 1}" for n in range(count)], "Share of games won"),
        ):
            series = [series_of(cell.label, shares_won(cell, tally)) for cell in tables]
            panels.append(Intervals(names[:count], series, label, title, True, 1 / count))
    rows = []
    for cell in cells:
        both = shares_won(cell, BY_ORDER), shares_won(cell, BY_SEAT)
        by_order, by_seat = (" / ".join(f"{share.mean:.1%}" for share in each) for each in both)
        rows.append([cell.label, by_order, _order_verdict(cell, family), by_seat])
    caption = (
        "Left: single rounds, by order of play within the round. Right: whole games, by seat. "
        "Bars are 95% intervals over games, and the dashed line is an equal share."
    )
    yield Figure("wins-by-order", caption, panels, columns=2)
    yield Listing(["Table", "Rounds won, by order", "Order of play", "Games won, by seat"], rows)
    if any(cell.table.rules["rounds"] % len(cell.table.seats) == 0 for cell in cells):
        text = (
            "Where the rounds are a multiple of the players, every seat starts equally often (an "
            "assumed rule). That evens out the seats, however much the order matters."
        )
        yield Paragraph(text, "note")
    if any(len(cell.table.players) > 1 and not cell.table.rotate for cell in cells):
        text = "Some policies kept their seats, so their skill shows here as a seat's advantage."
        yield Paragraph(text, "warning")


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
