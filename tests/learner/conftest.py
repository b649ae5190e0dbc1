import itertools
from types import SimpleNamespace

import pytest

from rollsim.workflows import strength, training


@pytest.fixture(autouse=True)
def models(here, monkeypatch):
    """An empty model folder, and a clock on which each step of training takes one second."""
    monkeypatch.setenv("ROLLSIM_MODEL_DIR", str(here / "models"))
    monkeypatch.setattr(training, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    monkeypatch.setattr(training, "draw_figure", lambda _figure: b"")
    monkeypatch.setattr(strength, "TEST_SECONDS", 600)
    monkeypatch.setattr(strength, "MOST_GAMES", 60)
    monkeypatch.setattr("rollsim.players.learner.general._TEST_GAMES", (32, 2_000))
    return here / "models"
