"""State in ordinary Python lasts for one game and one seat, wherever a newcomer keeps it."""

import json
import random
import subprocess
import threading
from pathlib import Path

import pytest

import rollsim
from rollsim.america import cross, skip, write
from rollsim.errors import InputError, PolicyError
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment
from tests.running import COMMAND, experiment_file, rows_of, sheet_bytes

pytestmark = pytest.mark.usefixtures("here", "no_pictures", "no_second_process")

HEAD = """\
import collections, dataclasses, enum, functools, itertools, random, typing
import numpy as np
import helper
from rollsim.america import cross, skip, write

def move(sheet, die, pick=0):
    if fits := sheet.fits(die):
        return write(fits[pick % len(fits)])
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])
"""
HELPER = "n = 0\ndef bump():\n    global n\n    n += 1\n"
COUNTING = """
def choose(sheet, die, params):
    assert count() == 49 - sheet.dice_left
    return move(sheet, die)
"""
COUNTERS = {
    "global": "n = 0\ndef count():\n    global n\n    n += 1\n    return n",
    "helper": "def count():\n    helper.bump()\n    return helper.n",
    "late import": "def count():\n    import late\n    late.bump()\n    return late.n",
    "default": "def count(seen=[]):\n    seen.append(0)\n    return len(seen)",
    "attribute": "def count():\n    count.n += 1\n    return count.n\ncount.n = 0",
    "array": "A = np.zeros(2, int)\ndef count():\n    A[1] += 1\n    return A[1]",
    "nested": "T = (1, {'a': collections.Counter()})\n"
    "def count():\n    T[1]['a'][3] += 1\n    return T[1]['a'][3]",
    "closure": "def make():\n    n = 0\n    def count():\n        nonlocal n\n        n += 1\n"
    "        return n\n    return count\ncount = make()",
    "cache": "@functools.cache\ndef box():\n    return []\n"
    "def count():\n    BOX.append(0)\n    box()[:] = [len(BOX)]\n    return box()[0]\nBOX = []",
    "class": """
class Kind(enum.Enum):
    ONE = 1
class Pair(typing.NamedTuple):
    step: int
class Base:
    __slots__ = ("own",)
    total = 0
    @classmethod
    def bump(cls):
        Base.total += Pair(Kind.ONE.value).step
@dataclasses.dataclass
class Counter(Base):
    seen: list = dataclasses.field(default_factory=list)
    @property
    def size(self):
        return len(self.seen)
    def count(self):
        super().bump()
        self.seen.append(Counter())
        self.own += 1
        assert self.size == self.own and isinstance(self, Counter)
        return self.total
it = Counter()
it.own = 0
count = it.count""",
}
BOT = "@dataclasses.dataclass\nclass B:\n    f: int\n    def get(self): return int(self.f())\n"
QUESTION = {
    "ask": "Where?",
    "when": "round == 4",
    "options": {"edge": {"least": "neighbors"}, "middle": {"most": "neighbors"}},
}


def plain_file(source, **keys):
    Path("helper.py").write_text(HELPER)
    Path("late.py").write_text(HELPER)
    Path("mine.py").write_text(HEAD + source)
    entry = {"policy": "mine.py", "compile": False}
    return experiment_file(**{"policies": [entry], "games": 6} | keys)


@pytest.mark.parametrize("place", COUNTERS)
def test_a_counter_counts_one_game_and_each_branch_goes_on_from_its_fork(place):
    results = rollsim.simulate(plain_file(COUNTERS[place] + COUNTING, questions=[QUESTION]))
    assert results.questions["samples"].max() == 6 * 6


@pytest.mark.parametrize(
    "pick",
    ["random.randrange(9)", "np.random.randint(9)", "OWN.randrange(9)", "RNG.integers(9)",
     "np.random.default_rng().integers(9)"],
)  # fmt: skip
def test_pythons_own_chance_follows_the_seed_and_the_game_alone(pick):
    source = f"""
OWN, RNG = random.Random(), np.random.default_rng(5)
def choose(sheet, die, params):
    return move(sheet, die, {pick})
"""
    table = load_experiment(plain_file(source)).cells[0].table
    before = random.getstate()
    whole = play(table, 1, 0, 12).scores[0].tolist()
    assert whole == [play(table, 1, n, n + 1).scores[0, 0] for n in reversed(range(12))][::-1]
    assert random.getstate() == before
    assert len(set(whole)) > 1


