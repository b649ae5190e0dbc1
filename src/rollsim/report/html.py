"""A report, and its handout, each as one HTML file that needs nothing else."""

import base64
import struct
from collections.abc import Mapping
from pathlib import Path

import jinja2

from rollsim.report import outline
from rollsim.report.content import HANDOUT, Figure, Report
from rollsim.text.words import printable

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "page"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
_PAGES.filters.update(
    kind=lambda block: type(block).__name__,
    describe=outline.describe,
    link_target=outline.link_target,
    squared=outline.squared,
    figure_columns=outline.figure_columns,
)


def render_html(
    report: Report, order: outline.Outline, pictures: Mapping[str, bytes]
) -> dict[str, str]:
    """The pages, by file name. `pictures` holds each figure's PNG under its path."""

    def picture(figure: Figure) -> dict[str, object]:
        png = pictures[outline.picture_path(figure)]
        width, height = struct.unpack(">II", png[16:24])
        return {"data": base64.b64encode(png).decode(), "width": width, "height": height}

    taken: set[str] = set()
    answers, details = (
        [(outline.unique(outline.slug(each.title) or "part", taken), each) for each in headings]
        for headings in (order.answers, order.details)
    )
    page = _PAGES.get_template("report.html.jinja")
    parts = {"report": report, "answers": answers, "details": details, "picture": picture}
    pages = {"report.html": page.render(parts, handout=None)}
    if handout := [each for each in order.details if each.is_handout]:
        pages[HANDOUT] = page.render(parts, handout=handout)
    return pages
