import contextlib
import json
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.cli import commands
from rollsim.coach.saving import RecordFile
from rollsim.errors import InputError
from rollsim.games.america.coach.prompt_input import typed_dice, typed_steps
from rollsim.games.america.notation.moves import parse_die, turn_text
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.rules.stepping import blank_sheet, with_dice
from tests.america.sample_games import greedy_game, rules_of, saved


def play(lines, *arguments):
    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(commands, ["play", *arguments], typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def record(folder, name="game.yaml"):
    return yaml.safe_load((folder / name).read_text("utf-8"))


def test_a_whole_game_with_a_break_ends_in_its_review(here):
    # A seed gives the dice of a run's first game, so greedy's moves there can be typed in.
    game, score = greedy_game(rules_of(), seed=5)
    lines = [", ".join(turn) for turn in game["turns"]]
    assert "rollsim play game.yaml" in play([*lines[:10], "quit"], "game.yaml", "--seed", "5")
    assert record(here)["turns"] == game["turns"][:10]
    play([game["turns"][10][0]], "game.yaml")
    printed = play([game["turns"][10][1], "hint", "undo", *lines[10:]], "game.yaml")
    assert "Try again" not in printed and f"This game scored {score} Xs" in printed
    assert printed.count("\nexpert: ") == 16
    assert record(here) == game | {"seed": 5}
    assert [path.name for path in here.iterdir()] == ["game.yaml"]


def test_a_game_left_before_its_very_last_die_goes_on(here):
    game, score = greedy_game(rules_of(), seed=5)
    *earlier, (first, last) = game["turns"]
    play([*map(", ".join, earlier), first], "game.yaml", "--seed", "5")
    assert "score" not in record(here)
    assert f"This game scored {score} Xs" in play([last], "game.yaml")


def test_ctrl_c_says_how_to_go_on(cli, here, monkeypatch):
    def interrupt(_prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert "To go on: rollsim play game.yaml" in cli("play", "game.yaml", status=130).stdout
    assert record(here)["turns"] == []


def test_the_command_to_go_on_is_quoted_for_windows(here, monkeypatch):
    monkeypatch.setattr("rollsim.text.words.sys", SimpleNamespace(platform="win32"))
    assert 'rollsim play "my game.yaml"' in play(["quit"], "my game.yaml")


def test_typed_dice_and_short_moves(here):
    lines = ["Blue 4 wild 6", "montana", "HI + AK", "red 1, green 2", "green FL, PA guard"]
    printed = play([*lines, "purple 6, orange 3"], "game.yaml", "--typed-dice")
    assert "(spends a guard and a color change)" in printed
    assert record(here)["turns"] == [
        ["blue 4 MT", "wild 6 HI + AK"],
        ["green 2 FL", "red 1 PA guard"],
    ]
    assert "dice> " in play(["ME, WA"], "game.yaml")
    assert record(here)["turns"][2] == ["purple 6 ME", "orange 3 WA"]


@pytest.mark.parametrize(
    ("roll", "line", "played"),
    [
        ("red 2 and purple 6", "guard GA", "red 2 GA guard"),
        ("yellow 2, purple 6", "ME and FL", "purple 6 ME, yellow 2 FL"),
        ("yellow 2, purple 6", "6 in Maine then 2 in Florida", "purple 6 ME, yellow 2 FL"),
        ("yellow 2, purple 6", "ME and NH", "purple 6 ME + NH"),
        ("yellow 2, wild 6", "ME and FL", "wild 6 ME, yellow 2 FL"),
        ("yellow 2, wild 6", "dupe ME and FL", "wild 6 ME + FL"),
        ("red 2, wild 6", "ME and FL", "wild 6 ME + FL"),
        ("red 2, wild 6", "put the 2 in Texas", "red 2 TX"),
        ("red 2, wild 6", "guard wild in PA", "wild 6 PA guard"),
        ("red 2, wild 6", "wild6 PA", "wild 6 PA"),
    ],
)
def test_moves_in_everyday_words(roll, line, played):
    rules = rules_of()
    sheet_map, setup = rules["map"], make_setup(rules)
    position = with_dice(blank_sheet(setup), *typed_dice(sheet_map, blank_sheet(setup), roll))
    assert turn_text(sheet_map, typed_steps(sheet_map, setup, position, line)) == played


@pytest.mark.parametrize("line", ["pass", "pass green", "green 4 pass"])
def test_passing_skips_the_die_whose_region_is_full(cli, here, line):
    cli("init", "record")
    start = record(here, "record.yaml")["turns"][:10]
    game = {"game": "rolling-america", "turns": start, "dice": ["wild 1", "green 4"]}
    saved(here, json.dumps(game))
    assert "You:    green 4 skip" in play([line], "game.yaml")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("orange 1 ID", "clashes with the 4 in Montana"),
        ("red 2 PA, orange 1 ID", "clashes with the 4 in Montana"),
        ("orange 2 WA", "orange 2 is not waiting"),
        ("green TX", "no such die is waiting"),
        ("TX", "say which die"),
        ("pass", "so it must be written"),
        ("Wasington", "Did you mean 'Washington'"),
        ("ornage 1 WA", "Did you mean 'orange'"),
        ("WA, PA, VA", "one move for each die"),
        ("hnit", "Did you mean 'hint'"),
        ("q", "Did you mean 'quit'"),
        ("\ufeffhint", "The best moves"),
        (",", "one move for each die"),
    ],
)
def test_a_mistyped_move_gets_the_reason_and_another_try(here, line, reason):
    lines = ["blue 4, wild 6", "MT, HI", "orange 1, red 2", line, "WA, PA"]
    assert reason in play(lines, "game.yaml", "--typed-dice")
    assert record(here)["turns"][1] == ["orange 1 WA", "red 2 PA"]


