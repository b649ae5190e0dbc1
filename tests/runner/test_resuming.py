import errno
import random
import signal
import sys
import time
from pathlib import Path

import pytest

from rollsim.runner import stages, tasks
from rollsim.runner.checkpoints import Checkpoints
from rollsim.workflows.output.folder import OutputFolder
from tests import running
from tests.running import experiment_file, rows_of, sheet_bytes, start

pytestmark = pytest.mark.usefixtures("no_pictures")

OUT = Path("reports/experiment")
MIXED = {"tables": [["greedy", "random"]], "sweep": {"rules.rounds": [2, 8]}}
RUN = tasks.Task.run


@pytest.fixture
def played(monkeypatch):
    """The ranges of games that were really played."""
    ranges = []

    def counting(task, first, last):
        ranges.append((first, last))
        return RUN(task, first, last)

    monkeypatch.setattr(tasks.Task, "run", counting)
    return ranges


@pytest.fixture
def interrupt(monkeypatch):
    """Makes Ctrl-C arrive once 50 more games are done."""

    def arm():
        merge, merged = stages._merge_ready, []

        def failing(*arguments):
            merged.append(merge(*arguments))
            if sum(merged) >= 50:
                monkeypatch.setattr(stages, "_merge_ready", merge)
                raise KeyboardInterrupt
            return merged[-1]

        monkeypatch.setattr(stages, "_merge_ready", failing)

    return arm


def checkpoints():
    return sorted(OUT.glob("*/checkpoints/*.sums"))


def test_threads_and_extension_change_no_byte(cli, played):
    file = experiment_file(games=40_000, **MIXED)
    for threads in 1, 2, 5:
        cli("run", file, "--threads", threads, "--out", threads)
    cli("run", file, "--games", 777)
    played.clear()
    assert "games (from 777 to 40000)" in cli("run", file).stderr
    assert min(played)[0] == 777
    assert sheet_bytes("1") == sheet_bytes("2") == sheet_bytes("5") == sheet_bytes(OUT)


def test_fewer_games_and_fresh_start_over(cli, played):
    file = experiment_file()
    cli("run", file)
    cli("run", file, "--games", 100)
    assert rows_of(OUT)[0]["games"] == "100"
    played.clear()
    cli("run", file)
    assert not played
    cli("run", file, "--fresh")
    assert sum(last - first for first, last in played) == 300


def test_an_interrupted_run_is_drawn_as_unfinished_and_then_resumed(cli, played, interrupt):
    file = experiment_file(games=50_000)
    interrupt()
    cli("run", file, status=130)
    assert "unfinished" in cli("report", OUT).stdout
    assert "unfinished" in (OUT / "report.html").read_text("utf-8")
    assert not (OUT / "summary.csv").exists()
    played.clear()
    assert "Resuming" in cli("run", file).stderr
    assert min(played)[0] >= 50
    assert "unfinished" not in (OUT / "report.html").read_text("utf-8")
    cli("run", file, "--out", "plain")
    assert sheet_bytes(OUT) == sheet_bytes("plain")


def test_a_run_stopped_during_records_says_what_is_missing(cli, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("rollsim.analyses.records.analysis.table_records", stop)
        cli("run", experiment_file(records=5), status=130)
    said = " ".join(cli("report", OUT).stdout.split())
    assert "all played, but records.jsonl and the CSV files are not written" in said


def test_old_results_stay_whole_until_new_ones_are_complete(cli, interrupt):
    cli("run", experiment_file(records=2))
    before = {path: path.read_bytes() for path in OUT.iterdir() if path.is_file()}
    (OUT / "notes.txt").write_text("mine")
    file = experiment_file(games=50_000, rules={"rounds": 4})
    interrupt()
    assert "rules.rounds (from 8 to 4)" in cli("run", file, status=130).stderr
    cli("report", OUT)
    assert {path: path.read_bytes() for path in before} == before
    assert (OUT / "unfinished/report.html").exists()
    cli("run", file)
    assert not (OUT / "records.jsonl").exists()
    assert not (OUT / "unfinished").exists()
    assert (OUT / "notes.txt").read_text() == "mine"
    assert len(checkpoints()) == 1


def test_an_edited_map_is_named(cli):
    cli("init", "map")
    file = experiment_file(rules={"map": "my_map.yaml", "rounds": 3})
    cli("run", file)
    before = sheet_bytes(OUT)
    text = Path("my_map.yaml").read_text()
    Path("my_map.yaml").write_text(text.replace("[A2, B1]", "[B1]").replace("[A1, A3,", "[A3,"))
    assert "the map 'my_map.yaml'" in cli("run", file).stderr
    assert sheet_bytes(OUT) != before


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: data[:-9] + bytes([1] * 9)]
)
def test_a_damaged_checkpoint_is_detected(cli, damage):
    cli("run", experiment_file())
    before, [path] = sheet_bytes(OUT), checkpoints()
    path.write_bytes(damage(path.read_bytes()))
    assert "damaged" in cli("run", "experiment.yaml").stderr
    assert sheet_bytes(OUT) == before