@pytest.mark.parametrize(
    ("top", "pick"),
    [
        ("import numpy.random as npr", "npr.randint(9)"),
        ("from numpy.random import default_rng as fresh", "fresh().integers(9)"),
        ("def draw():\n    from numpy.random import randint\n    return randint(9)", "draw()"),
        ("import pandas\nNINE = pandas.Series(range(9))", "NINE.sample().item()"),
    ],
)
def test_chance_follows_the_seed_under_any_name(top, pick):
    source = f"{top}\ndef choose(sheet, die, params):\n    return move(sheet, die, {pick})"
    table = load_experiment(plain_file(source)).cells[0].table
    assert play(table, 1, 0, 8).scores.tolist() == play(table, 1, 0, 8).scores.tolist()


def test_a_policy_that_draws_nothing_is_not_slowed_by_seeding(monkeypatch):
    table = load_experiment(plain_file(COUNTERS["class"] + COUNTING)).cells[0].table
    seeds = []
    monkeypatch.setattr("numpy.random.seed", seeds.append)
    play(table, 1, 0, 2)
    assert not seeds


def test_a_generator_of_its_own_does_not_repeat_itself_in_each_game(capsys):
    source = "R = random.Random(1)\ndef choose(sheet, die, params):\n"
    source += "    if sheet.dice_left == 48: print(R.random())\n    return move(sheet, die)"
    play(load_experiment(plain_file(source)).cells[0].table, 1, 0, 5)
    assert len(set(capsys.readouterr().out.split())) == 5


def first_fit(sheet, die, params):
    if sheet.fits(die):
        return write(sheet.fits(die)[getattr(params, "index", 0)])
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])


class Careful:
    def __init__(self):
        self.sheets, self.lock = [], threading.Lock()

    def swap(self, sheet, first, second, params):
        return False

    def choose(self, sheet, die, params):
        assert threading.current_thread() is threading.main_thread()
        self.sheets.append(sheet)
        assert [each.dice_left for each in self.sheets] == [*range(48, sheet.dice_left - 1, -1)]
        return first_fit(sheet, die, params)


def test_functions_and_objects_play_and_their_folder_opens(cli):
    bot, last = Careful(), {"name": "last", "policy": first_fit, "params": {"index": -1}}
    experiment = {"game": "rolling-america", "policies": [first_fit, {"policy": bot}, last]}
    summary = rollsim.run(experiment | {"records": 1}, games=20, out="out", threads=4).summary
    assert list(summary["policy"]) == ["first_fit", "Careful", "last"]
    assert summary["mean"][0] == summary["mean"][1] != summary["mean"][2]
    assert bot.sheets == []
    assert rollsim.load("out").summary.equals(summary)
    cli("report", "out")
    assert "Game 1 of cell 2" in cli("replay", "out", 1, "--cell", 2).stdout
    assert "given as a Python function or object" in cli("replay", "out", 2, status=2).stderr
    with pytest.raises(InputError, match="cannot be sent to a cluster"):
        rollsim.run(experiment, out="far", scheduler="local")
    assert not Path("far").exists()


def test_a_function_is_never_served_from_a_checkpoint():
    def mean(index):
        def mine(sheet, die, params):
            return write(sheet.fits(die)[index]) if sheet.fits(die) else first_fit(sheet, die, 0)

        experiment = {"game": "rolling-america", "policies": [mine], "games": 20}
        return rollsim.run(experiment, out="out").summary["mean"][0]

    assert mean(0) != mean(-1)


