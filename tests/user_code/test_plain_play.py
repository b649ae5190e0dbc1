"""A policy makes the same moves compiled and as ordinary Python, wherever it is asked."""

from pathlib import Path

import pytest

import rollsim
from rollsim.plugins.registry import all_templates
from tests.authoring.pig import pig_file

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

AMERICA = """\
from rollsim.america import Die, cross, skip, write

PARAMS = {"step": 3}
MEMORY = {"count": 0, "seen": [0] * 7, "mood": 0.5}


def swap(sheet, first, second, params):
    return sheet.roll(2) == 1


def choose(sheet, die, params, memory):
    memory.count += 1
    memory.seen[die.number] += 1
    memory.mood *= -1
    # One call for each die, in every game and every branch.
    assert memory.count == 49 - sheet.dice_left == memory.seen.sum()
    assert (memory.mood < 0) == (memory.count % 2 == 1)
    fits = sheet.fits(Die(die.color, die.number, die.wild))
    if fits:
        turn = params.step * memory.seen[die.number] + sheet.other_die.number + sheet.roll(5)
        return write(fits[turn % len(fits)])
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[-1])
"""
BEARS = """\
MEMORY = {"rated": 0}


def rate(table, choice, params, memory):
    memory.rated += 1
    return choice.points + 12 * choice.herd_gain + table.roll(3) + memory.rated % 4


def reroll(table, best, params):
    return table.pick(table.pool - best.dice, table.max_reroll)
"""
PIG = """\
PARAMS = {"scratch": 0}
MEMORY = {"seat": -1, "asked": 0}


def choose(decision, params, memory):
    params.scratch += 1
    assert params.scratch == 1
    assert memory.seat in (-1, decision.seat)
    memory.seat = decision.seat
    memory.asked += 1
    limit = memory.asked + decision.dice.roll(9) + decision.position.banks[0] // 20
    return decision.moves[int(decision.position.turn_total > min(limit, decision.rules.target))]
"""
CASES = {
    "america": (AMERICA, {"game": "rolling-america"}, "round == 3", "neighbors"),
    "bears": (
        BEARS,
        {"game": "rolling-bears", "rules": {"variant": "hollandica", "rounds": 1}},
        "turn == 3",
        "size",
    ),
    "pig": (PIG, {"game": "pig.py", "rules": {"target": 40}}, "turn_total >= 9", "hold"),
}


@pytest.mark.parametrize("game", CASES)
def test_the_same_moves_with_memory_and_chance_at_a_mixed_table_and_in_forks(game):
    source, keys, when, fact = CASES[game]
    pig_file()
    Path("mine.py").write_text(source)
    options = {"low": {"least": fact}, "high": {"most": fact}}
    keys = keys | {"questions": [{"ask": "Which?", "when": when, "options": options}]}
    tables = [["mine", "mine"], ["mine", "random"]]
    compiled, plain = (
        rollsim.simulate(
            keys
            | {"policies": [{"policy": "mine.py", "compile": how}, "random"], "tables": tables}
            | {"keep": {"turns": 12}},
            games=12,
            threads=3,
        )
        for how in (True, False)
    )
    assert plain.turns.equals(compiled.turns)
    assert plain.summary.equals(compiled.summary)
    assert plain.questions.equals(compiled.questions)
    assert plain.questions["samples"].min() > 0


@pytest.mark.parametrize("template", ["policy", "bears-policy", "game"])
def test_debug_plays_the_starters_alike_and_replays(cli, template):
    for name, file in all_templates()[template].files.items():
        Path(name).write_bytes(file.read_bytes())
    if template == "game":
        Path("experiment.yaml").write_text("game: pig.py\npolicies: [hold_at]")
    for folder, *flags in ["compiled"], ["plain", "--debug"]:
        cli("run", "experiment.yaml", "--games", 30, "--out", folder, *flags)
    assert Path("plain/summary.csv").read_bytes() == Path("compiled/summary.csv").read_bytes()
    assert '"compile": false' in Path("plain/manifest.json").read_text()
    cell = len(rollsim.load("plain").manifest["cells"])
    told = {cli("replay", each, 9, "--cell", cell).stdout for each in ("plain", "compiled")}
    assert len(told) == 1
