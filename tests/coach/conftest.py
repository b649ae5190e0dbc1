import pytest

from rollsim.coach.judging import memory_of


@pytest.fixture(autouse=True)
def _few_rollouts(monkeypatch):
    monkeypatch.setattr("rollsim.games.america.coach.judge.ROLLOUT_TURNS", 1_000)
    monkeypatch.setattr("rollsim.games.bears.coach.judge.ROLLOUT_ROUNDS", 480)
    monkeypatch.setattr("rollsim.games.bears.coach.judge._ENDINGS", 1_024)
    monkeypatch.setattr("rollsim.coach.judges.ROLLOUT_STEPS", 300_000)
    memory_of.cache_clear()