def test_undo_steps_back_through_moves_and_dice(here):
    start = ["blue 4, wild 6", "MT, HI", "blue 1, red 2", "orange 1, red 2", "PA"]
    assert "already used in this round" in play(start, "game.yaml", "--typed-dice")
    whole = [["blue 4 MT", "wild 6 HI"]]
    for turns, dice in [
        (whole, ["red 2", "orange 1"]),
        (whole, None),
        ([], ["blue 4", "wild 6"]),
        ([], None),
        ([], None),
    ]:
        play(["undo"], "game.yaml")
        assert (record(here)["turns"], record(here).get("dice")) == (turns, dice)


def test_a_saved_game_is_a_position_and_hints_can_be_played(cli, here):
    printed = play(["help", "sheet", "expert", "hint"], "game.json", "--game", "Rolling Japan")
    assert json.loads(cli("advise", "game.json", "--json").stdout)["moves"]
    hint = printed.split("of each in Xs:\n")[1].splitlines()[0].split(maxsplit=1)[1]
    play([hint.split(" (")[0]], "game.json")
    assert len(json.loads((here / "game.json").read_text())["turns"]) == 1


def test_a_new_game_takes_a_free_name(here):
    saved(here, "mine", "my-game.yaml")
    assert "my-game-2.yaml" in play([])
    assert (here / "my-game.yaml").read_text() == "mine"


def test_a_typed_record_is_kept_before_it_is_rewritten(here):
    text = "game: rolling-america  # at the club\nturns:\n  - [blue 4 Montana, wild 6 Hawaii]\n"
    saved(here, text)
    play([], "game.yaml")
    play([], "game.yaml")
    assert (here / "game-original.yaml").read_text() == text
    assert len(list(here.iterdir())) == 2
    assert record(here)["turns"] == [["blue 4 MT", "wild 6 HI"]]


@pytest.mark.parametrize(
    "text",
    [
        "shopping: [milk]",
        "game: rolling-america\ngames: 10\npolicies: [greedy]",
        "game: rolling-america\nround: 1\ndice: [red 1, blue 2]",
    ],
)
def test_a_file_that_is_no_record_is_left_alone(cli, here, text):
    saved(here, text)
    cli("play", "game.yaml", status=2)
    assert (here / "game.yaml").read_text() == text


def test_two_new_games_get_separate_files(here):
    first, second = (RecordFile(here / "game.yaml", is_new=True) for _ in range(2))
    for file, seed in (first, 1), (second, 2), (first, 3), (second, 4):
        file.save({"seed": seed})
    assert (record(here), record(here, "game-2.yaml")) == ({"seed": 3}, {"seed": 4})


def play_while(cli, monkeypatch, meanwhile):
    """The move 'IL' is typed after something else has happened to the file."""
    play(["blue 6, red 1"], "game.yaml", "--typed-dice")
    lines = iter(["IL", "quit"])

    def ask(_prompt):
        if (line := next(lines)) == "IL":
            meanwhile()
        return line

    monkeypatch.setattr("rollsim.cli.coaching._ask", ask)
    return cli("play", "game.yaml").stdout


def test_a_move_is_refused_if_the_game_has_moved_on(cli, here, monkeypatch):
    def move():
        moved = record(here) | {"turns": [["blue 6 MT"]], "dice": ["red 1"]}
        RecordFile(here / "game.yaml").save(moved)

    assert "nothing was played" in play_while(cli, monkeypatch, move)
    assert record(here)["turns"] == [["blue 6 MT"]]
    assert len(list(here.iterdir())) == 1


def test_a_game_whose_file_is_taken_goes_on_in_another(cli, here, monkeypatch):
    play_while(cli, monkeypatch, lambda: (here / "game.yaml").write_text("my notes"))
    assert record(here) == "my notes"
    assert record(here, "game-2.yaml")["turns"] == [["blue 6 IL"]]


WORDS = ["red", "blue", "wild", "4", "²", "PA", "MT", "guard", "+", ",", "X", "skip", "[", "]"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7), st.booleans())
def test_any_line_is_played_or_refused_with_a_reason(words, dice_wait):
    rules = rules_of()
    setup, line = make_setup(rules), " ".join(words)
    dice = [parse_die(rules["map"], die) for die in ("red 4", "blue 4")]
    with contextlib.suppress(InputError):
        if dice_wait:
            steps = typed_steps(rules["map"], setup, with_dice(blank_sheet(setup), *dice), line)
            assert steps and {die for die, _ in steps} <= set(dice)
        else:
            assert len(set(typed_dice(rules["map"], blank_sheet(setup), line))) == 2
