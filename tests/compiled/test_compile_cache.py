"""Each test runs new processes on a copy of rollsim, with a cache folder of its own."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import rollsim
from tests.running import PIPES, Child

HELPER = """
from rollsim.compiled.jit import inline

@inline
def factor():
    return 6
"""
KERNEL = """
from rollsim.compiled.jit import kernel
from rollsim.helper import factor

@kernel
def answer(number):
    return factor() * number
"""
COMPILED, LOADED = ("42", True), ("42", False)


@pytest.fixture
def folder(tmp_path):
    package = tmp_path / "rollsim"
    shutil.copytree(Path(rollsim.__file__).parent, package, ignore=shutil.ignore_patterns("games"))
    for name, text in {"__init__": "", "helper": HELPER, "entry": KERNEL, "unused": ""}.items():
        (package / f"{name}.py").write_text(text)
    return tmp_path


def start(folder, cache="cache", **settings):
    places = {"ROLLSIM_CACHE_DIR": str(folder / cache), "TMPDIR": str(folder)}
    return Child(
        [sys.executable, "-B", "-c", "from rollsim.entry import answer; print(answer(7))"],
        cwd=folder,
        env=os.environ | places | settings | {"PYTHONPATH": str(folder)},
        **PIPES,
    )


def result(process):
    """What the process printed, and whether it said that it was compiling."""
    printed, said = process.communicate()
    assert process.returncode == 0, said
    return printed.strip(), "Compiling" in said


def test_code_is_kept_until_a_source_that_it_uses_changes(folder):
    assert result(start(folder)) == COMPILED
    (folder / "rollsim" / "unused.py").write_text("changed = True")
    assert result(start(folder)) == LOADED
    (folder / "rollsim" / "helper.py").write_text(HELPER.replace("6", "5"))
    assert result(start(folder)) == ("35", True)


def test_code_is_kept_apart_for_each_of_numbas_settings_that_can_change_it(folder):
    assert result(start(folder)) == COMPILED
    assert result(start(folder, NUMBA_OPT="0")) == COMPILED
    assert result(start(folder, NUMBA_NUM_THREADS="1")) == LOADED


def test_a_damaged_file_is_compiled_again(folder):
    result(start(folder))
    (path,) = (folder / "cache" / "compiled").iterdir()
    whole = path.read_bytes()
    for damaged in whole[:-100], whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]:
        path.write_bytes(damaged)
        assert result(start(folder)) == COMPILED
    assert result(start(folder)) == LOADED


def test_two_first_runs_at_once_leave_one_sound_file(folder):
    both = [start(folder), start(folder)]
    assert [result(process)[0] for process in both] == ["42", "42"]
    assert len(list((folder / "cache" / "compiled").iterdir())) == 1
    assert result(start(folder)) == LOADED


def test_a_cache_folder_that_cannot_be_made_is_replaced(folder):
    (folder / "file").touch()
    assert [result(start(folder, "file/cache")) for _ in range(2)] == [COMPILED, LOADED]


def test_only_its_own_old_files_are_removed(folder):
    (compiled := folder / "cache/compiled").mkdir(parents=True)
    files = compiled / f"policy-{'0' * 24}.bin", compiled / "firmware.bin"
    for path in files:
        path.touch()
        os.utime(path, (0, 0))
    result(start(folder))
    assert [path.exists() for path in files] == [False, True]
