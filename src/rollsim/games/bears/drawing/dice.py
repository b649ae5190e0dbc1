"""Dice, drawn."""

import math
from collections.abc import Sequence

from rollsim.compiled.jit import Struct
from rollsim.games.bears.notation.moves import face_names
from rollsim.games.bears.rules.options import ANIMALS, COLORS
from rollsim.games.bears.rules.position import ANIMAL
from rollsim.report.charts import Label, Shape, Sketch
from rollsim.text.words import listed

# Each color's fill and ink. The fills differ in lightness too, for color-blind readers.
_PAINT = (
    ("#7fd1ae", "#000000"),
    ("#ffffff", "#000000"),
    ("#1f63b5", "#ffffff"),
    ("#8f8f8f", "#000000"),
    ("#111111", "#ffffff"),
)
_MARK = "#d55e00"
_CUT = 0.14  # off each corner
_OUTLINE = [(_CUT, 0), (1 - _CUT, 0), (1, _CUT), (1, 1 - _CUT)]
_OUTLINE += [(1 - x, 1 - y) for x, y in _OUTLINE]
PITCH = 1.15  # from one die to the next
ROW = 1.6
LETTERS = "Letters are animals: {}.".format(
    listed(f"{it[0].upper()} a {color} {it}" for color, it in zip(COLORS, ANIMALS, strict=True))
)


def draw_dice(
    onto: Sketch,
    setup: Struct,
    kinds: Sequence[int],
    top: float,
    row_height: float,
    indent: int = 0,
    underlined: Sequence[int] = (),
) -> int:
    """Add dice in rows as wide as the sketch, and give the number of rows."""
    per_row, to_underline = round(onto.width / PITCH), list(underlined)
    for place, kind in enumerate(kinds, indent):
        (row, column), (face, color) = divmod(place, per_row), divmod(kind, 5)
        x, y, (fill, ink) = column * PITCH, top + row * row_height, _PAINT[color]
        onto.shapes.append(Shape([[x + dx, y + dy] for dx, dy in _OUTLINE], fill, line_width=0.7))
        text = ANIMALS[color][0].upper() if face == ANIMAL else face_names(setup)[face]
        onto.labels.append(Label(x + 0.5, y + 0.5, text, 0.6, ink, bold=face == ANIMAL))
        if kind in to_underline:
            to_underline.remove(kind)
            line = [[x + 0.15, y + 1.18], [x + 0.85, y + 1.18]]
            onto.shapes.append(Shape(line, edge=_MARK, line_width=2.0, closed=False))
    return math.ceil(len(kinds) / per_row)
