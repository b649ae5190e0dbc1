"""A sheet in text: a small map with its borders, or a list by region."""

from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from rollsim.compiled.jit import Struct
from rollsim.games.america.drawing.map_layout import cell_layout, region_tints
from rollsim.games.america.rules.sheet_map import EMPTY_CELL, SheetMap

LINE_WIDTH = 80
_MOST_LINES = 40
_WIDEST_ENTRY = len("(6)")
MARK = "*"
_MARKED = "bright_white on color(16)"
# These come from the 256 colors, and stay distinct where a terminal has only 16.
_STYLES = {
    "orange": "color(16) on color(172)",
    "blue": "color(16) on color(75)",
    "green": "color(16) on color(77)",
    "yellow": "color(16) on color(227)",
    "red": "color(16) on color(203)",
    "purple": "color(16) on color(177)",
    "white": "color(16) on color(231)",
    "black": "color(231) on color(240)",
    "grey": "color(16) on color(248)",
    "pink": "color(16) on color(218)",
    "brown": "color(231) on color(94)",
}


class SheetEntry(NamedTuple):
    """What a state holds."""

    text: str  # a number, 'X' or nothing
    is_guarded: bool

    @property
    def typed(self) -> str:
        return f"({self.text})" if self.is_guarded else self.text


def entries_of(sheet_map: SheetMap, position: Struct) -> list[SheetEntry]:
    crossed, guarded = int(position["crossed"]), int(position["guarded"])
    return [
        SheetEntry("X" if crossed >> state & 1 else str(number or ""), bool(guarded >> state & 1))
        for state, number in enumerate(position["numbers"][: len(sheet_map.states)])
    ]


def region_styles(sheet_map: SheetMap) -> list[str]:
    return region_tints(sheet_map.colors, _STYLES)


def sheet_text(sheet_map: SheetMap, position: Struct) -> list[str]:
    return [line.plain.rstrip() for line in sheet_picture(sheet_map, position)]


def sheet_picture(
    sheet_map: SheetMap, position: Struct, marked: Collection[int] = ()
) -> list[Text]:
    """Each region has its color, and a MARK follows the name of each marked state."""
    return (_drawn if _can_be_drawn(sheet_map) else region_lists)(sheet_map, position, marked)


def _can_be_drawn(sheet_map: SheetMap) -> bool:
    one_cell_letters = all(cell_len(name) == len(name) for name in sheet_map.states)
    fits = 0 < len(sheet_map.drawing) <= _MOST_LINES and one_cell_letters
    return fits and _column_edges(sheet_map)[-1] < LINE_WIDTH


def _column_edges(sheet_map: SheetMap) -> list[int]:
    """Where each column starts, such that every state has room for its name and any entry."""
    widths = [2] * len(sheet_map.drawing[0])
    rooms = zip(sheet_map.states, cell_layout(sheet_map).rooms, strict=True)
    for name, room in sorted(rooms, key=lambda pair: pair[1].width):
        needed = max(len(name), _WIDEST_ENTRY) if room.height > 1 else len(name) + _WIDEST_ENTRY
        columns = range(int(room.left), int(room.left + room.width))
        while sum(widths[column] for column in columns) <= needed:
            widths[min(columns, key=widths.__getitem__)] += 1
    return [0, *accumulate(widths)]


def _drawn(sheet_map: SheetMap, position: Struct, marked: Collection[int]) -> list[Text]:
    entries, edges, highlights = entries_of(sheet_map, position), _column_edges(sheet_map), []
    lines = _borders(sheet_map.drawing, edges)
    for state, room in enumerate(cell_layout(sheet_map).rooms):
        start, end = edges[int(room.left)] + 1, edges[int(room.left + room.width)]
        row = 1 + int(room.top) + max(int(room.height) - 2, 0) // 2
        name = sheet_map.states[state] + (MARK if state in marked else "")
        entry = entries[state].typed
        if room.height > 1:
            texts = [name, entry]
        else:
            is_apart = entries[state].is_guarded or state in marked
            texts = [name + (entry if is_apart else f" {entry}".rstrip())]
        for down, text in enumerate(texts):
            at = start + (end - start - len(text)) // 2  # a mark may cover the left border
            lines[row + down][at : at + len(text)] = text
            if state in marked:
                highlights.append((row + down, at, at + len(text)))
    pictures, styles = [Text("".join(line).rstrip()) for line in lines], region_styles(sheet_map)
    for picture, states in zip(pictures[1:], sheet_map.drawing, strict=True):
        for column, state in enumerate(states):
            if state != EMPTY_CELL:
                picture.stylize(styles[sheet_map.region_of[state]], *edges[column : column + 2])
    for row, start, end in highlights:
        pictures[row].stylize(_MARKED, start, end)
    return [picture for picture in pictures if picture]


def _borders(drawing: Sequence[Sequence[int]], edges: list[int]) -> list[list[str]]:
    """A line for each row, under one for the top: a cell draws its left and lower border."""

    def state(column: int, row: int) -> int:
        inside = 0 <= row < len(drawing) and 0 <= column < len(drawing[0])
        return drawing[row][column] if inside else EMPTY_CELL

    def floor(column: int, row: int) -> str:
        return "_" if state(column, row) != state(column, row + 1) else " "

    lines = []
    for row in range(-1, len(drawing)):
        line = []
        for column, (start, end) in enumerate(zip(edges, [*edges[1:], edges[-1] + 1], strict=True)):
            if state(column - 1, row) != state(column, row):
                line.append("|")
            else:
                line.append("_" if floor(column - 1, row) == floor(column, row) == "_" else " ")
            line += floor(column, row) * (end - start - 1)
        lines.append(line)
    return lines


def region_lists(sheet_map: SheetMap, position: Struct, marked: Collection[int] = ()) -> list[Text]:
    entries = entries_of(sheet_map, position)
    margin = min(max(map(cell_len, sheet_map.colors)), 20) + 2
    name_width = min(max(map(cell_len, sheet_map.states)), 30)
    per_line = max((LINE_WIDTH - margin + 2) // (name_width + _WIDEST_ENTRY + 3), 1)
    lines = []
    for region, style in enumerate(region_styles(sheet_map)):
        color = sheet_map.colors[region]
        items = [
            Text(
                _padded(name + (MARK if state in marked else " "), name_width + 1)
                + f"{entries[state].typed or '.':^{_WIDEST_ENTRY}}",
                _MARKED if state in marked else "",
            )
            for state, name in enumerate(sheet_map.states)
            if sheet_map.region_of[state] == region
        ]
        if cell_len(color) > margin - 2:
            lines.append(Text(color, style))
            color = ""
        for start in range(0, len(items), per_line):
            line = Text(_padded("" if start else color, margin), style)
            lines.append(line + Text("  ").join(items[start : start + per_line]))
    return lines


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
