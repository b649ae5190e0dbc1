import io
import math
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_rgb
from PIL import Image

from rollsim.report.charts import Bars, Curves, Grid, Intervals, Label, Series, Shape, Sketch
from rollsim.report.content import Figure
from rollsim.report.plotting.figures import draw_figure, lay_out
from rollsim.report.plotting.styles import palette_for
from rollsim.report.render import render_report
from tests.report.pictures import assert_legible, written_in
from tests.report.samples import AWKWARD, charts, report_of, series

pytestmark = pytest.mark.filterwarnings("error")

KINDS = list(charts())
LONG_NAMES = [
    f"heuristic {n} with guard_when round >= {n} and stuck and fits == 0" for n in range(12)
]
NAN = math.nan


def figure_of(*panels, columns=1):
    return Figure("figure", "", list(panels), columns)


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png))).astype(int)


def where(png, color):
    """A mask of the pixels that have exactly this color."""
    return (pixels(png) == [round(255 * part) for part in to_rgb(color)]).all(axis=2)


@pytest.mark.parametrize("kind", KINDS)
def test_twelve_long_names_stay_legible(kind):
    assert_legible(figure_of(charts(LONG_NAMES, "A rather long label, " * 3)[kind]))


def test_every_kind_stays_legible_side_by_side():
    assert_legible(figure_of(*charts().values(), columns=2))


def test_long_names_in_one_row_leave_the_next_its_width():
    wide = Curves([0.0, 1e5], [Series("", [0.0, 1.0])], "x", "y", "A rather long title, " * 4)
    assert_legible(figure_of(charts(LONG_NAMES)["intervals"], wide))


@pytest.mark.parametrize("name", ["{}", "case {}", "W" * 98 + "{}"])
def test_forty_categories_stay_legible(name):
    names = [name.format(3 * n) for n in range(40)]
    data = [series("a", [float(n) for n in range(40)], 1)]
    figure = figure_of(Bars(names, data, "x", "y"), Curves(names, data, "x", "y"), columns=2)
    assert_legible(figure)
    assert "".join(text for text, _ in written_in(figure)).replace("\n", "").count(names[-1]) == 2


def test_a_hundred_rounds_are_ticked_at_round_numbers():
    bars = Bars([str(n) for n in range(1, 101)], [Series("", [0.5] * 100)], "Round", "Spent")
    assert_legible(figure_of(bars))
    assert {"50", "100"} <= {text for text, _ in written_in(figure_of(bars))}


def test_names_in_a_legend_are_written_as_typed():
    curves = Curves([0.0, 1.0], [Series(name, [0.0, 1.0]) for name in AWKWARD], "x", "y")
    assert set(AWKWARD) <= {text for text, _ in written_in(figure_of(curves))}


def test_dollar_signs_are_never_a_formula():
    text = "$\\nope$"  # as a formula, this would raise an error
    found = written_in(figure_of(*charts([text, "b", "c"], text).values()))
    assert [written for written, _ in found].count(text) > 20


@pytest.mark.parametrize("value", [NAN, math.inf, 0.0, -3.0, 1e12])
def test_unknown_and_degenerate_values_are_drawn(value):
    data = [Series("a", [value] * 2, [NAN] * 2, [value] * 2), Series("b", [])]
    square = [[0, 0], [1, 0], [1, 1]]
    assert_legible(
        figure_of(
            Curves([1.0, 2.0], data, "x", "y", reference=value),
            Curves([1.0], data, "x2", "y", steps=True, percent=True),
            Bars(["p", "q"], data, "x", "y"),
            Bars(["p", "q"], data, "x", "y", stacked=True),
            Intervals(["p", "q"], data, "y"),
            Grid(["r"], ["c"], [[value]], [["text"]], "rows", "columns", "value"),
            Sketch(1, 1, [Shape(square, value=value)], [Label(0.5, 0.5, "a", 0.2)]),
        )
    )


def test_empty_charts_are_drawn():
    empty = [Curves([], [], "x", "y"), Bars([], [], "x", "y"), Intervals([], [], "y")]
    empty += [
        Bars([], [], "", "", stacked=True),
        Grid([], [], [], [], "", "", ""),
        Sketch(0, 0, [], []),
    ]
    assert_legible(figure_of(*empty, columns=3))
    assert draw_figure(figure_of()).startswith(b"\x89PNG")


def test_bars_are_as_tall_as_their_values():
    figure = figure_of(Bars(["p"], [Series("a", [1.0]), Series("b", [3.0])], "x", "y"))
    png, palette = draw_figure(figure), palette_for([figure])
    short, tall = (where(png, palette[label].color)[:, 300:].sum(axis=0).max() for label in "ab")
    assert tall / short == pytest.approx(3, rel=0.02)


def test_a_dot_lies_at_its_tick_and_in_its_row():
    figure = figure_of(Intervals(["p", "q"], [Series("", [NAN, 4.0])], "y", reference=0.0))
    png = draw_figure(figure)
    rows, columns = np.nonzero(where(png, palette_for([figure])[""].color))
    boxes = dict(written_in(figure))
    assert boxes["4.0"].x0 < columns.mean() < boxes["4.0"].x1
    assert boxes["q"].y0 < len(pixels(png)) - rows.mean() < boxes["q"].y1


