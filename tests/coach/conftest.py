import pytest


@pytest.fixture(autouse=True)
def _few_rollouts(monkeypatch):
    monkeypatch.setattr("rollsim.coach.advising.ROLLOUT_TURNS", 6_000)
    monkeypatch.setattr("rollsim.coach.reviewing.ROLLOUT_TURNS", 1_500)
    monkeypatch.setattr("rollsim.coach.bears.ROLLOUT_ROUNDS", 3_000)
