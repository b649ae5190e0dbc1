import json
import os
from pathlib import Path

import pytest

from rollsim.errors import InputError, RollsimError
from rollsim.system import publishing
from rollsim.system.publishing import PAGE_NAMES, Publisher

OLD = {"findings.json": b"1", "report.md": b"2", "plots/old.png": b"3", "report.html": b"4"}
NEW = {"findings.json": b"5", "report.md": b"6", "plots/new.png": b"7", "report.html": b"8"}


class Crash(BaseException):
    """Stands for a kill: the publisher does nothing to recover from it."""


@pytest.fixture
def folder(tmp_path):
    folder = Publisher(tmp_path / "out", PAGE_NAMES, "state/", "state/files.json")
    publish(folder, OLD)
    return folder


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(publishing.time, "sleep", waits.append)
    return waits


def publish(folder, files):
    with folder.locked():
        folder.publish(files)


def on_disk(folder):
    files = {path.relative_to(folder.path).as_posix(): path for path in folder.path.rglob("*.*")}
    return {name: path.read_bytes() for name, path in files.items() if name != "state/files.json"}


def before_replacing(monkeypatch, action):
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda path, to: action(to) or replace(path, to))


def test_the_new_set_takes_the_place_of_the_old(folder):
    (folder.path / "plots/mine.png").write_bytes(b"mine")
    publish(folder, NEW)
    assert on_disk(folder) == NEW | {"plots/mine.png": b"mine"}
    assert {path.name for path in (folder.path / "state").iterdir()} <= {"files.json", "lock"}


@pytest.mark.parametrize("steps", range(11))
def test_after_a_crash_readers_see_one_set_and_the_next_writer_completes_it(
    folder, monkeypatch, steps
):
    allowed = iter(range(steps))

    def crash(_target):
        if next(allowed, None) is None:
            raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        before_replacing(patch, crash)
        publish(folder, NEW)
    # Four files, their list and the journal are written before anything moves in.
    expected, left = OLD if steps < 6 else NEW, on_disk(folder)
    assert {name: folder.find(name).read_bytes() for name in expected} == expected
    assert on_disk(folder) == left
    with folder.locked():
        assert on_disk(folder) == expected


@pytest.mark.parametrize("name", [*NEW, "state/files.json"])
def test_a_file_that_cannot_be_replaced_is_named_and_the_old_set_stays(
    folder, monkeypatch, waits, name
):
    def refuse(target):
        if target == folder.path / name:
            raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch, pytest.raises(RollsimError) as caught:
        before_replacing(patch, refuse)
        publish(folder, NEW)
    assert str(caught.value).startswith(f"{folder.path / name}: this file cannot be replaced")
    assert 1 < sum(waits) < 3
    assert on_disk(folder) == OLD
    publish(folder, NEW)
    assert on_disk(folder) == NEW


@pytest.mark.parametrize("error", [PermissionError, KeyboardInterrupt])
def test_a_brief_refusal_is_outwaited_and_ctrl_c_leaves_the_old_set(
    folder, monkeypatch, waits, error
):
    errors = [error]

    def refuse_once(target):
        if target == folder.path / "report.md" and errors:
            raise errors.pop()

    before_replacing(monkeypatch, refuse_once)
    try:
        publish(folder, NEW)
    except KeyboardInterrupt:
        assert on_disk(folder) == OLD
    else:
        assert (on_disk(folder), len(waits)) == (NEW, 1)


def test_an_edited_file_is_not_lost(folder, capsys):
    for name in "report.md", "plots/old.png":
        (folder.path / name).write_bytes(b"my notes")
    publish(folder, NEW)
    assert on_disk(folder) == NEW | dict.fromkeys(
        ["report-edited.md", "plots/old.png"], b"my notes"
    )
    said = capsys.readouterr().err
    assert "report-edited.md" in said
    assert "old.png was edited, so it stays" in said


def test_hard_links_keep_their_content(folder, tmp_path):
    (folder.path / "state/lock").write_bytes(b"2")
    for name in "report.md", "state/lock":
        os.link(folder.path / name, tmp_path / Path(name).name)
    publish(folder, NEW)
    assert on_disk(folder) == NEW
    assert (tmp_path / "report.md").read_bytes() == (tmp_path / "lock").read_bytes() == b"2"


def test_a_crafted_journal_cannot_replace_a_users_file(folder):
    folder.write("state/staging/plots/mine.png", b"crafted")
    folder.write("plots/mine.png", b"mine")
    folder.write("state/journal.json", json.dumps({"format_version": 1}).encode())
    with pytest.raises(InputError, match=r"mine\.png: rollsim has no note"):
        publish(folder, NEW)
    assert (folder.path / "plots/mine.png").read_bytes() == b"mine"
