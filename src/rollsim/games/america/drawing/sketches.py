"""A sheet as a picture, and a map shaded by a value for each state."""

import cmath
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.games.america.drawing.map_layout import (
    Area,
    MapLayout,
    Polygon,
    layout_of,
    region_tints,
)
from rollsim.games.america.drawing.text_map import entries_of
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.report.charts import Label, Shape, Sketch

TINTS = {
    "orange": "#fbcb9c",
    "blue": "#b4d5f0",
    "green": "#bce0bb",
    "yellow": "#fbf0a9",
    "red": "#f5b3ae",
    "purple": "#d6c4e9",
    "white": "#ffffff",
    "black": "#b9bcc4",
    "grey": "#dcdde0",
    "pink": "#fad4e6",
    "brown": "#d9bfa5",
}
_INK, _NAME_INK, _BORDER, _CROSS = "#1f2430", "#474e5b", "#6d7480", "#a3141c"
_MARK_COLORS = ("#b34700", "#005c94", "#1f2430", "#00694d")
_NAME_SIZE, _TAG_SIZE, _TAG_HEIGHT = 0.52, 0.56, 0.75
_SMALLEST_NOTE = 0.8  # a note that would be smaller goes on a tag beside its state
_NARROW_ZOOM = 1.45  # of names and tags, so that they can be read on a phone
_LETTER_WIDTH = 0.66  # of the font size, on the generous side


def sheet_sketch(
    sheet_map: SheetMap,
    position: Struct,
    title: str = "",
    marks: Mapping[int, str] | None = None,
    is_narrow: bool = False,
) -> Sketch:
    """A POSITION on its map. `marks` outlines states and tags each with a short label."""
    layout, zoom = layout_of(sheet_map), _NARROW_ZOOM if is_narrow else 1
    size = _NAME_SIZE * zoom
    tints = region_tints(sheet_map.colors, TINTS)
    shapes = _land(layout, lambda state, at: Shape(at, tints[sheet_map.region_of[state]]))
    labels = _region_names(sheet_map, layout)
    written = list(layout.region_names)
    for state, (entry, is_guarded) in enumerate(entries_of(sheet_map, position)):
        name, spot = _split(layout.rooms[state])
        code, widest = sheet_map.states[state], name.width - 0.16
        labels.append(Label(name.x, name.y, code, size, _NAME_INK, max_width=widest))
        text_width = min(_LETTER_WIDTH * size * len(code), name.width)
        written.append(_around(name.x, name.y, text_width, size))
        radius = min(spot.width, spot.height, 1.3) * 0.45
        if entry:
            written.append(_around(spot.x, spot.y, 2 * radius, 2 * radius))
        if entry == "X":
            a, b, c, d = _around(spot.x, spot.y, 1.24 * radius, 1.24 * radius).outline
            shapes += [Shape(at, "none", _CROSS, 2.2, closed=False) for at in ([a, c], [d, b])]
        elif entry:
            labels.append(Label(spot.x, spot.y, entry, 1.65 * radius, _INK, bold=True))
        if is_guarded:
            shapes.append(Shape(_circle(spot, radius), "#ffffff", _INK, 1.3))
    sketch = Sketch(layout.width, layout.height, shapes, labels, title)
    return _with_key(
        _with_marks(sketch, layout, marks or {}, written, zoom), sheet_map, tints, size
    )


def heat_sketch(sheet_map: SheetMap, shares: Sequence[float], title: str, label: str) -> Sketch:
    """The map with each state shaded by its share, on a scale named `label`."""
    layout = layout_of(sheet_map, names_only=True)
    shapes = _land(layout, lambda state, at: Shape(at, value=float(shares[state])))
    size = 0.7 if sheet_map.drawing and max(map(len, sheet_map.states)) <= 3 else _NAME_SIZE
    labels = [
        Label(room.x, room.y, name, size, max_width=room.width - 0.12)
        for name, room in zip(sheet_map.states, layout.rooms, strict=True)
    ]
    labels += _region_names(sheet_map, layout)
    return Sketch(layout.width, layout.height, shapes, labels, title, label, percent=True)


def noted_sketch(sheet_map: SheetMap, notes: Mapping[int, str]) -> Sketch:
    """The blank map, with only some states named, and a few digits in each of those."""
    layout, tints = layout_of(sheet_map), region_tints(sheet_map.colors, TINTS)

    def filled(state: int, at: Polygon) -> Shape:
        return Shape(at, tints[sheet_map.region_of[state]] + ("" if state in notes else "50"))

    labels, size = _region_names(sheet_map, layout), _NAME_SIZE * _NARROW_ZOOM
    tags, written = {}, list(layout.region_names)
    for state, note in notes.items():
        room, code = layout.rooms[state], sheet_map.states[state]
        if _LETTER_WIDTH * _SMALLEST_NOTE * len(note) > room.width or room.height < 2:
            tags[state] = f"{code} {note}"
            continue
        name, spot = _split(room)
        labels.append(Label(name.x, name.y, code, size, _NAME_INK, max_width=name.width - 0.16))
        labels.append(Label(spot.x, spot.y, note, 1.05, _INK, True, max_width=spot.width - 0.1))
        written.append(room)
    sketch = Sketch(layout.width, layout.height, _land(layout, filled), labels)
    return _with_marks(sketch, layout, tags, written, _NARROW_ZOOM)