@pytest.mark.parametrize("writes_that_work", [0, 1, 2, 6, 13])
def test_a_full_disk_loses_nothing(cli, monkeypatch, writes_that_work):
    cli("run", experiment_file())
    before, allowed = sheet_bytes(OUT), iter(range(writes_that_work))

    def fsync(_file):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        assert "No space" in cli("run", "experiment.yaml", "--games", 900, status=1).stderr
    assert sheet_bytes(OUT) == before
    cli("run", "experiment.yaml", "--games", 900)
    cli("run", "experiment.yaml", "--games", 900, "--out", "plain")
    assert sheet_bytes(OUT) == sheet_bytes("plain")


def test_a_folder_in_use_or_not_its_own_is_refused(cli):
    file = experiment_file()
    with OutputFolder(OUT).locked():
        assert "in use" in cli("run", file, status=2).stderr
    Path("thesis").mkdir()
    Path("thesis/report.md").write_text("mine")
    assert "left alone" in cli("run", file, "--out", "thesis", "--fresh", status=2).stderr
    assert [path.name for path in Path("thesis").iterdir()] == ["report.md"]
    assert "a file" in cli("run", file, "--out", file, status=2).stderr


def wait_for_new_checkpoint(process):
    before = checkpoints()
    while checkpoints() in (before, []):
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)


def test_real_kills_and_ctrl_c_change_no_byte(cli, monkeypatch):
    hasty = "from rollsim.runner import stages; stages.CHECKPOINT_SECONDS = 0; import rollsim.cli"
    monkeypatch.setattr(running, "COMMAND", (sys.executable, "-c", f"{hasty}; rollsim.cli.main()"))
    file, chance = experiment_file(games="1e9", **MIXED), random.Random(1)
    for ending in signal.SIGKILL, signal.SIGINT, signal.SIGKILL:
        with start("run", file, "--threads", 2) as process:
            wait_for_new_checkpoint(process)
            time.sleep(chance.uniform(0, 0.2))
            process.send_signal(ending)
            assert "Traceback" not in process.communicate()[1]
        assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    key = checkpoints()[0].name.partition("-")[0]
    games = Checkpoints(OutputFolder(OUT)).load(key, 10**9).games + 1000
    cli("run", file, "--games", games)
    cli("run", file, "--games", games, "--out", "plain")
    assert sheet_bytes(OUT) == sheet_bytes("plain")


def test_a_damaged_journal_does_not_block_the_folder(cli):
    cli("run", experiment_file())
    (OUT / "rollsim-state/journal.json").write_text("{")
    cli("run", "experiment.yaml", "--games", 400)
    assert rows_of(OUT)[0]["games"] == "400"


@pytest.mark.parametrize("set_up", [0.0, 0.3, 5.0])
def test_jobs_grow_however_slow_their_set_up(cli, monkeypatch, set_up):
    sizes = []

    def timed(task, first, last):
        sizes.append(last - first)
        return RUN(task, first, last)[0], set_up + (last - first) / 10_000

    monkeypatch.setattr(tasks.Task, "run", timed)
    cli("run", experiment_file(games=5000), "--threads", 1)
    assert len(sizes) < 30


@pytest.mark.parametrize(("seconds_a_game", "starts_larger"), [(1e-5, True), (1.0, False)])
def test_a_task_starts_at_the_pace_of_earlier_ones(cli, monkeypatch, seconds_a_game, starts_larger):
    first_sizes = []

    def timed(task, first, last):
        first_sizes.extend([last] if first == 0 else [])
        return RUN(task, first, last)[0], (last - first) * seconds_a_game

    monkeypatch.setattr(tasks.Task, "run", timed)
    tune = {"goal": "score", "vary": {"rules.rounds": [2, 3, 4]}}
    cli("run", experiment_file(games=40, policies="greedy", tune=tune), "--threads", 1)
    assert first_sizes[0] == 1
    assert (max(first_sizes) > 1) == starts_larger
