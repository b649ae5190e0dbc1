"""An output folder may be anyone's, so its code runs only if the user has run or trusted it."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import rollsim
from rollsim.plugins.user_code.loading import _programs
from rollsim.system.checksums import checksummed_json, read_stored_json
from rollsim.workflows.output.folder import STORED_TABLES, OutputFolder
from tests.running import experiment_file, start

OUT = Path("reports/experiment")
STATE = OUT / "rollsim-state"
MARK = Path("it-ran")
LEAVE_MARK = "open('it-ran', 'w').close()\n"


@pytest.fixture(autouse=True)
def _stored_policy(cli, no_pictures):
    cli("init", "policy")
    with Path("my_policy.py").open("a") as policy:
        policy.write(f"import helper\n{LEAVE_MARK}")
    Path("helper.py").write_text(LEAVE_MARK)
    sweep = {"my_policy.guard_from": [2, 5]}
    cli("run", experiment_file(policies=["greedy", "my_policy.py"], sweep=sweep, records=1))
    for path in Path("my_policy.py"), Path("helper.py"), MARK:
        path.unlink()
    _programs.clear()  # as in a new process


@pytest.fixture
def stranger(here, monkeypatch):
    """From here on, the user is one who has run nothing."""
    monkeypatch.setenv("XDG_DATA_HOME", str(here / "stranger"))


def test_code_that_this_user_never_ran_needs_trust_once(cli, stranger):
    cli("replay", OUT, 1, "--cell", 2)  # it has a record
    cli("replay", OUT, 2, "--cell", 1)  # it needs no file
    before = sorted(OUT.rglob("*"))
    assert "--trust" in cli("replay", OUT, 2, "--cell", 2, status=2).stderr
    assert not MARK.exists()
    game = cli("replay", OUT, 2, "--cell", 2, "--trust").stdout
    assert MARK.exists()
    assert cli("replay", OUT, 2, "--cell", 2).stdout == game
    assert sorted(OUT.rglob("*")) == before


def test_trust_does_not_pass_to_a_changed_helper(cli):
    data = read_stored_json(STATE / "finished.json")
    data["sources"]["helper.py"] += "more = 1\n"
    (STATE / "finished.json").write_bytes(checksummed_json(data))
    assert "ran the stored 'helper.py'," in cli("replay", OUT, 2, "--cell", 2, status=2).stderr
    assert not MARK.exists()


def test_report_and_load_run_no_stored_code(cli):
    shutil.copy(STATE / "finished.json", STATE / "started.json")
    mean = rollsim.load(OUT).summary["mean"][1]
    assert "unfinished" not in cli("report", OUT).stdout
    (STATE / "finished.json").unlink()
    assert f"{mean:.2f}" in cli("report", OUT).stdout
    assert "sample game" not in (OUT / "report.md").read_text("utf-8")
    assert not MARK.exists()


def test_replay_prefers_a_record_and_names_what_it_runs(cli):
    kept = cli("replay", OUT, 1, "--cell", 2)
    assert kept.stderr == cli("replay", OUT, 2, "--cell", 1).stderr == ""
    assert not MARK.exists()
    (OUT / "records.jsonl").unlink()
    played = cli("replay", OUT, 1, "--cell", 2)
    assert "needs the stored 'my_policy.py' and 'helper.py'" in played.stderr
    assert played.stdout == kept.stdout
    assert MARK.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "status"), [(b"\n", 1), (b"y\n", 0)])
def test_on_a_terminal_replay_asks_first(stranger, answer, status):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    with start("replay", OUT, 2, "--cell", 2, stdin=terminal) as process:
        assert "trust" in process.communicate()[1]
    os.close(keyboard)
    os.close(terminal)
    assert (process.returncode, MARK.exists()) == (status, status == 0)


def test_a_stored_game_runs_only_in_a_replay_with_no_record(cli, here, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "examples/pig/pig.py", ".")
    with Path("pig.py").open("a") as game:
        game.write(LEAVE_MARK)
    cli("run", experiment_file(game="pig.py", policies=["random"], games=20, records=1))
    MARK.unlink()
    rollsim.load(OUT)
    cli("report", OUT)
    kept = cli("replay", OUT, 1, "--json").stdout
    cli("replay", OUT, 1)
    (STATE / "finished.json").rename(STATE / "started.json")
    assert "would run the stored 'pig.py'" in cli("report", OUT, status=2).stderr
    with monkeypatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(here / "stranger"))
        assert "--trust" in cli("replay", OUT, 1, status=2).stderr
    assert not MARK.exists()
    played = cli("replay", OUT, 1, "--json")
    assert "needs the stored 'pig.py'" in played.stderr
    assert (played.stdout, MARK.exists()) == (kept, True)


def test_replay_runs_only_the_files_of_its_cell(cli):
    Path("experiment.yaml").unlink()
    cli("init", "policy")
    Path("my_policy.py").rename("a.py")
    Path("b.py").write_text(Path("a.py").read_text() + "open('data.txt').close()")
    Path("data.txt").touch()
    cli("run", experiment_file(policies=["a.py", "b.py"]))
    Path("data.txt").unlink()
    _programs.clear()
    assert "b.py" not in cli("replay", OUT, 1, "--cell", 1).stderr
    assert "working folder" in cli("replay", OUT, 1, "--cell", 2, status=1).stderr


def test_load_gives_one_run_though_another_publishes_meanwhile(cli, monkeypatch):
    read = OutputFolder.require_json

    def read_late(folder, name):
        if name == STORED_TABLES:
            monkeypatch.setattr(OutputFolder, "require_json", read)
            cli("run", experiment_file(games=77))
        return read(folder, name)

    monkeypatch.setattr(OutputFolder, "require_json", read_late)
    results = rollsim.load(OUT)
    assert results.manifest["experiment"]["games"] == results.summary["games"][0] == 77
