"""An experiment once it is checked: every default filled in, every cell listed."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

from rollsim.engine.game import Game
from rollsim.engine.table import Table
from rollsim.experiment.round_robin import ROUND_ROBIN
from rollsim.inputs.options import shown

_Kind = TypeVar("_Kind")


def column_value(setting: Any) -> Any:
    """A setting as one value in a table."""
    return shown(setting, exact=True) if isinstance(setting, dict | list) else setting


@dataclass(frozen=True)
class Point:
    """One case at one combination of swept values."""

    index: int
    case: str
    swept: dict[str, Any]  # by key, as JSON data

    @property
    def label(self) -> str:
        settings = (f"{key.removeprefix('rules.')} = {shown(v)}" for key, v in self.swept.items())
        return ", ".join(filter(None, [self.case, *settings]))

    @property
    def column_values(self) -> list[Any]:
        """For a table's column `case`, and that of each swept key."""
        return [self.case, *map(column_value, self.swept.values())]


@dataclass(frozen=True)
class Cell:
    number: int  # from 1
    point: Point
    table: Table

    @property
    def seating(self) -> str:
        """Who plays, briefly."""
        players, seats = self.table.players, len(self.table.seats)
        if len(players) == 1:
            return players[0].name + (f" ({seats} copies)" if seats > 1 else "")
        if seats <= 4 or seats == len(players):
            return self.table.title
        return " vs ".join(f"{self.table.seat_count(each)} {each.name}" for each in players)

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.seating, self.point.label]))


@dataclass(frozen=True)
class Experiment:
    name: str
    file: str  # as the user named it; empty for one given as a dict
    game: Game
    games: int
    precision: float | None
    decide: dict[str, float]  # by metric, the smallest difference that matters
    seed: int
    baseline: str
    cells: tuple[Cell, ...]  # by point, and then by table
    resolved: dict[str, Any]  # a valid experiment that gives these cells, with defaults spelt out
    sources: dict[str, str]  # the text of each file that it names
    notes: tuple[str, ...]  # on what the file says to no effect
    analyses: tuple[object, ...] = ()  # all that it asks for; `asked` finds those of one kind
    other_cells: tuple[Cell, ...] = ()  # those that an analysis may play besides
    seats_any_policy: bool = False  # An analysis may seat unlisted policies under the cells' rules.
    asks_to_subtract_luck: bool = False  # in so many words, and not by default

    def asked(self, kind: type[_Kind]) -> list[_Kind]:
        return [each for each in self.analyses if isinstance(each, kind)]

    def adding(self, *analyses: object, **resolved: Any) -> "Experiment":
        """With more analyses, and with their keys spelt out."""
        more = (*self.analyses, *analyses)
        return replace(self, analyses=more, resolved=self.resolved | resolved)

    @cached_property
    def by_point(self) -> list[tuple[Cell, ...]]:
        return [tuple(cells) for _, cells in groupby(self.cells, lambda cell: cell.point.index)]

    @cached_property
    def by_table(self) -> list[tuple[Cell, ...]]:
        """Each table at every point that has it. A round robin's differ with its player count."""
        found: dict[object, list[Cell]] = {}
        for cells in self.by_point:
            for slot, cell in enumerate(cells):
                names = tuple(player.name for player in cell.table.seats)
                found.setdefault(names if self.is_round_robin else slot, []).append(cell)
        return list(map(tuple, found.values()))

    @property
    def subtracts_luck(self) -> bool:
        return bool(self.resolved.get("subtract_luck"))

    @property
    def is_round_robin(self) -> bool:
        return bool(self.resolved["tables"] == ROUND_ROBIN)

    @property
    def has_fairness(self) -> bool:
        """Whether there are seats whose shares of the wins could differ."""
        return self.game.seats_matter and any(len(cell.table.seats) > 1 for cell in self.cells)

    @property
    def varied_keys(self) -> set[str]:
        """By the sweep or by any case."""
        return {
            *self.swept_keys,
            *(key for case in self.resolved["cases"].values() for key in case),
        }

    @property
    def swept_keys(self) -> list[str]:
        return list(self.cells[0].point.swept)
