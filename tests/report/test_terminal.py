import os
import re
import subprocess
import sys

import pytest

from rollsim.report.content import Listing
from rollsim.report.terminal import print_listing
from tests.report.samples import AWKWARD

LONG_NAME = "a policy with a name that goes on and on " * 2 + "to its end"
WIDE = Listing(
    ["Policy", "Games", "Mean Xs", "Share of games won"],
    [[LONG_NAME, "1,000,000", "16.271 ± 0.005", "50.0% ± 0.1%"], ["b", "7", "8.4 ± 0.1", ""]],
    "Fewer is better.",
)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "LINES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


def test_piped_rows_are_whole_lines_with_figures_flush_right(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    print_listing(WIDE)
    head, _, first, second, caption = capsys.readouterr().out.splitlines()
    assert re.split(r"\s{3,}", first) == WIDE.rows[0]
    assert head.index("Games") + 5 == first.index("1,000,000") + 9 == second.index("7") + 1
    assert caption == "Fewer is better."


@pytest.mark.parametrize("width", [30, 60, 80, 200])
def test_a_terminal_of_any_width_loses_nothing(capsys, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_listing(WIDE)
    shown = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)
    assert max(map(len, shown.splitlines())) <= width
    assert all(figure in shown for figure in WIDE.rows[0][1:3])
    assert all(
        shown.split().count(word) >= LONG_NAME.split().count(word) for word in LONG_NAME.split()
    )


@pytest.mark.parametrize("text", AWKWARD)
def test_text_shows_as_typed(capsys, text):
    print_listing(Listing([text], [[text]], text))
    assert capsys.readouterr().out.count(text) == 3


def test_text_cannot_steer_the_terminal(capsys):
    print_listing(Listing(["a"], [["\x1b[2J"]]))
    assert "\\x1b[2J" in capsys.readouterr().out


def test_an_ascii_stream_gets_stand_ins():
    done = subprocess.run(
        [sys.executable, "-m", "rollsim", "run", "Zürich.yaml"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert rb"Z\xfcrich" in done.stderr
    assert b"Traceback" not in done.stderr
