"""Each test runs new processes on a copy of rollsim, with a cache folder of its own."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import rollsim
from tests.running import NO_COLLECTING, PIPES, Child

HELPER = """
import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from rollsim.compiled.jit import inline
from rollsim.compiled.structs import layout, local

OFFSET = 0
TABLE = np.array([0, 10])
BOX = layout(value=np.int64)

@intrinsic
def identity(_context, number):
    return types.int64(types.int64), lambda _c, builder, _s, given: given[0]

def bonus():
    pass

@overload(bonus)
def _bonus():
    return lambda: 0 * 100

def adding(amount):
    return inline(lambda number: number + amount)

add = adding(0)

@inline
def factor(default=0):
    return 6 + default

@inline
def finish(number):
    box = local(BOX)
    box.value = number + 256
    return add(identity(box.value - 256)) + OFFSET + TABLE[0] + bonus()
"""
KERNEL = """
from rollsim import helper
from rollsim.compiled.jit import kernel
from rollsim.helper import factor

@kernel
def answer(number):
    return helper.finish(factor() * number)
"""
CLOSURES = """
import sys
from rollsim.compiled.jit import kernel

def times(factor):
    return kernel(lambda number: factor * number)

def answer(number):
    return [times(int(factor))(number) for factor in sys.argv[1:]]
"""
COMPILED, LOADED = ("42", True), ("42", False)


@pytest.fixture
def folder(tmp_path):
    package = tmp_path / "rollsim"
    shutil.copytree(Path(rollsim.__file__).parent, package, ignore=shutil.ignore_patterns("games"))
    for name, text in {"__init__": "", "helper": HELPER, "entry": KERNEL, "unused": ""}.items():
        (package / f"{name}.py").write_text(text)
    return tmp_path


def start(folder, cache="cache", arguments=(), **settings):
    places = {"ROLLSIM_CACHE_DIR": str(folder / cache), "TMPDIR": str(folder)}
    return Child(
        [
            sys.executable,
            "-B",
            "-c",
            f"{NO_COLLECTING}; from rollsim.entry import answer; print(answer(7))",
            *arguments,
        ],
        cwd=folder,
        env=os.environ | places | settings | {"PYTHONPATH": str(folder)},
        **PIPES,
    )


def result(process):
    """What the process printed, and whether it said that it was compiling."""
    printed, said = process.communicate()
    assert process.returncode == 0, said
    return printed.strip(), "Compiling" in said


def test_code_is_kept_until_something_that_it_runs_changes(folder):
    helper = folder / "rollsim" / "helper.py"
    assert result(start(folder, PYTHONHASHSEED="1")) == COMPILED
    (folder / "rollsim" / "unused.py").write_text("changed = True")
    entry = folder / "rollsim" / "entry.py"
    entry.write_text(f"# A comment.\nimport rollsim.unused\nUNUSED = 1\n{KERNEL}")
    assert result(start(folder, PYTHONHASHSEED="2")) == LOADED
    for old, new, answer in [
        ("6 + default", "5 + default", 35),
        ("given: given[0]", "given: builder.neg(given[0])", -42),
        ("0 * 100", "1 * 100", 142),
    ]:
        helper.write_text(HELPER.replace(old, new))
        assert result(start(folder)) == (str(answer), True)


def test_a_value_that_no_source_shows_is_never_stale(folder):
    """The helper's text stays the same, and takes each change from the environment."""
    changes = {
        "OFFSET = 1": 43,
        "TABLE = TABLE[::-1].copy()": 52,
        "BOX = layout(value=np.uint8)": 42 - 256,
        "add = adding(2)": 44,
        "factor.py_func.__defaults__ = (1,); factor = inline(factor.py_func)": 49,
        "factor = inline(lambda: 5)": 35,
    }
    (folder / "rollsim" / "helper.py").write_text(f"{HELPER}import os\nexec(os.environ['CHANGE'])")
    assert result(start(folder, CHANGE="")) == COMPILED
    for change, answer in changes.items():
        assert result(start(folder, CHANGE=change)) == (str(answer), True)


def test_closures_that_two_processes_compiled_can_be_used_together(folder):
    (folder / "rollsim" / "entry.py").write_text(CLOSURES)
    assert result(start(folder, arguments=["2"])) == ("[14]", True)
    assert result(start(folder, arguments=["3"])) == ("[21]", True)
    assert result(start(folder, arguments=["2", "3"])) == ("[14, 21]", False)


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
