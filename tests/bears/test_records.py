"""Records and positions as the simulator writes them and as people type them."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.errors import InputError
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.notation import narration
from rollsim.games.bears.notation.records import read_position, read_record
from rollsim.inputs.documents import from_python, parse_document, read_document
from rollsim.inputs.files import Sources
from rollsim.simulation.match import play, records_of_game
from tests.bears.setups import any_options, table_of

CLEAN = """\
game: rolling-bears
rules: {variant: hollandica}
players: 2
rounds:
  - - roll: [green 3, white animal, blue 3, grey 1, black 5]
      take: [green 3, blue 3]
      columns: {green: 5, blue: 4}
    - roll: [green 1, white 2, blue 5, grey 4, black 2]
      take: [white 2, white animal]
      columns: {white: 4}
    - roll: [green 2, white 5, blue 4, grey 2, black animal]
"""


def position_in(text):
    return read_position(parse_document(text, "game.yaml", Sources(Path())))


def simulated(variant="wuppertal"):
    return records_of_game(table_of(variant, ["greedy"] * 2), 1, 0)[0]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(any_options(), st.integers(2, 4))
def test_a_written_record_reads_back(options, players):
    table = table_of(seats=["random"] * players, **options)
    record = records_of_game(table, 2, 5)[0] | {"cell": 1, "number": 6, "policies": ["random"]}
    state = read_record(parse_document(json.dumps(record), "line", Sources(Path()))).state
    assert state.game_is_over
    assert state.rules == table.rules
    assert state.totals == play(table, 2, 5, 6).scores[:, 0].tolist()


def test_a_position_shows_its_pool_and_boards():
    lines = narration.state_lines(position_in(CLEAN))
    assert lines[0] == "Hollandica, round 1 of 2, turn 3: seat 1 to take a set"
    assert "  black  2 5 bear" in lines
    assert "  1 green at 5, 1 blue at 4; animals: none" in lines
    assert lines[-1].endswith("4 for numbers + 0 color bonus + 10 for animals = 14")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("grey 1", "GRAY   1"),
        ("grey 1", "grey1"),
        ("grey 1", "1 grey"),
        ("white animal", "white hedgehog"),
        ("white animal", "Hedgehog"),
        ("white animal", "white clear"),
        ("[green 3, blue 3]", "blue 3, green 3"),
        ("[green 3, blue 3]", "green 3, blue 3,"),
        ("[green 3, blue 3]", "'[green 3, blue 3]'"),
        ("players: 2", "players:\nseats:\nscores:"),
        ("players: 2", "scores: []"),
        ("black animal]\n", "black animal]\n      reroll: [none]\n      take:\n      columns:\n"),
        ("black animal]\n", "black animal]\n    -\n  -\n"),
        ("rolling-bears", "Rolling Bears"),
        ("players: 2\n", ""),
        ("  - - roll", "    - roll"),
        ("{white: 4}", "{White: '4'}"),
        ("black animal]\n", "black animal]\n      take:\n"),
    ],
)
def test_everyday_spellings_give_the_same_position(old, new):
    assert old in CLEAN
    changed = position_in(CLEAN.replace(old, new))
    assert narration.state_lines(changed) == narration.state_lines(position_in(CLEAN))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("grey 1", "gery 1", r"line 5: round 1, turn 1: 'gery 1' .* Did you mean 'grey'"),
        ("grey 1", "grey 6", "'6' is no face"),
        ("grey 1", "grey bear", "The grey animal is the wolf"),
        ("grey 1, ", "", "turn 1: this opening turn rolls .*1 grey.*, but the roll has"),
        ("[green 3, blue 3]", "[green 3, blue 4]", "line 6: .* the pool lacks blue 4"),
        ("[green 3, blue 3]", "[green 3, grey 1]", "turn 1: .* is not a set"),
        ("[green 3, blue 3]", "[green 3, white animal]", "run of its own color"),
        ("[green 3, blue 3]", "[green 3]", r"too small.*\(min_set\)"),
        ("[green 3, blue 3]\n      columns: {green: 5, blue: 4}", "[]", r"\(must_take\)"),
        ("      take: [green 3, blue 3]\n", "", "turn 1: 'take' is missing"),
        ("green: 5, blue: 4", "green: 5", "must give a value for blue"),
        ("green: 5, blue: 4", "green: 5, blue: 5", "line 7: .* no column worth 5 is left"),
        ("{white: 4}", "{white: 4, grey: 1}", "turn 2: grey gets no column"),
        ("    - roll: [green 2", "    - reroll: [grey 1]\n      roll: [green 2", "the opening"),
        ("    - roll: [green 2, white 5, blue 4, grey 2, black animal]\n", "", "fixed roll"),
        ("    - roll: [green 2", "  - - roll: [green 2", "2 turns, within its opening"),
        ("[green 3, blue 3]", "[green 3 blue 3]", "commas between dice"),
        ("[green 3, blue 3]\n      columns: {green: 5, blue: 4}", "", r"\(must_take\)"),
        ("{green: 5, blue: 4}", "green 5, blue 4", "line 7: .* with colons"),
        ("{white: 4}", "{white: 6}", "no column worth 6 exists"),
        ("rules: {variant: hollandica}", "variant: hollandica", "line 2: .* under 'rules'"),
        ("players: 2", "players: [Ann, Bo]", "names go under 'seats'"),
        ("players: 2", "players: 2\nseats: [Ann, Bo, Cy]", "3 names, but 'players' is 2"),
        (CLEAN[CLEAN.index("rounds:") :], "games: 9\npolicies: [greedy]", "is an experiment"),
        ("{variant: hollandica}", "{}", "needs the rule option 'variant'"),
        ("{variant: hollandica}", "{variant: hollandica, guards: 1}", "'guards'"),
        ("players: 2", "players: 5", "from 2 to 4"),
        ("take: [green 3, blue 3]", "take: []", "line 7: .* no column is chosen"),
        ("[green 3, blue 3]", "[{green: 3}]", "a color and a face, like"),
        (CLEAN[CLEAN.index("rounds:") :], "rounds: 2", "number of rounds goes under 'rules'"),
        (CLEAN[CLEAN.index("rounds:") :], "", "Add a turn with only its 'roll'"),
        ("players: 2", "format_version: 2\nnews: 1", "Upgrade rollsim"),
        ("players: 2", "scores: [1, 2]", r"the finished rounds give \[0, 0\]"),
    ],
)
def test_mistakes_are_named(old, new, message):
    assert old in CLEAN
    with pytest.raises(InputError, match=message):
        position_in(CLEAN.replace(old, new))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: r["rules"].update(max_reroll=1), r"round 1, turn 6: .* \(max_reroll\)"),
        (lambda r: r["rules"].update(rounds=1), "round 2: the game has only 1 round"),
        (lambda r: r["rounds"][0][0].update(columns={"green": 5}), "Wuppertal has no columns"),
        (lambda r: r["rounds"][0][5]["roll"].pop(), "turn 6: the re-roll picks up"),
        (lambda r: r["rounds"][0].append({"take": []}), "the round is already over"),
        (lambda r: r["rounds"][0].pop(), r"round 1 stops after \d+ turns, but is not over"),
        (lambda r: r["rounds"][0][0].update(columns={"green": 1}), "Wuppertal has no columns"),
        (lambda r: r["scores"].reverse(), "but the moves give"),
        (lambda r: None, "the game is over"),
    ],
)
def test_mistakes_later_in_a_game_are_named(spoil, message):
    record = simulated()
    spoil(record)
    with pytest.raises(InputError, match=message):
        read_position(from_python(record))


def test_a_record_that_stops_after_a_take_asks_for_a_reroll():
    record = simulated()
    record["rounds"] = [record["rounds"][0], record["rounds"][1][:5]]
    del record["scores"]
    state = read_position(from_python(record))
    assert (state.take_is_due, state.seat, state.position["round"]) == (False, 0, 1)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text("[]{}:,- \n3agrenwild", max_size=6))
def test_damage_gives_a_position_or_a_message(start, length, insert):
    try:
        state = position_in(CLEAN[:start] + insert + CLEAN[start + length :])
    except InputError as error:
        assert str(error).startswith("game.yaml")
    else:
        assert state.take_is_due


def test_the_position_template_is_a_position():
    path = BEARS.templates["bears-position"].files["position.yaml"]
    assert read_position(read_document(path)).take_is_due


def test_narration_and_drawing_follow_the_record():
    table = table_of("hollandica", ["greedy", "random"])
    records = records_of_game(table, 1, 1)
    first, (low, high) = records[0]["rounds"][0][0], records[0]["scores"]
    lines = BEARS.notation.narrate(table, records[0])
    assert lines[1] == f"   1. seat 1 (random) rolls {', '.join(first['roll'])}"
    assert lines[-2:] == [
        f"Totals: seat 1 (random) {low}, seat 2 (greedy) {high}",
        "Winner: seat 2 (greedy)",
    ]
    sketch = BEARS.drawings.sample_game(table, records).blocks[1].panels[0]
    lengths = [each.points[1][0] - each.points[0][0] for each in sketch.shapes if not each.closed]
    turns = records[0]["rounds"][0]
    # A die is one unit wide. Longer lines part the turns.
    assert sum(length < 1 for length in lengths) == sum(len(turn["roll"]) for turn in turns)
    assert sum(length > 1 for length in lengths) == len(turns)
