"""A map and a sheet, as the page draws them."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.games.america.drawing.map_layout import (
    Area,
    MapLayout,
    Polygon,
    cell_layout,
    region_tints,
)
from rollsim.games.america.drawing.sketches import TINTS
from rollsim.games.america.drawing.text_map import entries_of
from rollsim.games.america.notation.moves import color_name, filled_states
from rollsim.games.america.rules.position import WILD, color_of, number_of
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import Step
from rollsim.web.board import Json

_SYMBOLS = "●▲■◆★✚✱"  # one for each die, for those who cannot tell the colors apart
_THINNEST_CELL = 0.2  # of the least width or height of a state
_TILES_TO_A_LINE = 5
_TILE_GAP, _REGION_GAP = 0.04, 0.16


@lru_cache(maxsize=16)
def map_view(sheet_map: SheetMap) -> Json:
    """Places are percentages, so that the page can stretch the map over all the room it has."""
    layout = cell_layout(sheet_map) if sheet_map.drawing else _tiles(sheet_map)
    across = _Axis(layout.width, [(room.left, room.width) for room in layout.rooms], sheet_map)
    down = _Axis(layout.height, [(room.top, room.height) for room in layout.rooms], sheet_map)

    def path(loops: Iterable[Polygon]) -> str:
        return "".join(f"M{'L'.join(f'{across(x)} {down(y)}' for x, y in at)}Z" for at in loops)

    def box(room: Area) -> list[float]:
        left, top = across(room.left), down(room.top)
        return [
            left,
            top,
            across(room.left + room.width) - left,
            down(room.top + room.height) - top,
        ]

    tints = [*region_tints(sheet_map.colors, TINTS), None]
    return {
        "is_drawn": bool(sheet_map.drawing),
        "span": [across.span, down.span],
        "borders": path(layout.region_borders),
        "colors": [
            {"name": color_name(sheet_map, color), "tint": tint, "symbol": _SYMBOLS[color]}
            for color, tint in zip(range(WILD + 1), tints, strict=True)
        ],
        "states": [
            {
                "code": code,
                "label": sheet_map.labels[state],
                "region": sheet_map.region_of[state],
                "neighbors": sheet_map.neighbors[state],
                "path": path(layout.outlines[state]),
                "box": box(layout.rooms[state]),
            }
            for state, code in enumerate(sheet_map.states)
        ],
    }


def sheet_view(sheet_map: SheetMap, position: Struct, marked: Iterable[Step] = ()) -> list[Json]:
    """By state, what it holds or the numbers that fit, and whether a marked step filled it."""
    fitting = {number: members(position["accepts"][number]) for number in range(1, 7)}
    filled = {state for _, move in marked for state in filled_states(move)}
    return [
        {
            "entry": entry,
            "guarded": is_guarded,
            "fits": [] if entry else [number for number in fitting if state in fitting[number]],
            "marked": state in filled,
        }
        for state, (entry, is_guarded) in enumerate(entries_of(sheet_map, position))
    ]


def die_view(die: int) -> Json:
    return {"color": color_of(die), "number": number_of(die)}


class _Axis:
    """A drawing's columns or rows, resized so that the smallest state is as large as can be."""

    def __init__(self, size: float, rooms: list[tuple[float, float]], sheet_map: SheetMap) -> None:
        self._old = self._new = np.array([0, size])
        if sheet_map.drawing:
            spans = [(int(start), int(start + length)) for start, length in rooms]
            mirrored = [(int(size) - end, int(size) - start) for start, end in spans]
            forward, backward = _packed(int(size), spans), _packed(int(size), mirrored)
            self._old = np.arange(size + 1)
            self._new = (forward + backward[-1] - backward[::-1]) / 2
        self.span = float(self._new[-1])  # in smallest states

    def __call__(self, place: float) -> float:
        return round(float(100 * np.interp(place, self._old, self._new) / self.span), 2)


def _packed(size: int, spans: list[tuple[int, int]]) -> np.ndarray:
    """The earliest place of each edge that leaves every span at least one unit."""
    edges = [0.0]
    for edge in range(1, size + 1):
        needed = (edges[start] + 1 for start, end in spans if end == edge)
        edges.append(max([edges[-1] + _THINNEST_CELL, *needed]))
    return np.array(edges)


def _tiles(sheet_map: SheetMap) -> MapLayout:
    """Lay out a block for each region. Its lines are stretched, to make states easy to tap."""
    rooms, top = {}, 0.0
    for region in range(WILD):
        states = [state for state, home in enumerate(sheet_map.region_of) if home == region]
        for line in np.array_split(states, math.ceil(len(states) / _TILES_TO_A_LINE)):
            width = _TILES_TO_A_LINE / len(line)
            for column, state in enumerate(line):
                rooms[state] = Area(column * width, top, width - _TILE_GAP, 1 - _TILE_GAP)
            top += 1
        top += _REGION_GAP
    ordered = [rooms[state] for state in range(len(rooms))]
    outlines = [[room.outline] for room in ordered]
    return MapLayout(_TILES_TO_A_LINE - _TILE_GAP, top - _REGION_GAP, outlines, ordered, [], [])
