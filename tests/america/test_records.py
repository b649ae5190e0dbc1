import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.coach.records import read_game_file
from rollsim.engine.table import Player, Table
from rollsim.errors import InputError
from rollsim.games.america.drawing.narration import narrate, sample_section
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.notation.records import read_situation
from rollsim.inputs.documents import from_python
from tests.america.sample_games import ODD_MAP, document, greedy_game, rules_of, saved
from tests.coach.asking import history_of

# Six dice and a dupe fill seven states, which leaves 43.
CLEAN = """\
game: rolling-america
rules: {rounds: 1, color_changes: 3, voluntary_x: false}
turns:
  - [blue 4 MT, wild 6 HI + AK]
  - [red 1 PA guard, green 2 FL]
  - [purple 6 NY, orange 3 WA]
score: 43
"""
TURNS = [
    ["blue 4 MT", "wild 6 HI + AK"],
    ["red 1 PA guard", "green 2 FL"],
    ["purple 6 NY", "orange 3 WA"],
]


def read_record(document):
    history_of(document).require_finished()
    return read_situation(document)


def rewritten(folder, content):
    game = read_record(document(folder, content))
    return write_record(game.game, game.rules, game.log)


def test_a_record_is_written_as_it_was_read(tmp_path):
    record = rewritten(tmp_path, CLEAN)
    assert (record["turns"], record["score"], record["format_version"]) == (TURNS, 43, 1)
    assert record["rules"]["guards"] == 3
    assert rewritten(tmp_path, record) == record


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.upper(),
        CLEAN.replace("rolling-america", "Rolling America").replace("color_", "colour-"),
        CLEAN.replace("false", "no").replace("rounds: 1", "rounds: '01'"),
        CLEAN.replace("MT", "Montana").replace("NY", "new  york").replace("wild", "clear"),
        CLEAN.replace("[", "").replace("]", ""),
        CLEAN.replace("blue 4 MT", "“blue 4 MT”").replace(" ", "\u00a0"),
        CLEAN.replace("[blue 4 MT, wild 6 HI + AK]", "- blue 4 MT\n    - wild 6 HI+AK"),
        CLEAN.replace("score: 43", "score:"),
        "\ufeff---\r\n" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN + "seat: 2\ncell: 1\nnumber: 7\npolicies: [a, b]\n",
        json.dumps(
            {"game": "rolling-america", "rules": {"rounds": 1}, "turns": TURNS}, indent="\t"
        ),
    ],
)
def test_everyday_variants_read_as_the_clean_file(tmp_path, content):
    assert rewritten(tmp_path, content) == rewritten(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("orange 3 WA", "orange 1 ID", ["line 6", "turn 3", "Idaho", "the 4 in Montana"]),
        ("PA guard", "PA", ["turn 3", "New York", "the 1 in Pennsylvania"]),
        ("orange 3 WA", "orange 3 HI", ["turn 3", "already holds a 6"]),
        ("orange 3 WA", "orange 3 X WA", ["must be written"]),
        ("orange 3 WA", "orange 3 skip", ["must be written"]),
        ("orange 3 WA", "orange 3 X TX", ["Texas (TX) is green, not orange"]),
        ("orange 3 WA", "blue 3 WI", ["turn 3", "blue die was already used"]),
        ("orange 3 WA", "purple 3 ME", ["turn 3", "purple die appears twice"]),
        ("HI + AK", "HI + HI", ["turn 1", "two different states"]),
        ("color_changes: 3", "color_changes: 0", ["turn 2", "Florida", "no color change is left"]),
        ("color_changes: 3", "guards: 0", ["turn 2", "no guard is left"]),
        ("color_changes: 3", "dupes: 0", ["turn 1", "no dupe is left"]),
        ("color_changes: 3", "gaurds: 2", ["line 2", "Did you mean 'guards'"]),
        (", green 2 FL", "", ["line 5", "turn 2", "has 1 move"]),
        ("MT,", "Montanna,", ["line 4", "turn 1", "Did you mean 'Montana'"]),
        ("score: 43", "score: 42", ["line 7", "42", "43"]),
        ("score: 43", "score: 43\nscore: 43", ["line 7 and line 8"]),
        ("score: 43", "  - [red 1 DE, blue 1 MI]", ["line 7", "has 3 turns, but there are 4"]),
        ("score: 43", "format_version: 2\nnew_key: 1", ["newer"]),
        ("score: 43", "dice: [red 1, blue 1]", ["game is over"]),
        ("rounds: 1", "rounds: 2", ["not finished"]),
        ("score: 43", "guards: 2", ["line 7", "Put it under 'rules'"]),
        ("turns:", "truns:", ["Did you mean 'turns'"]),
        ("america", "bears", ["unknown key 'turns'"]),
    ],
)
def test_a_bad_record_names_the_place_and_the_cause(tmp_path, old, new, words):
    with pytest.raises(InputError) as error:
        read_record(document(tmp_path, CLEAN.replace(old, new)))
    assert all(word in str(error.value) for word in ["game.yaml", *words]), error.value


