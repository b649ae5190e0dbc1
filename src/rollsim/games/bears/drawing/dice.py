"""Dice, drawn."""

from rollsim.compiled.jit import Struct
from rollsim.games.bears.notation.moves import face_names
from rollsim.games.bears.rules.options import ANIMALS, COLORS
from rollsim.games.bears.rules.position import ANIMAL
from rollsim.report.charts import Label, Shape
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
PITCH = 1.15  # from one die to the next
ROW = 1.6
LETTERS = "Letters are animals: {}.".format(
    listed(f"{it[0].upper()} a {color} {it}" for color, it in zip(COLORS, ANIMALS, strict=True))
)


def draw_die(
    setup: Struct, kind: int, x: float, y: float, fresh: bool
) -> tuple[list[Shape], Label]:
    face, color = divmod(kind, 5)
    fill, ink = _PAINT[color]
    cut = 0.14
    corners = [(cut, 0), (1 - cut, 0), (1, cut), (1, 1 - cut)]
    corners += [(1 - dx, 1 - dy) for dx, dy in corners]
    shapes = [Shape([[x + dx, y + dy] for dx, dy in corners], fill, line_width=0.7)]
    if fresh:
        line = [[x + 0.15, y + 1.18], [x + 0.85, y + 1.18]]
        shapes.append(Shape(line, edge=_MARK, line_width=2.0, closed=False))
    text = ANIMALS[color][0].upper() if face == ANIMAL else face_names(setup)[face]
    return shapes, Label(x + 0.5, y + 0.5, text, 0.6, ink, bold=face == ANIMAL)
