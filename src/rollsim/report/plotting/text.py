"""Measuring and wrapping text, in the font that ships with matplotlib."""

from functools import cache
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font

from rollsim.text.words import printable

TITLE_SIZE, LABEL_SIZE, TICK_SIZE = 10.5, 9.5, 9.0  # points

_FAMILY = "DejaVu Sans"
# Tried, where installed, for the scripts that DejaVu lacks.
_FALLBACKS = (
    "Noto Sans CJK JP",
    "Hiragino Sans",
    "Yu Gothic",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
    "Segoe UI Emoji",
)
_UNKNOWN_GLYPH_EMS = 1.15


def line_height(size: float) -> float:
    return 1.28 * size / 72


def font_for(text: str, size: float, bold: bool = False) -> FontProperties:
    if text.isascii() or not _installed_fallbacks():
        return FontProperties(fname=_font_file(bold), size=size)
    weight = "bold" if bold else "normal"
    return FontProperties([_FAMILY, *_installed_fallbacks()], weight=weight, size=size)


def width_of(text: str, size: float, bold: bool = False) -> float:
    """The width of the widest line, in inches."""
    lines = printable(text).split("\n")
    return max(sum(_ems(letter, bold) for letter in line) for line in lines) * size / 72


def wrap(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Lines no wider than `width`. A word is split only if it is too wide on its own."""
    lines = []
    for paragraph in printable(text).split("\n") if text else []:
        line, used = "", 0.0
        for letter in paragraph:
            advance = _ems(letter, bold) * size / 72
            if line and letter != " " and used + advance > width + 1e-9:
                full, _, line = line.rpartition(" ") if " " in line else (line, "", "")
                lines.append(full.rstrip())
                used = width_of(line, size, bold)
            line += letter
            used += advance
        lines.append(line.rstrip())
    return lines


def widest_word(text: str, size: float) -> float:
    return max((width_of(word, size) for word in text.split()), default=0.0)


@cache
def _installed_fallbacks() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in _FALLBACKS if name in installed]


@cache
def _font_file(bold: bool) -> str:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return str(Path(matplotlib.get_data_path(), "fonts", "ttf", name))


@cache
def _face(bold: bool) -> FT2Font:
    face = FT2Font(_font_file(bold))
    face.set_size(100, 72)
    return face


@cache
def _ems(letter: str, bold: bool) -> float:
    if not _face(bold).get_char_index(ord(letter)):
        return _UNKNOWN_GLYPH_EMS
    return _face(bold).load_char(ord(letter)).linearHoriAdvance / 65536 / 100
