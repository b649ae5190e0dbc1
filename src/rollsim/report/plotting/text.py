"""Finding fonts for text, and measuring and wrapping it."""

import textwrap
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.textpath import text_to_path

from rollsim.text.words import printable

TITLE_SIZE, LABEL_SIZE, TICK_SIZE = 10.5, 9.5, 9.0


def fonts_for(text: str) -> tuple[list[str], list[str]]:
    """The usual font with installed ones for the letters that it lacks; and those that all lack."""
    usual = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    families, lacking = ["DejaVu Sans"], _lacking(str(usual), sorted(set(text)))
    # matplotlib's own list of fonts would miss one that was just installed.
    for path in sorted(font_manager.findSystemFonts()) if lacking else []:
        with suppress(RuntimeError, OSError):  # not a font that matplotlib can draw
            rest, face = _lacking(path, lacking), font_manager.get_font(path)
            if rest != lacking and "lastresort" not in face.postscript_name.lower():
                font_manager.fontManager.addfont(path)
                families, lacking = [*families, face.family_name], rest
    return families, lacking


def _lacking(path: str, letters: list[str]) -> list[str]:
    face = font_manager.get_font(path)
    return [x for x in letters if x.isprintable() and not face.get_char_index(ord(x))]


def font(bold: bool, families: tuple[str, ...]) -> font_manager.FontProperties:
    weight = "bold" if bold else "normal"
    return font_manager.FontProperties(family=list(families), weight=weight, size=100)


def height_of(*texts: str, size: float = TICK_SIZE) -> float:
    """The height of the tallest text."""
    return max((len(text.splitlines()) for text in texts), default=0) * 1.22 * size / 72


def width_of(*texts: str, size: float = TICK_SIZE, bold: bool = False) -> float:
    """The width of the widest text."""
    families = tuple(matplotlib.rcParams["font.family"])
    lines = printable("\n".join(texts)).split("\n")
    return max(sum(_ems(letter, bold, families) for letter in line) for line in lines) * size / 72


def widest_word(*texts: str, size: float = TICK_SIZE) -> float:
    return width_of(*" ".join(texts).split(), size=size)


def wrap(text: str, width: float, size: float = TICK_SIZE, bold: bool = False) -> str:
    """The text in lines of at most `width`."""
    wrapped = text = printable(text)
    while (excess := width_of(wrapped, size=size, bold=bold) / max(width, size / 36)) > 1.001:
        longest = max(map(len, wrapped.split("\n")))
        if longest == 1:
            break
        letters = longest - 1 if excess < 1.5 else max(int(longest / excess * 1.2), 1)
        wrapped = "\n".join(textwrap.fill(line, letters) for line in text.split("\n"))
    return wrapped


@cache
def _ems(letter: str, bold: bool, families: tuple[str, ...]) -> float:
    """Measured between two others, so that the space beside it counts."""
    measure, style = text_to_path.get_text_width_height_descent, font(bold, families)
    return (measure(f"|{letter}|", style, False)[0] - measure("||", style, False)[0]) / 100
