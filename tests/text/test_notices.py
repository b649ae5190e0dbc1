"""What is said while the user waits, on a clock that the tests move."""

import threading
from types import SimpleNamespace

import numba
import pytest

from rollsim.compiled import cache
from rollsim.text import clock, notices
from rollsim.text.words import duration


@pytest.fixture
def time(monkeypatch):
    time = SimpleNamespace(now=1000.0, clock=clock.Clock())
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: time.now))
    for module in notices, cache:
        monkeypatch.setattr(module, "WORK_CLOCK", time.clock)
    return time


def play(time, advance, seconds, games_a_second=100):
    for _ in range(4 * seconds):
        time.now += 0.25
        advance(games_a_second / 4)


def test_a_log_soon_gets_the_time_left_whatever_the_compiling(time, capsys):
    with notices.progress_bar("Playing", 60_000) as advance:
        time.now += 50
        play(time, advance, 2, games_a_second=4)
        play(time, advance, 1)
        time.clock.pause()
        time.now += 70
        time.clock.resume()
        play(time, advance, 2)
        # 60,000 games at 100 a second take 10 minutes.
        assert capsys.readouterr().err == "Playing: about 10 minutes left in this step.\n"
        play(time, advance, 590)
    assert 1 <= len(capsys.readouterr().err.splitlines()) <= 4


@pytest.mark.parametrize(("title", "seconds"), [("Playing", 12), ("", 100)])
def test_a_short_or_nameless_step_says_nothing(time, capsys, title, seconds):
    with notices.progress_bar(title, 100 * seconds) as advance:
        play(time, advance, seconds)
    assert capsys.readouterr().err == ""


def test_compiling_is_not_taken_for_an_endless_loop(time, monkeypatch):
    said = threading.Event()
    monkeypatch.setattr(notices, "notice", lambda _text: said.set())
    monkeypatch.setattr(notices, "_REDRAW_SECONDS", 0.001)
    with notices.noting_delay("mine.py"):
        with numba.core.compiler_lock.global_compiler_lock:
            time.now += 60
        assert not said.wait(0.1)
        time.now += 11
        assert said.wait(60)


def test_durations():
    said = [duration(seconds) for seconds in (12.4, 119, 754, 7300, 40 * 86_400)]
    assert said == ["12 seconds", "120 seconds", "13 minutes", "2 hours", "40 days"]
