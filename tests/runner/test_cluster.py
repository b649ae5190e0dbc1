"""Against real Dask processes on the loopback interface."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rollsim
from rollsim.runner import cluster, on_worker, stages
from tests.running import NO_COLLECTING, Child, experiment_file, sheet_bytes, start

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.usefixtures("no_pictures", "here")

DASK = f"{NO_COLLECTING}; from dask.cli import run_cli; run_cli()"


class Dask:
    """A scheduler, and workers that share no working folder or models with the client."""

    def __init__(self, folder):
        self.folder = folder
        file = folder / "scheduler.json"
        self.scheduler = self.launch("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def launch(self, *arguments, **environment):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return Child(
            [sys.executable, "-c", DASK, *map(str, arguments), *local],
            cwd=self.folder,
            env=os.environ | {"ROLLSIM_MODEL_DIR": str(self.folder / "none")} | environment,
            stderr=subprocess.DEVNULL,
        )

    def workers(self, count, **environment):
        command = "worker", self.address, "--nthreads", 1, "--no-nanny"
        started = [self.launch(*command, **environment) for _ in range(count)]
        with distributed.Client(self.address) as client:
            client.wait_for_workers(count, timeout=120)
        return started


@pytest.fixture
def dask(tmp_path_factory):
    return Dask(tmp_path_factory.mktemp("cluster"))


def test_own_files_reach_workers_and_a_killed_one_changes_no_byte(cli, dask, monkeypatch):
    cli("init", "policy")
    cli("init", "map")
    Path("my_policy.py").rename("helper.py")
    Path("my_policy.py").write_text("from helper import *\n")
    expert = {"policy": "expert", "params": {"allow_mismatch": True}}
    rules = {"map": "my_map.yaml", "rounds": 2}
    kept = {"keep": {"games": 2000, "rounds": 100, "turns": 100}, "records": 5}
    file = experiment_file(games=3000, rules=rules, policies=["my_policy.py", expert], **kept)
    cli("run", file, "--out", "threads")
    victim, _ = dask.workers(2)
    merge = stages._merge_ready

    def merge_and_kill(state, _seconds):
        if state.sums.games > 20:
            victim.kill()
        return merge(state, 0.02)

    monkeypatch.setattr(stages, "_merge_ready", merge_and_kill)
    cli("run", file, "--out", "dask", "--scheduler", dask.address)
    assert victim.wait(10) != 0
    assert sheet_bytes("dask") == sheet_bytes("threads")
    for name in "games.parquet", "rounds.parquet", "turns.parquet", "records.jsonl":
        assert Path("dask", name).read_bytes() == Path("threads", name).read_bytes()

    with Path("my_policy.py").open("a") as policy:
        policy.write("def choose(sheet, die, params):\n    return skip()\n")
    message = cli("run", file, "--scheduler", dask.address, status=1).stderr
    assert "policy 'my_policy'" in message
    assert "illegal move in game" in message


def test_a_game_file_reaches_the_workers(cli, dask):
    cli("init", "game")
    dask.workers(1)
    cli("run", "experiment.yaml", "--games", 500, "--out", "threads")
    cli("run", "experiment.yaml", "--games", 500, "--out", "dask", "--scheduler", dask.address)
    assert sheet_bytes("dask") == sheet_bytes("threads")


def test_a_worker_with_another_version_is_refused(cli, dask):
    other = dask.folder / "other/rollsim"
    shutil.copytree(Path(rollsim.__file__).parent, other)
    version = other / "version.py"
    version.write_text(version.read_text().replace(rollsim.__version__, "0.0.1"))
    dask.workers(1, PYTHONPATH=str(other.parent))
    message = cli("run", experiment_file(), "--scheduler", dask.address, status=1).stderr
    assert "rollsim 0.0.1" in message
    assert not Path("reports").exists()


def test_a_worker_with_another_python_is_refused(cli, dask, monkeypatch):
    dask.workers(1)
    here = on_worker.identity()
    monkeypatch.setattr(on_worker, "identity", lambda: here.replace("Python 3.", "Python 4."))
    message = cli("run", experiment_file(), "--scheduler", dask.address, status=1).stderr
    assert f"has {here}, but" in message


def test_nothing_is_sent_as_bytecode_which_another_python_cannot_read():
    # Plain pickle refuses a function that cannot be found by name.
    function, *arguments = pickle.loads(pickle.dumps(cluster._call("identity")))
    assert function.__module__ == "builtins"
    assert function(*arguments) == on_worker.identity()


def test_a_paused_worker_is_not_awaited_for_ever(cli, dask, monkeypatch):
    monkeypatch.setattr(cluster, "_PAUSED_SECONDS", 0)
    monkeypatch.setattr(cluster, "_RECOUNT_SECONDS", 0)
    dask.workers(1, DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE="0.0001")
    file = experiment_file(games="1e9")
    assert "lack of memory" in cli("run", file, "--scheduler", dask.address, status=1).stderr


def test_a_killed_scheduler_gets_a_message_alone(dask):
    dask.workers(1)
    with start("run", experiment_file(games="1e9"), "--scheduler", dask.address) as process:
        while not list(Path("reports").rglob("*.sums")):
            assert process.poll() is None, process.communicate()
            time.sleep(0.05)
        dask.scheduler.kill()
        said = process.communicate()[1]
    assert "Traceback" not in said
    assert said.splitlines()[-1].startswith("Error: the connection to the cluster was lost.")


def test_tls_without_certificates(dask):
    with start("run", experiment_file(), "--scheduler", dask.address.replace("tcp", "tls")) as run:
        [line] = run.communicate()[1].splitlines()
    assert "certificates" in line


def test_a_local_cluster(cli):
    cli("run", experiment_file(), "--out", "threads")
    cli("run", "experiment.yaml", "--out", "dask", "--scheduler", "local", "--threads", 1)
    assert sheet_bytes("dask") == sheet_bytes("threads")


def test_an_unreachable_scheduler_and_a_missing_extra(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert (
            "cannot reach" in cli("run", experiment_file(), "--scheduler", address, status=1).stderr
        )
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "rollsim[dask]" in cli("run", "experiment.yaml", "--scheduler", "local", status=2).stderr
    assert not Path("reports").exists()
