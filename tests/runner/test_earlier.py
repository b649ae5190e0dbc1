"""A run never deletes the results of another: they move to earlier/1, earlier/2 and so on."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path

import pytest
import yaml

import rollsim
from rollsim.errors import PolicyError
from rollsim.runner import stages, tasks
from rollsim.workflows import running
from tests.running import experiment_file, rows_of

pytestmark = pytest.mark.usefixtures("no_pictures")

OUT = Path("reports/experiment")
EARLIER = OUT / "earlier"
FIRST = {"games": 100, "policies": ["greedy"], "records": 3, "keep": {"games": 50}}


class Crash(BaseException):
    """Stands for a kill."""


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "lock")
    names = {path.relative_to(folder): path for path in paths}
    return {name: path.read_bytes() for name, path in names.items() if name.parts[0] != "earlier"}


def earlier():
    return sorted(path.name for path in EARLIER.glob("*"))


def seed_in(folder):
    return rollsim.load(folder).manifest["experiment"]["seed"]


@pytest.fixture
def run(cli):
    def invoke(*options, status=0, **changes):
        return cli("run", experiment_file(**FIRST | changes), *options, status=status).stderr

    return invoke


@pytest.fixture
def stop(run, monkeypatch):
    """Runs until the first games are in a checkpoint."""
    merge = stages._merge_ready

    def stopping(*arguments):
        if merge(*arguments):
            raise KeyboardInterrupt
        return 0

    def invoke(*options, **changes):
        with monkeypatch.context() as patch:
            patch.setattr(stages, "_merge_ready", stopping)
            run(*options, status=130, **changes)

    return invoke


@pytest.mark.parametrize("options", [[], ["--fresh"]])
@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"games": 99},
        {"records": 2, "games": 200},
        {"keep": {"games": 49}},
        {"keep": None},
        {"policies": ["random"]},
        {"rules": {"rounds": 2}},
    ],
    ids=str,
)
def test_another_run_moves_the_results_whole(run, change, options):
    run()
    before = files(OUT)
    assert f"have moved to {EARLIER / '1'}" in run(*options, **change)
    assert files(EARLIER / "1") == before
    assert earlier() == ["1"]


def test_earlier_results_open_and_the_users_files_stay(cli, run):
    run()
    mean, game = rows_of(OUT)[0]["mean"], cli("replay", OUT, 9).stdout
    for name in "notes.txt", "earlier/1/notes.txt":
        (OUT / name).parent.mkdir(parents=True, exist_ok=True)
        (OUT / name).write_text("mine")
    for seed in 1, 0, 1:
        run(seed=seed)
    assert [seed_in(EARLIER / name) for name in "234"] == [0, 1, 0]
    assert len(rollsim.load(EARLIER / "2").games) == 50
    assert f"{float(mean):.2f}" in cli("report", EARLIER / "2").stdout
    assert cli("replay", EARLIER / "2", 9).stdout == game
    assert list(files(EARLIER / "1")) == [Path("notes.txt")]
    assert (OUT / "notes.txt").exists()


def test_repeating_and_extending_move_nothing(run, stop):
    run()
    run()
    run("--fresh")
    stop(games=200)
    run(games=200)
    run(games=200, records=4, keep={"games": "all", "rounds": 2})
    assert earlier() == []
    run(games=1000, precision=100, records=4, keep={"games": "all", "rounds": 2})
    assert earlier() == ["1"]  # that precision needs only 100 games
    assert rows_of(EARLIER / "1")[0]["games"] == "200"
    assert not (OUT / "rollsim-state/leaving").exists()


def test_games_are_reused_from_an_earlier_folder(run, monkeypatch):
    run()
    before = files(OUT)
    run(seed=1)
    monkeypatch.setattr(tasks.Task, "run", lambda *_: pytest.fail("a game was played again"))
    run()
    assert files(OUT) == files(EARLIER / "1") == before


def test_a_stopped_run_is_kept_after_the_finished_one(cli, run, stop):
    run()
    before = files(OUT)
    stop(seed=1)
    stopped = {path.name for path in OUT.glob("*/checkpoints/*")}
    assert earlier() == []
    assert f"unfinished run that was in this folder has moved to {EARLIER / '2'}" in run(
        "--fresh", seed=2
    )
    assert files(EARLIER / "1") == before
    assert {path.name for path in EARLIER.glob("2/*/checkpoints/*")} == stopped
    assert "unfinished" in cli("report", EARLIER / "2").stdout


def test_a_stopped_extension_moves_with_its_results(cli, run, stop):
    run()
    stop(games=100_000)
    before = files(OUT)
    run(seed=1)
    assert (files(EARLIER / "1"), earlier()) == (before, ["1"])
    assert "unfinished" in cli("report", EARLIER / "1").stdout


def test_a_run_that_fails_moves_nothing(run, stop, monkeypatch):
    def fail(*_):
        raise PolicyError("it failed")

    run()
    stop(seed=1)
    before = files(OUT)
    with monkeypatch.context() as patch:
        patch.setattr("rollsim.analyses.records.analysis.table_records", fail)
        run(seed=2, status=1)
    assert files(OUT).items() >= before.items()
    assert earlier() == []
    assert "Resuming" in run(seed=1)
    assert earlier() == ["1"]


def test_a_crash_at_any_rename_loses_nothing_and_doubles_nothing(run, monkeypatch):
    monkeypatch.setattr(running, "render_report", lambda _: {"findings.json": b"{}"})
    small = {"records": 0, "keep": None}
    run(**small)
    before, replace = files(OUT), Path.replace
    shutil.copytree(OUT, "whole")
    for steps in count():
        shutil.rmtree(OUT)
        shutil.copytree("whole", OUT)
        allowed = iter(range(steps))

        def crashing(path, target, allowed=allowed):
            if next(allowed, None) is None:
                raise Crash
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", crashing)
            try:
                run(seed=1, **small)
                break
            except Crash:
                assert 0 in map(seed_in, [OUT, *EARLIER.glob("*")])
        run(seed=1, **small)
        assert (seed_in(OUT), earlier(), files(EARLIER / "1")) == (1, ["1"], before)
    assert steps > 10


def test_a_disk_without_hard_links(run, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    run()
    before = files(OUT)
    run(seed=1)
    assert files(EARLIER / "1") == before


def test_a_link_named_earlier_is_refused_only_where_it_is_needed(run):
    run()
    Path("outside").mkdir()
    EARLIER.symlink_to(Path("outside").absolute())
    run(games=101)
    before = files(OUT)
    assert str(EARLIER) in run(seed=1, status=2)
    assert (files(OUT), files("outside")) == (before, {})


def test_the_results_of_another_release_are_kept(cli, here):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", here, dirs_exist_ok=True)
    before = files("america")
    cli("run", "america.yaml", "--out", "america")
    assert files("america/earlier/1") == before
    assert rollsim.load("america/earlier/1").manifest["rollsim_version"] == "1.0.0"


def test_a_python_function_is_judged_by_its_figures(here):
    def mean_with(choose):
        policies = [{"name": "mine", "policy": choose}]
        given = {"game": "planted.py", "games": 20, "policies": policies}
        return rollsim.run(given).summary["mean"][0]

    shutil.copy(Path(__file__).parents[1] / "tuning/planted.py", here)
    first = mean_with(lambda decision, params: 1)
    mean_with(lambda decision, params: 1)
    assert earlier() == []
    assert mean_with(lambda decision, params: 2) == pytest.approx(first + 1)
    assert rollsim.load(EARLIER / "1").summary["mean"][0] == first


def test_tuned_yaml_still_finds_its_files(cli, run):
    cli("init", "map")
    tune = {"goal": "score", "trials": 2, "vary": {"rules.rounds": [1, 2, 3]}}
    keys = {"rules": {"map": "my_map.yaml"}, "records": 0, "keep": None}
    run(tune=tune, **keys)
    run(tune=tune | {"trials": 3}, **keys)
    before = yaml.safe_load((OUT / "tuned.yaml").read_bytes())
    run(**keys)
    moved = yaml.safe_load((EARLIER / "1/tuned.yaml").read_bytes())
    assert (EARLIER / "1" / moved["rules"].pop("map")).samefile("my_map.yaml")
    del before["rules"]["map"]
    assert (moved, earlier()) == (before, ["1"])
