"""Rolling America's own sections of a report: when powers were spent, and where the Xs fall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.engine.game import CellDetails
from rollsim.games.america.drawing.sketches import heat_sketch
from rollsim.games.america.notation.powers import POWER_NAMES
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.report.charts import Bars, Series
from rollsim.report.content import Figure, Listing, Section

_POWER_NAMES = [f"{name}s" for name in POWER_NAMES]
_MOST_PANELS = 8


@dataclass(frozen=True)
class _AverageSheet:
    """The average sheet of one policy in one cell."""

    label: str
    sheet_map: SheetMap
    spent: np.ndarray  # by power and round
    unfilled: np.ndarray  # by state


def sections(cells: Sequence[CellDetails]) -> list[Section]:
    averages = []
    for cell in cells:
        for index, player in enumerate(players := cell.table.players):
            if count := int(cell.details.get(f"{index}/sheets", 0)):
                name = f"{player.name} in {cell.label}" if len(players) > 1 else cell.label
                sums = (cell.details[f"{index}/{key}"] / count for key in ("spent", "unfilled"))
                averages.append(_AverageSheet(name or player.name, cell.table.rules["map"], *sums))
    spenders = [sheet for sheet in averages if sheet.spent.any()]
    found = [_powers(spenders, len(spenders) < len(averages))] if spenders else []
    return found + ([_crosses(averages)] if averages else [])


def _powers(spenders: list[_AverageSheet], others_spent_none: bool) -> Section:
    shown = spenders[:_MOST_PANELS]
    used = [power for power in range(len(_POWER_NAMES)) if any(s.spent[power].any() for s in shown)]
    panels = []
    for sheet in shown:
        rounds = [str(number + 1) for number in range(sheet.spent.shape[1])]
        series = [Series(_POWER_NAMES[power], sheet.spent[power].tolist()) for power in used]
        panels.append(Bars(rounds, series, "Round", "Spent per sheet", sheet.label))
    caption = (
        "The bars show how many of each power an average sheet spent in each round. They show "
        "habits, and not what works, since bad dice also force a player to spend early."
        + (" Players who spent none are left out." if others_spent_none else "")
        + _left_out(len(spenders))
    )
    totals = Listing(
        ["Policy", *(name.capitalize() for name in _POWER_NAMES)],
        [[each.label, *(f"{total:.2f}" for total in each.spent.sum(axis=1))] for each in spenders],
        "Powers spent on an average sheet, over the whole game.",
    )
    return Section(
        "When powers were spent", [Figure("powers-spent", caption, panels, is_narrow=True), totals]
    )


def _crosses(averages: list[_AverageSheet]) -> Section:
    scale_label = "Sheets on which the state ends as an X"
    panels = [
        heat_sketch(each.sheet_map, each.unfilled.tolist(), each.label, scale_label)
        for each in averages[:_MOST_PANELS]
    ]
    caption = (
        "The darker a state, the more often it ends the game crossed out or blank. Both count as "
        f"an X.{_left_out(len(averages))}"
    )
    extremes = Listing(
        ["Policy", "Most often an X", "Least often"],
        [[each.label, _extremes(each, -1, 3), _extremes(each, 1, 2)] for each in averages],
    )
    return Section(
        "Where the Xs fall", [Figure("where-xs-fall", caption, panels, is_narrow=True), extremes]
    )


def _extremes(sheet: _AverageSheet, direction: int, count: int) -> str:
    states = np.argsort(direction * sheet.unfilled, kind="stable")[:count]
    return ", ".join(f"{sheet.sheet_map.labels[s]} {sheet.unfilled[s]:.0%}" for s in states)


def _left_out(count: int) -> str:
    note = f" The first {_MOST_PANELS} of {count} are drawn; the table has all."
    return note if count > _MOST_PANELS else ""
