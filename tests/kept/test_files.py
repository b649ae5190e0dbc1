"""The kept tables and the records as files: their bytes, their checkpoints, and whose they are."""

import os
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import rollsim
from rollsim.runner import stages, tasks
from tests.running import experiment_file, sheet_bytes

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

OUT = Path("reports/experiment")
FILES = "games.parquet", "rounds.parquet", "turns.parquet", "records.jsonl"
KEYS = {"keep": {"games": "all", "rounds": 200, "turns": 60}, "records": 30, "players": 2}
RUN = tasks.Task.run


def file_bytes(folder):
    return {name: (Path(folder) / name).read_bytes() for name in FILES} | sheet_bytes(folder)


def pieces():
    return sorted(OUT.glob("rollsim-state/checkpoints/*.rows"))


@pytest.fixture(autouse=True)
def _small_row_groups(monkeypatch):
    monkeypatch.setattr("rollsim.analyses.kept.parquet._GROUP_VALUES", 6000)


@pytest.fixture
def played(monkeypatch):
    """How many games each kernel has really played, over all its tasks."""
    counts = {}

    def counting(task, first, last):
        name = task.kernel.__name__
        counts[name] = counts.get(name, 0) + last - first
        return RUN(task, first, last)

    monkeypatch.setattr(tasks.Task, "run", counting)
    return counts


def test_no_game_is_played_twice_for_the_table_of_games(cli, played):
    cli("run", experiment_file(keep={"games": 200}), "--threads", 1)
    assert played == {"game_rows": 200, "play_group": 100}
    played.clear()
    cli("run", experiment_file(keep={"games": "all"}), "--threads", 1)
    assert played == {"game_rows": 100}
    cli("run", experiment_file(), "--threads", 1)
    assert played == {"game_rows": 100}
    assert not [*pieces(), *OUT.glob("*.parquet")]
    cli("run", experiment_file(), "--out", "plain")
    assert sheet_bytes(OUT) == sheet_bytes("plain")


def test_extending_and_shrinking_give_the_bytes_of_one_run(cli, played):
    file = experiment_file(**KEYS)
    cli("run", file, "--out", "plain", "--threads", 3)
    assert pq.ParquetFile("plain/games.parquet").num_row_groups == 2
    cli("run", file, "--games", 20)
    few = file_bytes(OUT)
    played.clear()
    cli("run", file, "--threads", 1)
    assert played == {"game_rows": 280, "round_rows": 360, "turn_rows": 80, "record_rows": 20}
    assert file_bytes(OUT) == file_bytes("plain")
    assert "damaged" not in cli("run", file, "--games", 20).stderr + cli("run", file).stderr
    assert few != file_bytes(OUT) == file_bytes("plain")


def test_a_run_stopped_at_every_stage_repeats_nothing_that_it_merged(cli, monkeypatch):
    file, merge, merged = experiment_file(**KEYS), stages._merge_ready, []
    cli("run", file, "--out", "plain")

    def merge_and_stop(*arguments):
        merged.append(merge(*arguments))
        if sum(merged[-3:]) > 20:
            raise rollsim.RollsimError("stopped")
        return merged[-1]

    monkeypatch.setattr(stages, "_merge_ready", merge_and_stop)
    monkeypatch.setattr(stages, "_JOB_GROWTH", 4)
    for _ in range(200):
        try:
            rollsim.run(file, threads=1)
            break
        except rollsim.RollsimError:
            merged += [0, 0]
    assert sum(merged) == 300 + 2 * (200 + 60 + 30)
    assert len(pieces()) > 7
    assert file_bytes(OUT) == file_bytes("plain")


def test_a_run_stopped_while_keeping_can_be_drawn(cli, monkeypatch):
    def stopping(task, first, last):
        if first > 100:
            raise rollsim.RollsimError("stopped")
        return RUN(task, first, last)

    monkeypatch.setattr(tasks.Task, "run", stopping)
    cli("run", experiment_file(games=10**6, keep={"games": "all"}), status=1)
    assert "of its cells' 2,000,000 games are played" in cli("report", OUT).output


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"PK")])
def test_damaged_rows_are_played_again(cli, harm):
    cli("run", experiment_file(**KEYS))
    whole = file_bytes(OUT)
    for piece in pieces():
        harm(piece)
    assert "damaged" in cli("run", "experiment.yaml").stderr
    assert file_bytes(OUT) == whole


def test_a_users_own_file_is_never_lost_or_shown(cli):
    cli("run", experiment_file())
    (OUT / "games.parquet").write_text("mine")
    with pytest.warns(UserWarning, match="kept no games"):
        assert rollsim.run("experiment.yaml").games.empty
    assert "no note of writing" in cli("run", experiment_file(**KEYS), status=2).stderr
    assert (OUT / "games.parquet").read_text() == "mine"
    assert not pieces()


def test_results_never_show_a_later_runs_table():
    file = experiment_file(**KEYS)
    first = rollsim.run(file)
    games = first.games.copy()
    second = rollsim.run(file, seed=1)
    assert first.games.equals(games)
    with pytest.raises(rollsim.InputError, match=r"turns\.parquet: this is no longer the file"):
        len(first.turns)
    written = pd.read_parquet(OUT / "turns.parquet")
    os.chdir("reports")
    assert second.turns.equals(written)
    os.chdir("..")
    rollsim.run(experiment_file())
    with pytest.raises(rollsim.InputError, match="no longer"):
        len(second.rounds)