def test_many_histograms_get_a_row_each_beside_their_name():
    figure = figure_of(charts(list("abcdef"))["histogram"])
    png, boxes = draw_figure(figure), dict(written_in(figure))
    for label, style in palette_for([figure]).items():
        heights = len(pixels(png)) - np.nonzero(where(png, style.color))[0]
        assert heights.min() < boxes[label].y0 < boxes[label].y1 < heights.max()
        assert np.ptp(heights) < len(pixels(png)) / 6


def test_a_label_keeps_its_color_across_a_report():
    both = Bars(["p"], [Series("a", [1.0]), Series("b", [1.0])], "x", "y")
    alone = replace(both, series=both.series[1:])
    files = render_report(report_of(Figure("both", "", [both]), Figure("alone", "", [alone])))
    first, second = "#0072b2", "#d55e00"
    assert where(files["plots/both.png"], first).any()
    assert where(files["plots/alone.png"], second).any()
    assert not where(files["plots/alone.png"], first).any()


def test_labels_that_meet_differ_in_color_and_in_marker_or_dashes():
    earlier = [figure_of(charts([name, f"not {name}"])["curves"]) for name in LONG_NAMES]
    palette = palette_for([figure_of(charts(LONG_NAMES)["curves"]), *earlier])
    for one, other in combinations([palette[name] for name in LONG_NAMES], 2):
        assert one.color != other.color
        assert (one.marker, one.dashes) != (other.marker, other.dashes)


def test_panels_of_one_quantity_share_a_scale():
    low, high = (Bars(["p"], [Series("a", [value])], "x", "Xs") for value in (1.0, 10.0))
    other = replace(low, value_label="Powers")
    figure = figure_of(low, high, other)
    tops = [axes.get_ylim()[1] for axes in lay_out(figure, palette_for([figure])).axes]
    assert tops[0] == tops[1] >= 10
    assert tops[2] < 2


@pytest.mark.parametrize(
    ("values", "percent", "expected"),
    [
        ([0, 0.25], True, ["0%", "5%", "10%", "15%", "20%", "25%"]),
        ([0.499, 0.501], True, ["49.90%", "49.95%", "50.00%", "50.05%", "50.10%"]),
        ([-0.2, 0.3], False, ["−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3"]),
        ([0, 2.1e6], False, ["0.0M", "0.5M", "1.0M", "1.5M", "2.0M"]),
        ([0, 2100], False, ["0", "500", "1,000", "1,500", "2,000"]),
    ],
)
def test_ticks_are_round_and_have_the_digits_that_tell_them_apart(values, percent, expected):
    chart = Curves(["p", "q"], [Series("", values)], "", "", percent=percent)
    assert [text for text, _ in written_in(figure_of(chart))] == ["p", "q", *expected]


def test_letters_that_no_font_has_get_a_note_with_the_remedy(monkeypatch, capsys):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    files = render_report(report_of(figure_of(charts(["日本", "Zürich"])["curves"])))
    for text in files["report.html"].decode(), files["report.md"].decode(), capsys.readouterr().err:
        assert "No installed font has 日 本, so" in text
        assert "Install a font" in text


def test_an_installed_font_supplies_the_letters_that_the_usual_one_lacks(monkeypatch, capsys):
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    installed = [__file__, *map(str, fonts.glob("Last*")), str(fonts / "STIXGeneral.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    one, other = (
        render_report(report_of(figure_of(Bars([name], [], "", "")))) for name in "\u24b6\u24b7"
    )
    assert one["plots/figure.png"] != other["plots/figure.png"]
    assert not capsys.readouterr().err


def test_the_users_settings_neither_change_a_picture_nor_are_changed():
    figure = figure_of(charts()["curves"])
    plain = draw_figure(figure)
    with matplotlib.rc_context(
        {"text.usetex": True, "lines.marker": "x", "path.sketch": (3, 9, 2)}
    ):
        assert draw_figure(figure) == plain
        assert matplotlib.rcParams["text.usetex"]


def test_another_process_with_other_settings_draws_the_same_bytes_in_silence(tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.size: 30\nfigure.facecolor: black\n")
    environment = os.environ | {
        "MPLBACKEND": "absent",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    script = """
import os, sys
from rollsim.report.plotting.figures import Figure, draw_figure
from tests.report.samples import charts
sys.stdout.buffer.write(draw_figure(Figure("figure", "", list(charts().values()))))
assert os.environ["MPLBACKEND"] == "absent"
assert "matplotlib.pyplot" not in sys.modules
"""
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout == draw_figure(figure_of(*charts().values()))


def test_the_command_draws_in_silence_with_a_notebooks_backend_and_no_home(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1/bears", tmp_path / "results")
    (tmp_path / "file").touch()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPL"))}
    environment |= {
        "HOME": str(tmp_path / "file" / "home"),
        "ROLLSIM_CACHE_DIR": str(tmp_path / "cache"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    command = [sys.executable, "-m", "rollsim", "report", "results"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_backend_that_is_there_stays_the_users_choice():
    script = "import rollsim.report.plotting, matplotlib; print(matplotlib.rcParams['backend'])"
    environment = os.environ | {"MPLBACKEND": "svg"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment).strip() == b"svg"
    )
