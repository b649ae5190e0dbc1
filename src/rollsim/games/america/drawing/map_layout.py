"""Where the states of a map lie in a picture: on its drawing, or else in a row for each region."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsim.games.america.rules.sheet_map import EMPTY_CELL, SheetMap
from rollsim.text.words import fold

Square = tuple[int, int]  # column, row
Polygon = list[list[float]]

_USUAL_WIDTH, _USUAL_HEIGHT, _LARGEST_CELL = 32.0, 18.0, 3.5
_TILE_GAP = 0.14


class Area(NamedTuple):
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
    def outline(self) -> Polygon:
        right, bottom = self.left + self.width, self.top + self.height
        return [[self.left, self.top], [right, self.top], [right, bottom], [self.left, bottom]]

    def gap(self, other: "Area") -> float:
        """The wider of the gaps across and down; negative if the two overlap."""
        across = abs(self.x - other.x) - (self.width + other.width) / 2
        return max(across, abs(self.y - other.y) - (self.height + other.height) / 2)


class MapLayout(NamedTuple):
    width: float
    height: float
    outlines: list[list[Polygon]]  # by state; a hole runs the other way round
    rooms: list[Area]  # by state, where its name and number go
    region_borders: list[Polygon]
    region_names: list[Area]  # by region; empty on a drawing


def region_tints(names: Sequence[str], tints: Mapping[str, str]) -> list[str]:
    """A region that is named after a color gets its tint, and the others share out the rest."""
    spare = (tint for color, tint in tints.items() if color not in map(fold, names))
    return [tints.get(fold(name)) or next(spare) for name in names]


@lru_cache(maxsize=16)
def layout_of(sheet_map: SheetMap, names_only: bool = False) -> MapLayout:
    """With `names_only`, rows of states leave no room for numbers and tags."""
    if sheet_map.drawing:
        return cell_layout(sheet_map, enlarged=True)
    return _tiled(sheet_map, *((1.3, 0.2) if names_only else (2.1, 0.85)))


@lru_cache(maxsize=16)
def cell_layout(sheet_map: SheetMap, enlarged: bool = False) -> MapLayout:
    """A cell is one unit wide. `enlarged` scales a small map up, so that text has one size."""
    states: list[set[Square]] = [set() for _ in sheet_map.states]
    regions: list[set[Square]] = [set() for _ in sheet_map.colors]
    for row, line in enumerate(sheet_map.drawing):
        for column, state in enumerate(line):
            if state != EMPTY_CELL:
                states[state].add((column, row))
                regions[sheet_map.region_of[state]].add((column, row))
    width, height = (max(cell[axis] for cells in regions for cell in cells) + 1 for axis in (0, 1))
    zoom = max(1, min(_USUAL_WIDTH / width, _USUAL_HEIGHT / height, _LARGEST_CELL) * enlarged)
    margin = max(_USUAL_WIDTH - zoom * width, 0) / 2 * enlarged

    def traced(cells: set[Square]) -> list[Polygon]:
        return [[[margin + zoom * x, zoom * y] for x, y in loop] for loop in _trace(cells)]

    rooms = [
        Area(margin + zoom * left, zoom * top, zoom * across, zoom * down)
        for left, top, across, down in map(_roomiest, states)
    ]
    outlines = [traced(cells) for cells in states]
    borders = [outline for cells in regions for outline in traced(cells)]
    return MapLayout(zoom * width + 2 * margin, zoom * height, outlines, rooms, borders, [])


def _trace(cells: set[Square]) -> list[list[Square]]:
    """The loops that bound a set of cells."""
    onward: dict[Square, list[Square]] = defaultdict(list)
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
            loops.append([at for a, at, b in around if a[0] != b[0] and a[1] != b[1]])
    return loops


def _roomiest(cells: set[Square]) -> tuple[int, int, int, int]:
    """The rectangle within the cells that best holds a name above a number."""
    run: dict[Square, int] = {}  # cells in a row, from this one rightward
    for x, y in sorted(cells, reverse=True):
        run[x, y] = run.get((x + 1, y), 0) + 1
    best, best_utility = (0, 0, 1, 1), (0, 0)
    for x, y in sorted(cells):
        width, height = run[x, y], 0
        while (x, y + height) in run:
            width, height = min(width, run[x, y + height]), height + 1
            utility = min(width, 3) * min(height, 2), width * height
            if utility > best_utility:
                best, best_utility = (x, y, width, height), utility
    return best


def _tiled(sheet_map: SheetMap, height: float, row_gap: float) -> MapLayout:
    homes = list(enumerate(sheet_map.region_of))
    members = [[state for state, home in homes if home == n] for n in range(len(sheet_map.colors))]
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
    across = max(margin + per_row * width, _USUAL_WIDTH - 4)
    return MapLayout(across, top - row_gap, outlines, ordered, [], names)
