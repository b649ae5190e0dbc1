"""A sheet in plain text: a small map with its borders, or a list by region."""

from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len

from rollsim.compiled.jit import Struct
from rollsim.games.america.drawing.map_layout import cell_layout
from rollsim.games.america.rules.sheet_map import EMPTY_CELL, SheetMap

LINE_WIDTH = 80
_MOST_LINES = 40
_WIDEST_ENTRY = len("(6)")


def entries_of(sheet_map: SheetMap, position: Struct) -> list[str]:
    """What each state of a POSITION holds: '', 'X', '4', or '(4)' if it is guarded."""
    crossed, guarded = int(position["crossed"]), int(position["guarded"])
    numbers = enumerate(position["numbers"][: len(sheet_map.states)])
    texts = [f"({n})" if guarded >> state & 1 else str(n or "") for state, n in numbers]
    return ["X" if crossed >> state & 1 else text for state, text in enumerate(texts)]


def sheet_text(sheet_map: SheetMap, position: Struct) -> list[str]:
    entries = entries_of(sheet_map, position)
    one_cell_letters = all(cell_len(name) == len(name) for name in sheet_map.states)
    if 0 < len(sheet_map.drawing) <= _MOST_LINES and one_cell_letters:
        edges = _column_edges(sheet_map)
        if edges[-1] < LINE_WIDTH:
            return _drawn(sheet_map, entries, edges)
    return _by_region(sheet_map, entries)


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


def _drawn(sheet_map: SheetMap, entries: Sequence[str], edges: list[int]) -> list[str]:
    lines = _borders(sheet_map.drawing, edges)
    rooms = cell_layout(sheet_map).rooms
    for name, entry, room in zip(sheet_map.states, entries, rooms, strict=True):
        start, end = edges[int(room.left)] + 1, edges[int(room.left + room.width)]
        row = 1 + int(room.top) + max(int(room.height) - 2, 0) // 2
        if room.height > 1:
            texts = [name, entry]
        else:
            texts = [name + (entry if entry.startswith("(") else f" {entry}".rstrip())]
        for down, text in enumerate(texts):
            at = start + (end - start - len(text)) // 2
            lines[row + down][at : at + len(text)] = text
    return [text for line in lines if (text := "".join(line).rstrip())]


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


def _by_region(sheet_map: SheetMap, entries: Sequence[str]) -> list[str]:
    margin = min(max(map(cell_len, sheet_map.colors)), 20) + 2
    name_width = min(max(map(cell_len, sheet_map.states)), 30)
    per_line = max((LINE_WIDTH - margin + 2) // (name_width + _WIDEST_ENTRY + 3), 1)
    lines = []
    for region, color in enumerate(sheet_map.colors):
        items = [
            f"{_padded(name, name_width)} {entries[state] or '.':^{_WIDEST_ENTRY}}"
            for state, name in enumerate(sheet_map.states)
            if sheet_map.region_of[state] == region
        ]
        if cell_len(color) > margin - 2:
            lines.append(color)
            color = ""
        for start in range(0, len(items), per_line):
            head = _padded("" if start else color, margin)
            lines.append((head + "  ".join(items[start : start + per_line])).rstrip())
    return lines


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
