"""Users' code that is unusual, but neither wrong figures nor a crash may come of it."""

import json
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import rollsim
from rollsim.plugins.authored import game as authored
from rollsim.plugins.registry import game_of
from rollsim.system.threads import in_threads
from rollsim.workflows.loading import load_experiment
from tests.authoring.pig import line_of, pig_experiment, pig_file
from tests.running import experiment_file

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

WORDS = 'return "roll" if move == ROLL else "hold"'


def test_defaults_that_come_from_a_data_file_are_read_anew():
    Path("mine.py").write_text("import json\nPARAMS = json.load(open('tuned.json'))\n")
    for tuned in {"points": 20}, {"points": 25.5, "more": True}:
        Path("tuned.json").write_text(json.dumps(tuned))
        [cell] = load_experiment(experiment_file(policies="mine.py")).cells
        assert cell.table.seats[0].params == tuned


def test_a_games_policy_is_the_function_given_whatever_else_has_its_name():
    Path("helper.py").write_text("def hold_at(decision, params):\n    return 0\n")
    pig_file("policy(hold_at,", "policy(helper.hold_at,", "from roll", "import helper\nfrom roll")
    rollsim.run(pig_experiment(policies="hold_at", records=1, rules={"target": 30}), out="out")
    turns = json.loads(Path("out/records.jsonl").read_text())["turns"]
    assert {turn["move"] for turn in turns[1:]} == {"roll"}


def test_a_field_may_be_infinite(cli):
    pig_file('"won": False', '"won": False, "least": float("inf")')
    cli("run", pig_experiment(records=1), "--out", "out")
    assert "least Infinity" in cli("replay", "out", 1).stdout


def test_a_game_cannot_end_the_process(cli):
    pig_file(WORDS, "raise SystemExit(0)")
    message = cli("run", pig_experiment(), status=1).stderr
    assert f"pig.py, line {line_of('SystemExit')}: in game 1" in message
    assert "raised SystemExit" in message


def test_a_fault_in_the_words_for_an_illegal_move_names_its_line(cli):
    pig_file(WORDS, 'return ["roll"][move]')
    Path("mine.py").write_text("def choose(decision, params):\n    return 7\n")
    message = cli("run", pig_experiment(policies="mine.py"), status=1).stderr
    assert f"pig.py, line {line_of('[move]')}: in game 1" in message
    assert "raised IndexError" in message


@pytest.mark.parametrize("text", ["-" * 100_000 + "1", "1" + " + 1" * 100_000], ids=len)
def test_text_too_deep_for_python_is_the_files_fault(cli, text):
    Path("mine.py").write_text(text)
    assert "(mine.py)" in cli("run", experiment_file(policies="mine.py"), status=1).stderr


def test_a_workers_threads_build_a_game_once(monkeypatch):
    pig_file()
    table = load_experiment(pig_experiment()).cells[0].table
    make, both = authored.make_mechanics, threading.Barrier(2)

    def wait_for_another(*arguments):
        with pytest.raises(threading.BrokenBarrierError):
            both.wait(0.3)
        return make(*arguments)

    monkeypatch.setattr(authored, "make_mechanics", wait_for_another)
    first, second = in_threads(game_of, [replace(table, game="new to this process")] * 2, 2)
    assert first is second
