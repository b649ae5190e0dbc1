"""A report's figures, drawn: the same for the same data, whatever the user's settings."""

import io
import zlib
from typing import Any

from PIL import Image

from rollsim.report.content import Figure
from rollsim.report.plotting.layout import lay_out
from rollsim.report.plotting.styles import Palette, own_settings, palette_for
from rollsim.report.plotting.text import fonts_for


def draw_figure(figure: Figure, palette: Palette | None = None) -> bytes:
    """The figure as a PNG file. Figures that share a palette give a label the same color."""
    with own_settings(fonts_for(repr(figure.panels)).families):
        canvas: Any = lay_out(figure, palette or palette_for([figure])).canvas
        pixels, size = canvas.print_to_buffer()
    file = io.BytesIO()
    picture = Image.frombytes("RGB", size, pixels, "raw", "RGBX")
    picture.save(file, "PNG", compress_type=zlib.Z_RLE)  # quick, and as small for flat colors
    return file.getvalue()
