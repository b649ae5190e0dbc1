"""A report's charts as matplotlib figures, for a user to show, change or save."""

import io
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from rollsim.report.content import Report
from rollsim.report.outline import Outline
from rollsim.report.plotting import styles, text
from rollsim.report.plotting.figures import lay_out
from rollsim.text.words import quote, suggest

_NOTEBOOK_DPI = 100


class Gallery(Mapping[str, Any]):
    """By the names of the files in plots/. None of the figures belongs to pyplot."""

    def __init__(self, report: Report) -> None:
        self._charts = {figure.name: figure for figure in Outline(report).figures}
        self._palette = styles.palette_for(list(self._charts.values()))
        self._made: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._charts:
            raise KeyError(
                f"there is no chart {quote(str(name))}. {suggest(str(name), list(self))}"
            )
        if name not in self._made:
            chart = self._charts[name]
            fonts = text.fonts_for(repr(chart.panels))[0]
            with styles.own_settings(fonts):
                page: Any = lay_out(chart, self._palette)
                # Ticks are made as they are first drawn, and take the settings of that moment.
                page.draw_without_rendering()
            # A notebook knows how to show a figure only once pyplot has been used.
            page._repr_png_ = partial(_png, page, fonts)
            self._made[name] = page
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._charts

    def __iter__(self) -> Iterator[str]:
        return iter(self._charts)

    def __len__(self) -> int:
        return len(self._charts)

    def __repr__(self) -> str:
        return f"<figures: {', '.join(self)}>"


def _png(page: Any, fonts: list[str]) -> bytes:
    with styles.own_settings(fonts):
        page.savefig(file := io.BytesIO(), format="png", dpi=_NOTEBOOK_DPI)
    return file.getvalue()