@pytest.mark.parametrize("game", ["rolling-america", "rolling-japan"])
def test_the_engines_games_read_back_with_their_scores(tmp_path, game):
    for seed in range(5):
        record, score = greedy_game(rules_of(game, rounds=10), seed, game)
        assert record["score"] == score
        assert rewritten(tmp_path, record) == record


def test_a_record_carries_its_own_map(tmp_path):
    map_file = saved(tmp_path, ODD_MAP, "odd.yaml")
    rules = rules_of(map=str(map_file), rounds=2)
    record, _ = greedy_game(rules)
    map_file.unlink()
    assert read_record(document(tmp_path, record)).rules == rules


def test_a_typed_record_finds_its_map_beside_it(tmp_path):
    saved(tmp_path, ODD_MAP, "odd.yaml")
    text = "game: rolling-america\nrules: {map: odd.yaml}\nturns: [[rot 1 1, 7 2 v]]"
    assert len(read_situation(document(tmp_path, text)).log) == 2


@pytest.mark.parametrize("lines", [2, 3000])
def test_a_file_of_several_records_says_what_to_do(tmp_path, lines):
    line = json.dumps(greedy_game(rules_of())[0]) + "\n"
    assert read_record(read_game_file(saved(tmp_path, line, "one.jsonl")))
    with pytest.raises(InputError, match="Save the line that you want"):
        read_game_file(saved(tmp_path, line * lines, "records.jsonl"))


def test_a_game_is_narrated_with_the_powers_that_it_spent(tmp_path):
    seats = Player("a", "greedy", {}), Player("b", "random", {})
    table = Table("rolling-america", rules_of(rounds=1), seats)
    record = rewritten(tmp_path, CLEAN) | {"seat": 2, "cell": 1, "number": 1}
    lines = narrate(table, record)
    assert lines[0] == "b (seat 2)"
    assert lines[3].endswith("spends a guard and a color change")
    assert "Score: 43 Xs (0 crossed out, 43 left blank)" in lines
    moves = sample_section(table, [record]).blocks[-1]
    assert moves.rows == [["1", *map(", ".join, TURNS), "a guard, a dupe and a color change"]]


SCRAPS = st.recursive(
    st.sampled_from([None, 1, 7, "", "red", "red 1", "blue 2", "red 1 PA", "blue 2 X MT", "X"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["PA", "VA", "guards", "map"]), inner, max_size=2)
    ),
    max_leaves=6,
)
KEYS = ["rules", "turns", "dice", "round", "seen", "sheet", "left", "score", "map_text", "game"]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from(KEYS), SCRAPS, max_size=3))
def test_any_document_is_read_or_refused_by_name(content):
    try:
        situation = read_situation(from_python({"game": "rolling-america"} | content, "scraps"))
    except InputError as error:
        assert str(error).startswith("scraps: ")
    else:
        assert 0 <= situation.position["turn"] < 24
