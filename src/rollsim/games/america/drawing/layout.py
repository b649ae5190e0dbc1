"""Where the states of a map lie in a picture: on its drawing, or else in a row for each region."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from rollsim.games.america.rules.sheet_map import EMPTY_CELL, SheetMap

Cell = tuple[int, int]  # column, row
Outline = list[list[float]]

_USUAL_WIDTH, _USUAL_HEIGHT, _LARGEST_CELL = 32.0, 18.0, 3.5
_TILE_GAP = 0.14


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    width: float
    height: float

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2

    @property
    def outline(self) -> Outline:
        right, bottom = self.left + self.width, self.top + self.height
        return [[self.left, self.top], [right, self.top], [right, bottom], [self.left, bottom]]

    def overlaps(self, other: "Area") -> bool:
        return (
            abs(self.x - other.x) < (self.width + other.width) / 2
            and abs(self.y - other.y) < (self.height + other.height) / 2
        )


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    outlines: list[list[Outline]]  # by state; a hole runs the other way round
    rooms: list[Area]  # by state, where its name and number go
    region_borders: list[Outline]
    region_names: list[Area]  # by region; empty on a drawing


@lru_cache(maxsize=16)
def layout_of(sheet_map: SheetMap, names_only: bool = False) -> Layout:
    """With `names_only`, rows of states leave no room for numbers and tags."""
    if sheet_map.drawing:
        return _enlarged(cell_layout(sheet_map))
    return _tiled(sheet_map, *((1.3, 0.2) if names_only else (2.1, 0.85)))


def signed_area(outline: Outline) -> float:
    """Negative for a hole."""
    sides = zip(outline, outline[1:] + outline[:1], strict=True)
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides) / 2


@lru_cache(maxsize=16)
def cell_layout(sheet_map: SheetMap) -> Layout:
    """A drawing as it was typed, with each cell one unit wide."""
    states: list[set[Cell]] = [set() for _ in sheet_map.states]
    regions: list[set[Cell]] = [set() for _ in sheet_map.colors]
    for row, line in enumerate(sheet_map.drawing):
        for column, state in enumerate(line):
            if state != EMPTY_CELL:
                states[state].add((column, row))
                regions[sheet_map.region_of[state]].add((column, row))
    return Layout(
        width=max(column for cells in regions for column, _ in cells) + 1,
        height=max(row for cells in regions for _, row in cells) + 1,
        outlines=[_trace(cells) for cells in states],
        rooms=[_roomiest(cells) for cells in states],
        region_borders=[outline for cells in regions for outline in _trace(cells)],
        region_names=[],
    )


def _enlarged(cells: Layout) -> Layout:
    """A small drawing made larger and centered, so that text has the same size on every map."""
    zoom = max(1, min(_USUAL_WIDTH / cells.width, _USUAL_HEIGHT / cells.height, _LARGEST_CELL))
    margin = max(_USUAL_WIDTH - zoom * cells.width, 0) / 2

    def moved(outlines: list[Outline]) -> list[Outline]:
        return [[[margin + zoom * x, zoom * y] for x, y in outline] for outline in outlines]

    return Layout(
        width=zoom * cells.width + 2 * margin,
        height=zoom * cells.height,
        outlines=list(map(moved, cells.outlines)),
        rooms=[
            Area(margin + zoom * room.left, zoom * room.top, zoom * room.width, zoom * room.height)
            for room in cells.rooms
        ],
        region_borders=moved(cells.region_borders),
        region_names=[],
    )


def _trace(cells: set[Cell]) -> list[Outline]:
    """The loops that bound a set of cells."""
    onward: dict[Cell, list[Cell]] = defaultdict(list)
    for x, y in sorted(cells):
        corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        for side, beyond in enumerate([(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]):
            if beyond not in cells:
                onward[corners[side]].append(corners[(side + 1) % 4])
    loops = []
    for start in sorted(onward):
        while onward[start]:
            loop = [start]
            while (corner := onward[loop[-1]].pop()) != start:
                loop.append(corner)
            around = zip(loop[-1:] + loop[:-1], loop, loop[1:] + loop[:1], strict=True)
            turns = [at for last, at, then in around if last[0] != then[0] and last[1] != then[1]]
            loops.append([[float(x), float(y)] for x, y in turns])
    return loops


def _roomiest(cells: set[Cell]) -> Area:
    """The rectangle within the cells that best holds a name above a number."""
    run: dict[Cell, int] = {}  # cells in a row, from this one rightward
    for x, y in sorted(cells, reverse=True):
        run[x, y] = run.get((x + 1, y), 0) + 1
    best, best_merit = (0, 0, 1, 1), (0, 0)
    for x, y in sorted(cells):
        width, height = run[x, y], 0
        while (x, y + height) in run:
            width, height = min(width, run[x, y + height]), height + 1
            merit = min(width, 3) * min(height, 2), width * height
            if merit > best_merit:
                best, best_merit = (x, y, width, height), merit
    return Area(*best)


def _tiled(sheet_map: SheetMap, height: float, row_gap: float) -> Layout:
    members = [
        [state for state, region in enumerate(sheet_map.region_of) if region == number]
        for number in range(len(sheet_map.colors))
    ]
    margin = min(0.4 * max(map(len, sheet_map.colors)) + 0.6, 9)
    width = min(max(0.33 * max(map(len, sheet_map.states)), 2.4), 9)
    per_row = min(math.floor((_USUAL_WIDTH + 2 - margin) / width), max(map(len, members)))
    rooms: dict[int, Area] = {}
    names = []
    top = 0.0
    for states in members:
        names.append(Area(0, top, margin - 0.3, height))
        for number, state in enumerate(states):
            row, column = divmod(number, per_row)
            left, down = margin + column * width, row * (height + row_gap)
            rooms[state] = Area(left, top + down, width - _TILE_GAP, height)
        top = rooms[states[-1]].top + height + row_gap
    ordered = [rooms[state] for state in range(len(rooms))]
    outlines = [[room.outline] for room in ordered]
    return Layout(
        max(margin + per_row * width, _USUAL_WIDTH - 4), top - row_gap, outlines, ordered, [], names
    )