def _land(layout: MapLayout, filled: Callable[[int, Polygon], Shape]) -> list[Shape]:
    loops = [(_signed_area(at), n, at) for n, own in enumerate(layout.outlines) for at in own]
    # The largest come first, so that whatever lies within a hole is painted over it.
    loops.sort(key=lambda loop: (-abs(loop[0]), loop[0]))
    states = [filled(n, at) if area > 0 else Shape(at, "#ffffff") for area, n, at in loops]
    borders = [Shape(border, edge=_INK, line_width=1.4) for border in layout.region_borders]
    return [replace(shape, edge=_BORDER, line_width=0.6) for shape in states] + borders


def _signed_area(outline: Polygon) -> float:
    """The area of a hole is negative."""
    sides = zip(outline, outline[1:] + outline[:1], strict=True)
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides) / 2


def _region_names(sheet_map: SheetMap, layout: MapLayout) -> list[Label]:
    return [
        Label(area.width, area.y, name, 0.6, _INK, True, "right", area.width)
        for name, area in zip(sheet_map.colors, layout.region_names, strict=False)
    ]


def _split(room: Area) -> tuple[Area, Area]:
    """The places of a state's name and of its number: one above the other, if there is room."""
    if room.height >= 2:
        name = _around(room.x, room.y - 0.6, room.width, 0.6)
        return name, _around(room.x, room.y + 0.32, room.width, 1.2)
    if room.width < 2:
        return _around(room.x, room.y - 0.26, 0.7, 0.4), _around(room.x, room.y + 0.2, 1, 0.56)
    width = min(room.width - 1, 1.6)
    name = _around(room.x - 0.47, room.y, width, 1)
    return name, _around(room.x + width / 2 - 0.03, room.y, 1, 0.94)


def _around(x: float, y: float, width: float, height: float) -> Area:
    return Area(x - width / 2, y - height / 2, width, height)


def _circle(spot: Area, radius: float) -> Polygon:
    points = (complex(spot.x, spot.y) + cmath.rect(radius, math.tau * n / 32) for n in range(32))
    return [[round(point.real, 3), round(point.imag, 3)] for point in points]


def _with_marks(
    sketch: Sketch, layout: MapLayout, marks: Mapping[int, str], written: list[Area], zoom: float
) -> Sketch:
    texts = list(dict.fromkeys(marks.values()))
    taken = written + [layout.rooms[state] for state in marks]
    outlines, tags, labels = [], [], []
    height, size = sketch.height, _TAG_SIZE * zoom
    for state, text in marks.items():
        color = _MARK_COLORS[texts.index(text) % len(_MARK_COLORS)]
        outlines += [Shape(at, edge=color, line_width=3.6) for at in layout.outlines[state]]
        if not text:
            continue
        room = layout.rooms[state]
        width = min(_LETTER_WIDTH * size * len(text) + 0.4, sketch.width)
        tag = _free_place(room, width, _TAG_HEIGHT * zoom, sketch, taken)
        taken.append(_around(tag.x, tag.y, tag.width + 0.2, tag.height + 0.2))
        height = max(height, tag.top + tag.height)
        middle, (top_left, _, bottom_right, _) = [tag.x, tag.y], room.outline
        leader = [np.clip(middle, top_left, bottom_right).tolist(), middle]
        outlines.append(Shape(leader, edge=color, line_width=1.6, closed=False))
        tags.append(Shape(tag.outline, color, "#ffffff", 0.6))
        labels.append(Label(tag.x, tag.y, text, size, "#ffffff", True, max_width=width - 0.2))
    shapes = sketch.shapes + outlines + tags
    return replace(sketch, height=height, shapes=shapes, labels=sketch.labels + labels)


def _remoteness(place: Area, room: Area) -> float:
    """The gap between the two counts most, since a line across it may strike through a name."""
    return round(max(place.gap(room), 0) + 0.25 * math.hypot(place.x - room.x, place.y - room.y), 6)


def _free_place(
    room: Area, width: float, height: float, sketch: Sketch, taken: Sequence[Area]
) -> Area:
    """The place nearest to a state where a tag hides nothing; if need be, below the map."""
    lowest = max(sketch.height, *(area.top + area.height for area in taken))
    xs = [room.x + step / 4 for step in range(-4 * int(sketch.width), 4 * int(sketch.width))]
    xs = [x for x in xs if width / 2 <= x <= sketch.width - width / 2] or [sketch.width / 2]
    tops = [room.top - height - 0.01 + step / 4 for step in range(-4 * int(room.top), 0)]
    tops += [room.top - height - 0.01, room.top + room.height + 0.01]
    tops += [room.top + step / 4 for step in range(int(4 * (lowest - room.top)) + 3)]
    places = [Area(x - width / 2, top, width, height) for x in xs for top in tops if top >= 0]
    places.sort(key=lambda place: _remoteness(place, room))
    return next(place for place in places if all(place.gap(area) >= 0 for area in taken))


def _with_key(sketch: Sketch, sheet_map: SheetMap, tints: Sequence[str], size: float) -> Sketch:
    """Add a key to the regions, since not every reader can tell them apart by color."""
    if not sheet_map.drawing:
        return sketch
    shapes, labels = list(sketch.shapes), list(sketch.labels)
    x, y = 0.0, sketch.height + 0.9
    for region, (name, tint) in enumerate(zip(sheet_map.colors, tints, strict=True)):
        text = f"{name} ({sheet_map.states[sheet_map.region_of.index(region)]}, ...)"
        width = min(0.52 * size * len(text) + 1.2, sketch.width)
        if x + width > sketch.width:
            x, y = 0, y + 0.9
        shapes.append(Shape(Area(x, y - 0.3, 0.6, 0.6).outline, tint, _BORDER, 0.6))
        labels.append(Label(x + 0.8, y, text, size, _NAME_INK, False, "left", width - 0.9))
        x += width
    return replace(sketch, height=y + 0.4, shapes=shapes, labels=labels)
