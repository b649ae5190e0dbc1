"""An experiment once it is checked: every default filled in, every cell listed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rollsim.engine.game import Game
from rollsim.engine.table import Table
from rollsim.experiment.questions import Question
from rollsim.inputs.options import shown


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
    seed: int
    baseline: str
    studies: tuple[str, ...]
    records: int
    questions: tuple[Question, ...]
    cells: tuple[Cell, ...]  # by point, and then by table; every point has the same tables
    resolved: dict[str, Any]  # a valid experiment that gives these cells, with defaults spelt out
    sources: dict[str, str]  # the text of each file that it names
    notes: tuple[str, ...]  # on what the file says to no effect

    @cached_property
    def by_point(self) -> list[tuple[Cell, ...]]:
        size = len(self.cells) // (self.cells[-1].point.index + 1)
        return [self.cells[start : start + size] for start in range(0, len(self.cells), size)]

    @property
    def swept_keys(self) -> list[str]:
        return list(self.cells[0].point.swept)