@pytest.mark.parametrize(
    ("top", "pick", "is_reused"),
    [
        ("class B:\n    at = {int(open('at.txt').read())}\n", "min(B.at)", True),
        ("import json\nclass B: pass\nb = B()\nb.at = json.load(open('at.txt'))\n", "b.at", True),
        (BOT + "import pathlib\nget = B(pathlib.Path('at.txt').read_text).get\n", "get()", False),
        (BOT + "at = open('at.txt').read()\nget = B(at.strip).get\n", "get()", True),
        (BOT + "get = B(lambda at=open('at.txt').read(): at).get\n", "get()", True),
        ("", "int(open('at.txt').read())", False),
        ("from pathlib import Path\nAT = Path('at.txt')\n", "int(AT.read_text())", False),
        ("from numpy import loadtxt as get\n", "int(get('at.txt'))", False),
    ],
)
def test_games_are_reused_only_if_all_that_it_reads_is_known(cli, top, pick, is_reused):
    source = f"{top}def choose(sheet, die, params):\n    return move(sheet, die, {pick})"
    file = plain_file(source)
    Path("at.txt").write_text("0")
    cli("run", file, "--out", "out")
    first = rows_of("out")
    assert ("reusing the games" in cli("run", file, "--out", "out").stderr) == is_reused
    Path("at.txt").write_text("-1")
    cli("run", file, "--out", "out")
    assert rows_of("out") != first


def test_a_policy_that_asks_a_person_asks_again_in_the_next_run(cli, monkeypatch):
    file = plain_file("def choose(sheet, die, params):\n    return move(sheet, die, int(input()))")
    rows = []
    for answer in "0", "-1":
        monkeypatch.setattr("builtins.input", lambda answer=answer: answer)
        cli("run", file, "--out", "out")
        rows.append(rows_of("out"))
    assert rows[0] != rows[1]


def test_extending_and_a_cluster_give_the_same_bytes(cli):
    source = "\ndef choose(sheet, die, params):\n"
    source += "    return move(sheet, die, count() + random.randrange(3))"
    file = plain_file(COUNTERS["global"] + source, games=40)
    cli("run", file, "--out", "grown", "--games", 7)
    cli("run", file, "--out", "grown")
    cli("run", file, "--out", "far", "--scheduler", "local", "--threads", 1)
    assert sheet_bytes("grown") == sheet_bytes("far")
    cli("run", file, "--debug", "--scheduler", "local", status=2)


def test_draws_from_random_elsewhere_in_the_process_change_nothing(cli):
    for draws in 0, 5:
        source = "import sys\nfrom random import randrange\ndef choose(sheet, die, params):\n"
        source += f"    sys.modules['random'].randbytes({40 * draws})\n"  # as another thread might
        source += "    return move(sheet, die, random.randrange(3) + randrange(3))"
        cli("run", plain_file(source, games=20), "--out", f"out{draws}")
    assert sheet_bytes("out0") == sheet_bytes("out5")


def test_a_breakpoint_has_the_terminal():
    source = "def choose(sheet, die, params):\n    breakpoint()\n    return move(sheet, die)"
    typed = "p 100 * sheet.dice_left\nlist\ncontinue\np 100 * sheet.dice_left\nquit\n"
    command = [*COMMAND, "run", plain_file(source)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=False)
    assert done.returncode == 130
    for shown in "4800", "4700", "mine.py(", "def choose", "Interrupted.":
        assert shown in done.stderr


def test_ctrl_c_says_where_the_policy_was(cli):
    file = plain_file("def choose(sheet, die, params):\n    raise KeyboardInterrupt")
    assert "mine.py, line 11." in cli("run", file, status=130).stderr


def test_a_generator_is_refused_as_it_cannot_be_copied():
    with pytest.raises(PolicyError, match="keeps a generator"):
        rollsim.simulate(
            plain_file("G = (n for n in range(99))\ncount = lambda: next(G)" + COUNTING)
        )


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"policy": "greedy", "compile": False}, "always compiled"),
        ({"policy": first_fit, "compile": True}, "put it in a .py file"),
        ({"policy": "mine.py", "compile": "maybe"}, "true or false"),
        ({"policy": Careful}, r"as in Careful\(\)"),
        ({"policy": json.JSONDecoder()}, "is not a policy"),
    ],
)
def test_bad_entries(entry, words):
    with pytest.raises(InputError, match=words):
        rollsim.simulate({"game": "rolling-america", "policies": [entry]})
