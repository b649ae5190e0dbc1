"""Nothing outside an output folder, and nothing of the user's inside it, ever changes."""

import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import rollsim
from rollsim.cli import commands
from tests.running import experiment_file, sheet_bytes

OUT = Path("reports/experiment")
STATE = OUT / "rollsim-state"
OUTSIDE = Path("outside")
CHECKPOINT = f"{'a' * 32}-7.sums"
BAIT = ("a.txt", "report.md", "summary.csv", "mine.png", "plots/a.png", CHECKPOINT, "b" * 64)
FOLDERS = (
    *("notes", "plots", "unfinished", "unfinished/plots", "rollsim-state"),
    *(f"rollsim-state/{name}" for name in ("staging", "staging/plots", "staging/notes")),
    *(f"rollsim-state/{name}" for name in ("replaced", "checkpoints", "models")),
)
FILES = (
    *("report.html", "summary.csv", "records.jsonl", "manifest.json"),
    *(f"rollsim-state/{name}" for name in ("lock", "journal.json", "files.json", "started.json")),
    "rollsim-state/staging/report.md",
)
STRAYS = (
    *("records.jsonl", "plots/mine.png", "unfinished/report.md"),
    *(f"{folder}/a.txt" for folder in (".", *FOLDERS)),
)


@pytest.fixture(autouse=True)
def _finished(cli, no_pictures):
    cli("run", experiment_file(games=50, policies=["greedy"]))
    for name in BAIT:
        put(OUTSIDE / name, f"outside {name}")


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.symlink_to(target.absolute())


def state_of(path):
    return path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()


def tree(folder):
    return {path: state_of(path) for path in folder.rglob("*")}


def journal(stale=()):
    put(STATE / "journal.json", json.dumps({"format_version": 1, "stale": list(stale)}))


def ends_cleanly(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code == 0 or "Error: " in result.stderr


def litter(chance):
    """Put strays and links in the folder, and give them."""
    mine = [OUT / name for name in chance.sample(STRAYS, 4)]
    for path in mine:
        put(path, f"my {path}")
    if chance.random() < 0.6:
        put(STATE / "staging" / chance.choice(["notes/b.txt", "plots/a.png"]), "planted")
        journal([*STRAYS, "../../outside/a.txt", str(OUTSIDE.absolute() / "a.txt"), "plots/a.png"])
    for name in sorted(chance.sample(FOLDERS + FILES, chance.randint(0, 2)), reverse=True):
        target = OUTSIDE if name in FOLDERS else OUTSIDE / chance.choice(["a.txt", "missing"])
        link(OUT / name, target)
        mine.append(OUT / name)
    os.link(OUT / "findings.json", OUTSIDE / "hard-link")
    return [path for path in mine if os.path.lexists(path)]


@pytest.mark.parametrize("seed", range(40))
def test_links_and_stray_files_never_change(seed):
    chance = random.Random(seed)
    mine = {path: state_of(path) for path in litter(chance)}
    outside, inside = tree(OUTSIDE), tree(OUT)
    with suppress(rollsim.InputError):
        rollsim.load(OUT)
    assert ends_cleanly("replay", OUT, 1)
    assert tree(OUT) == inside
    file = experiment_file(games=60, policies=["random"], records=chance.choice([0, 2]))
    for command in chance.sample([["report", OUT], ["run", file], ["run", file, "--fresh"]], 3):
        assert ends_cleanly(*command)
        assert tree(OUTSIDE) == outside
        assert {path: state_of(path) for path in mine} == mine


def test_a_staged_file_is_not_moved_through_a_link(cli):
    link(OUT / "notes", OUTSIDE)
    put(STATE / "staging/notes/a.txt", "planted")
    journal()
    before = tree(Path())
    rollsim.load(OUT)
    cli("replay", OUT, 1)
    assert tree(Path()) == before
    cli("report", OUT)
    assert (OUTSIDE / "a.txt").read_text() == "outside a.txt"


@pytest.mark.parametrize(("name", "status"), [("staging", 2), ("checkpoints", 2), ("models", 0)])
def test_a_linked_working_folder_keeps_its_files(cli, name, status):
    link(STATE / name, OUTSIDE)
    journal()
    before = tree(OUTSIDE)
    message = cli("run", "experiment.yaml", "--fresh", status=status).stderr
    assert (str(STATE / name) in message) == bool(status)
    assert ends_cleanly("report", OUT)
    assert tree(OUTSIDE) == before


def test_the_users_own_records_are_refused_by_name(cli):
    put(OUT / "records.jsonl", "mine")
    assert str(OUT / "records.jsonl") in cli("run", experiment_file(records=2), status=2).stderr
    assert (OUT / "records.jsonl").read_text() == "mine"


def test_a_summary_that_is_open_elsewhere_leaves_no_mix(cli, monkeypatch):
    replace = Path.replace

    def refuse(path, target):
        if target == OUT / "summary.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr("time.sleep", lambda _: None)
    before = sheet_bytes(OUT), (OUT / "report.html").read_bytes()
    message = cli("run", experiment_file(games=60), status=1).stderr
    assert f"Error: {OUT / 'summary.csv'}: " in message
    assert (sheet_bytes(OUT), (OUT / "report.html").read_bytes()) == before
