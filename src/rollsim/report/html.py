"""A report as one HTML file that needs nothing else."""

import base64
import struct
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import jinja2

from rollsim.report.content import Report
from rollsim.report.outline import (
    Outline,
    describe,
    figure_columns,
    picture_path,
    slug,
    squared,
    unique,
)
from rollsim.text.words import printable

# By a verdict's first word. Any other verdict is shown in a neutral tone.
_TONES = dict.fromkeys(("supported", "fair", "holds", "met", "better", "clear"), "yes")
_TONES |= dict.fromkeys(("contradicted", "unfair", "flips", "worse"), "no")


def render_html(report: Report, outline: Outline, pictures: Mapping[str, bytes]) -> str:
    """`pictures` holds each figure's PNG under its path."""
    taken: set[str] = set()
    answers, details = (
        [(unique(slug(heading.title) or "part", taken), heading) for heading in headings]
        for headings in (outline.answers, outline.details)
    )
    return _template().render(
        report=report,
        answers=answers,
        details=details,
        picture=lambda figure: _embedded(pictures[picture_path(figure)]),
    )


def _embedded(png: bytes) -> dict[str, object]:
    width, height = struct.unpack(">II", png[16:24])
    return {"data": base64.b64encode(png).decode(), "width": width, "height": height}


def _tone(verdict: str) -> str:
    return _TONES.get(slug(verdict).partition("-")[0], "open")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        tone=_tone,
        describe=describe,
        squared=squared,
        figure_columns=figure_columns,
    )
    return environment.get_template("report.html.jinja")
