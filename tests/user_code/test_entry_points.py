"""Users' policies in new processes, where the disk cache is in play and a crash would show."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rollsim
from rollsim import america, bears
from tests.running import COMMAND, NO_PICTURES, experiment_file, rows_of

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

POLICY = """
from rollsim.america import cross, skip, write
import helper

def choose(sheet, die, params):
    if sheet.fits(die):
        return write(sheet.fits(die)[0])
    if sheet.blanks(die) and sheet.guards_left and sheet.round >= helper.first_round(sheet.round):
        return write(sheet.blanks(die)[0], guard=True)
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])
"""
SCRIPT = (str(Path(sys.executable).with_name("rollsim")),)


def with_helper(text):
    Path("mine.py").write_text(POLICY)
    Path("helper.py").write_text(text)
    return experiment_file(policies="mine.py")


def guarding_from(round_):
    return with_helper(f"FROM = {round_}\ndef first_round(now):\n    return FROM")


def run(command=COMMAND, **settings):
    arguments = [*command, "run", "experiment.yaml", "--out", "out"]
    return subprocess.run(
        arguments, env=os.environ | settings, capture_output=True, text=True, check=False
    )


def mean():
    return float(rows_of("out")[0]["mean"])


def test_an_edited_helper_counts_from_every_entry_point(cli):
    early = rollsim.run(guarding_from(1), out="out").summary["mean"][0]
    guarding_from(999)
    assert ": the helper 'helper.py'. " in run().stderr
    assert mean() > early + 2
    guarding_from(1)
    assert run(SCRIPT).returncode == 0
    assert mean() == early
    Path("helper.py").unlink()
    assert "guard" in str(json.loads(cli("replay", "out", 1, "--json").stdout)["turns"])


def test_mutual_recursion_stops_the_run_in_every_process():
    with_helper(
        "def first_round(now):\n    return later(now) if now else 0\n"
        "def later(now):\n    return first_round(now + 1) + 1 if now else 0"
    )
    for result in run(), run():
        assert result.returncode == 1
        assert "policy 'mine' (helper.py, line 2): in game 1 it raised Recursion" in result.stderr


def test_unchecked_indices_end_with_their_setting():
    with_helper(
        "import numpy as np\nALL = np.ones(99, np.int64)\n"
        "def first_round(now):\n    return ALL[:2][now]"
    )
    command = sys.executable, "-c", f"{NO_PICTURES}; import rollsim.cli; rollsim.cli.main()"
    assert run(command, NUMBA_BOUNDSCHECK="0").returncode == 0
    assert "IndexError" in run().stderr


@pytest.mark.parametrize("policy", ["greedy", "mine.py"])
def test_a_disabled_compiler_gets_one_line(policy):
    guarding_from(1)
    experiment_file(policies=policy)
    result = run(NUMBA_DISABLE_JIT="1")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].endswith("Unset NUMBA_DISABLE_JIT.")
    assert "Traceback" not in result.stderr


def test_a_policy_stored_by_the_first_release_plays_a_game_that_has_no_record(cli):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1/america", "old")
    played = cli("replay", "old", 2, "--cell", 2, "--json", "--trust")
    assert json.loads(played.stdout)["number"] == 2


def test_the_public_functions_work_in_plain_python():
    moves = america.write(3), america.write(3, guard=True), america.cross(3), america.skip()
    assert len({*moves, america.dupe(3, 4), america.dupe(3, 4, guard_second=True)}) == 6
    dice = (bears.only(7) | bears.only(3) | bears.only(29)) - bears.only(7)
    assert (list(dice), len(dice), dice[-1], 3 in dice, 7 in dice) == ([3, 29], 2, 29, True, False)
    assert not dice & bears.only(0)
    assert bears.Table().color(7) == bears.WHITE
    for function, argument in (america.write, 64), (america.cross, 1.5), (bears.only, 30):
        with pytest.raises((IndexError, TypeError)):
            function(argument)


def test_code_compiled_unchecked_is_never_kept_as_checked():
    with_helper(
        "import numpy as np\nALL = np.ones(98, np.int64)\n"
        "def first_round(now):\n    return ALL[:2][now]"
    )
    twice = (
        f"{NO_PICTURES}; import os, rollsim; rollsim.run('experiment.yaml', out='first');"
        "del os.environ['NUMBA_BOUNDSCHECK']; rollsim.run('experiment.yaml', out='out')"
    )
    assert run((sys.executable, "-c", twice), NUMBA_BOUNDSCHECK="0").returncode == 0
    assert "IndexError" in run().stderr
