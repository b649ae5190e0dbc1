"""What depends on the version of Python. `make check-newest` runs this file on the newest."""

import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from rollsim.engine.table import UserCode
from rollsim.plugins.user_code.errors import CodeError
from rollsim.plugins.user_code.loading import load
from tests.authoring.throws import throws_file
from tests.running import experiment_file, rows_of, start

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

# Before Python 3.14, only this import keeps an annotation from being evaluated.
CHECKED_ONLY = f"""\
{"from __future__ import annotations" if sys.version_info < (3, 14) else ""}
from typing import TYPE_CHECKING
from numba import njit
if TYPE_CHECKING:
    from nowhere import Seen
"""
# The score is the sum of the first few of 1, 2, 4 and 8.
SCORING = """\
def score(rules: Seen, position: Seen, seat: int) -> int:
    def doubled(number: Seen) -> Seen:
        return 2 * number

    d = (1, 2, 4, 8)
    return doubled(sum(d[:{}])) // 2


def is_high(rules: Seen, position: Seen) -> bool:
    return position.face > 3


def unused(rules, position, seat):
"""
POLICY = """
from dataclasses import dataclass

@dataclass
class Count:
    last: Seen = None
    throws: int = 0

COUNT = Count()

def choose(decision: Seen, params: Seen) -> Seen:
    COUNT.throws += 1
    return int(COUNT.throws < {})
"""
COMPILED = "\n@njit\ndef choose(decision: Seen, params: Seen) -> Seen:\n    return 0\n"


def scoring_game(count, name="throws.py"):
    return throws_file(
        *("from rollsim", f"{CHECKED_ONLY}from rollsim"),
        *("def score(rules, position, seat):\n", SCORING.format(count)),
        *("score=score,", "score=score, facts=[is_high],"),
        name=name,
    )


def means():
    return {float(row["mean"]) for row in rows_of("out")}


def test_a_game_file_and_its_policies_are_run_resumed_edited_and_replayed(cli):
    def moves():
        record = json.loads(cli("replay", "out", 9, "--json").stdout)
        return [turn["move"] for turn in record["turns"][1:]]

    Path("mine.py").write_text(CHECKED_ONLY + POLICY.format(1))
    Path("compiled.py").write_text(CHECKED_ONLY + COMPILED)
    policies = [{"policy": "mine.py", "compile": False}, "compiled.py"]
    run = "run", experiment_file(game=scoring_game(1), policies=policies, games=9), "--out", "out"
    cli(*run)
    assert (means(), moves()) == ({1}, ["move 0"])
    assert "reusing the games" in cli(*run).stderr

    Path("mine.py").write_text(CHECKED_ONLY + POLICY.format(2))
    experiment_file(game=scoring_game(3), policies=policies[:1], games=9)
    cli(*run)
    assert (means(), moves()) == ({7}, ["move 1", "move 0"])


def test_an_installed_game_is_found_by_its_entry_point_and_its_edits_count():
    info = Path("site/throws-1.0.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: throws\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[rollsim.games]\nthrows = throws:GAME\n")
    # The game's own module never changes.
    Path("site/throws").mkdir()
    Path("site/throws/__init__.py").write_text("from .rules import GAME\n")

    def output(*arguments):
        path = os.pathsep.join(["site", *sys.path])
        process = start(*arguments, env=os.environ | {"PYTHONPATH": path})
        printed, errors = process.communicate()
        assert process.returncode == 0, errors
        return printed

    for count, score in (1, 1), (3, 7):
        scoring_game(count, "site/throws/rules.py")
        output("run", experiment_file(game="throws", policies="random", games=9), "--out", "out")
        assert means() == {score}
    assert "Seat 1 (random) 7" in output("replay", "out", 1)
    assert "rollsim list throws" in output("list")


@pytest.mark.parametrize("folder", ["uncompiled", "game-file"])
def test_code_that_release_1_3_0_stored_plays_a_game_that_has_no_record(cli, folder):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1/release-1.3.0" / folder, "old")
    assert json.loads(cli("replay", "old", 2, "--json", "--trust").stdout)["number"] == 2


CLASSES = """\
import enum
from dataclasses import dataclass, field
from typing import NamedTuple
from rollsim.authoring import CHANCE, OVER
import numpy as np

class Mood(enum.Enum):
    CALM = 1

class Pair(NamedTuple):
    low: int
    high: int = 3

@dataclass(frozen=True, slots=True)
class Bot:
    pair: Pair
    seen: list = field(default_factory=list)

BOT, TURNS = Bot(Pair(int(open("low.txt").read()))), np.array([0, OVER])

def choose(decision, params):
    return BOT, Mood.CALM, CHANCE, TURNS
"""
INSTALLED = "from numba import njit\n\n@njit\ndef first(d):\n    return [x for x in d[:2]]\n"
USING = "import portable\nLOW = int(open('low.txt').read())\nf = lambda: portable.first(LOW)\n"


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        (CLASSES, "f79bb29cda8f74ca7964864f22ef1d1335b38323dff93cd6bc823f42550377ea"),
        (CLASSES, "a95501da927c6c4e8ce29d8f3e3a573ab58ff45e766ba8ce6afb3d9667bd7104"),
        (USING, "75d29ed1348c66534d4bc034541502b44f19559107a76bad869a7eb60a95e201"),
    ],
    ids=["classes in release 1.3.0", "classes", "an installed function"],
)
def test_a_hash_that_python_3_11_stored_holds_until_the_data_changes(source, stored, monkeypatch):
    Path("portable.py").write_text(INSTALLED)
    monkeypatch.syspath_prepend(Path.cwd())
    code = UserCode("mine.py", source, stored, is_plain=source == CLASSES)
    Path("low.txt").write_text("1")
    load(code)
    Path("low.txt").write_text("2")
    with pytest.raises(CodeError, match="not what the run began with"):
        load(replace(code, file="again.py"))
