import pytest


@pytest.fixture(autouse=True)
def _few_rollouts(monkeypatch):
    monkeypatch.setattr("rollsim.games.america.coach.advising.ROLLOUT_TURNS", 6_000)
    monkeypatch.setattr("rollsim.games.america.coach.reviewing.ROLLOUT_TURNS", 1_500)
    monkeypatch.setattr("rollsim.games.bears.coach.advising.ROLLOUT_ROUNDS", 3_000)
    monkeypatch.setattr("rollsim.games.bears.coach.reviewing.ROLLOUT_ROUNDS", 400)
