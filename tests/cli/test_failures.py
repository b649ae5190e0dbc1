"""A failure is explained in plain words, which name its place."""

import errno
import io
import os
import signal
import sys
from pathlib import Path

import pytest

import rollsim
from rollsim import america
from tests.running import PIPES, Child, experiment_file, start

OUT = Path("reports/experiment")


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        RuntimeError("can't start new thread"),
        ImportError("libarrow.so: failed to map segment from shared object"),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
    ],
    ids=repr,
)
def test_running_out_of_memory(cli, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("rollsim.runner.tasks.Task.run", fail)
    [line] = cli("run", experiment_file(), status=1).stderr.splitlines()
    assert "out of memory" in line


def test_a_policy_that_runs_out_of_memory_is_named_without_a_traceback(cli):
    Path("hog.py").write_text("def choose(sheet, die, params):\n    raise MemoryError\n")
    file = experiment_file(policies=[{"policy": "hog.py", "compile": False}])
    said = cli("run", file, status=1).stderr
    assert "out of memory" in said
    assert "'hog' was choosing" in said
    assert "Traceback" not in said


def test_a_failing_cell_is_named_where_seats_play_apart():
    def choose(sheet, die, params):
        assert sheet.round < 2
        if sheet.fits(die):
            return america.write(sheet.fits(die)[0])
        return america.skip() if sheet.may_skip(die) else america.cross(sheet.blanks(die)[0])

    mine = {"name": "mine", "policy": choose, "rules": {"guards": 1}}
    given = {"game": "rolling-america", "games": 2, "policies": [mine], "players": 2}
    with pytest.raises(rollsim.PolicyError, match=r"This happened in cell 2 \(rounds = 2\)"):
        rollsim.simulate(given | {"sweep": {"rules.rounds": [1, 2]}})


def test_a_lack_of_memory_is_not_taken_for_damage(cli, no_pictures, monkeypatch):
    def fail(*_):
        raise MemoryError

    cli("run", experiment_file())
    monkeypatch.setattr("rollsim.system.checksums.verified", fail)
    for command in ["report", OUT], ["replay", OUT, 1]:
        assert "out of memory" in cli(*command, status=1).stderr


def test_a_full_disk_names_the_file_by_its_real_name(cli, no_pictures, monkeypatch):
    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = experiment_file()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_disk)
        assert f"({OUT / 'rollsim-state/started.json'})" in cli("run", file, status=1).stderr
    cli("run", file)
    for function in "os.fsync", "shutil.copy2":
        with monkeypatch.context() as patch:
            patch.setattr(function, fill_disk)
            said = cli("report", OUT, status=1).stderr
        assert "No space" in said
        assert any(str(path) in said for path in OUT.rglob("*.*"))
        assert "rollsim-state" not in said


def test_a_starter_file_that_finds_no_room_is_named(cli, monkeypatch):
    class FullFile(io.BytesIO):
        def write(self, _data):
            raise OSError(errno.ENOSPC, "No space left on device")

    opened = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", *more, **named: (
            FullFile() if mode == "xb" else opened(path, mode, *more, **named)
        ),
    )
    assert "No space left on device (experiment.yaml)" in cli("init", status=1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_standard_output_is_named(here):
    with Path("/dev/full").open("w") as full, start("init", stdout=full) as process:
        [line] = process.communicate()[1].splitlines()
    assert "(standard output)" in line
    assert process.returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_a_tests_process_hears_ctrl_c_though_pytest_ignores_it():
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        script = "import signal; signal.raise_signal(signal.SIGINT)"
        process = Child([sys.executable, "-c", script], **PIPES)
    finally:
        signal.signal(signal.SIGINT, before)
    assert "KeyboardInterrupt" in process.communicate()[1]
