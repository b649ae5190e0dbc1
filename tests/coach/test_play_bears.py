"""Rolling Bears at the prompt."""

import json
import re

import pytest

from rollsim.errors import InputError
from tests.america.sample_games import saved
from tests.coach.asking import history_of
from tests.coach.test_play import play, record
from tests.coach.test_review_bears import simulated

CLUTCH = ["green 3", "white animal", "blue 3", "grey 1", "black 5"]
ROLLED = {
    "game": "rolling-bears",
    "rules": {"variant": "hollandica"},
    "rounds": [[{"roll": CLUTCH}]],
}


@pytest.mark.parametrize("variant", ["wuppertal", "hollandica"])
def test_a_game_typed_in_by_three_people_gives_its_record(here, variant):
    game, lines = simulated(["random"] * 3, variant, rounds=2), []
    for turn in (turn for turns in game["rounds"] for turn in turns):
        lines += [", ".join(turn["reroll"]) or "nothing"] if "reroll" in turn else []
        lines += [", ".join(turn["roll"])] if turn["roll"] else []
        columns = "".join(f" {color} {value}" for color, value in turn.get("columns", {}).items())
        lines.append((", ".join(turn["take"]) or "pass") + (columns and f" columns{columns}"))
    saved(here, {"game": "rolling-bears", "rules": game["rules"]})
    options = "--typed-dice", "--players", "3", "--against", "person"
    printed = play(lines[:15], "game.yaml", *options) + play(lines[15:], "game.yaml")
    assert "Try again" not in printed and printed.count(" is over.") == 3
    assert (record(here)["rounds"], record(here)["scores"]) == (game["rounds"], game["scores"])


def test_a_record_reads_back_wherever_the_game_stands():
    history = history_of(simulated(["random"] * 2, rounds=2))
    for count in range(len(history.steps)):
        again = history_of(history.until(count).record())
        # A record cannot stop before a roll of no dice, so that step may be added.
        assert len(again.steps) - count in (0, 1)
        assert again.record() == history.until(len(again.steps)).record()


def test_bots_take_their_turns_and_an_undo_takes_them_back(cli, here):
    options = "--game", "wuppertal", "--players", "3", "--against", "greedy", "--seed", "3"
    first = play(["hint", "1"], "game.yaml", *options)
    assert re.search(r"Seat 3 \(greedy\) rolls blue.*\nSeat 3 \(greedy\) takes", first)
    assert "estimated cost" in first and "assumed rules" in first
    before = record(here)
    play(["undo"], "game.yaml")
    assert [list(turn) for turn in record(here)["rounds"][0]] == [["roll"]]
    play(["1"], "game.yaml")
    assert record(here) == before
    assert "The game is over." in play(["1", "nothing"] * 100, "game.yaml")
    review = json.loads(cli("review", "game.yaml", "--json").stdout)
    assert [seat["name"] for seat in review["seats"]] == ["you", "greedy", "greedy"]


@pytest.mark.parametrize(
    "line",
    [
        "take green 3, blue 3 (columns: green 5, blue 4)",
        "Green 3, Blue 3 columns green 5 blue 4",
        "{take: [green 3, blue 3], columns: {green: 5, blue: 4}}",
        "1 columns: blue=4, green=5",
    ],
)
def test_a_take_as_people_type_it(line):
    history = history_of(ROLLED)
    entry = history.choice(history.typed_moves(line)).entry
    assert entry == {"take": ["green 3", "blue 3"], "columns": {"green": 5, "blue": 4}}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("green 3, blue 3", "column"),
        ("re-roll green 3", "a take is due"),
        ("green 4, blue 4", "pool"),
        ("gren 3, blue 3", "Did you mean 'green'"),
        ("nothing", "must"),
    ],
)
def test_a_faulty_take_gets_its_cause(line, cause):
    with pytest.raises(InputError, match=cause) as error:
        history_of(ROLLED).typed_moves(line)
    assert "prompt" not in str(error.value)


def test_a_roll_may_be_typed_as_its_faces_alone():
    history = history_of(ROLLED).until(0)
    assert (
        history.then(history.typed_dice("3 hedgehog 3 1 5")).record()["rounds"] == ROLLED["rounds"]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--game", "rolling-bears", "--players", "5"], "from 2 to 4"),
        (["--game", "rolling-bears", "--against", "exprt"], "Did you mean 'expert'"),
        (["--players", "3"], "a sheet of their own"),
    ],
)
def test_a_table_that_cannot_be_set_saves_nothing(cli, here, options, cause):
    assert cause in " ".join(cli("play", *options, status=2).stderr.split())
    assert not list(here.iterdir())


def test_a_variant_on_the_command_line_joins_the_files_rules(cli, here):
    saved(here, {"game": "rolling-bears", "rules": {"rounds": 1}})
    play([], "game.yaml", "--game", "hollandica", "--against", "person")
    assert record(here)["rules"].items() >= {"variant": "hollandica", "rounds": 1}.items()
    refusal = cli("play", "game.yaml", "--game", "wuppertal", status=2).stderr
    assert "not a game of wuppertal" in refusal
