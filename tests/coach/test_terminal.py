"""What `play` shows, and its questions: `why` and `hint MOVE`."""

import re

import pytest
from rich.console import Console
from rich.text import Text

from rollsim.coach import terminal
from rollsim.games.america.drawing.position_text import position_picture
from rollsim.games.america.drawing.text_map import region_lists, sheet_picture
from rollsim.games.america.notation.records import read_position
from rollsim.inputs.documents import from_python
from tests.america.sample_games import greedy_game, rules_of, saved
from tests.coach.test_play import play, record

OPENING = ["blue 4, wild 6", "MT, HI", "orange 1, red 2"]


@pytest.mark.parametrize("game", ["rolling-america", "rolling-japan"])
def test_every_turn_fits_80_by_24_with_the_whole_map_and_experts_move(here, game):
    rules = rules_of(game)
    lines = [", ".join(turn) for turn in greedy_game(rules, 5, game)[0]["turns"][:-1]]
    screens = play(lines, "--game", game, "--seed", "5").split("move> ")[1:-1]
    assert len(screens) == len(lines)
    for screen in screens:
        rows = [
            row[at : at + 80] for row in screen.split("\n") for at in range(0, len(row) or 1, 80)
        ]
        in_view = "\n".join(rows[-24:])  # the last is the prompt's
        assert set(rules["map"].states) <= set(
            re.findall(r"\w+", in_view.split("expert:")[0].replace("_", " "))
        )
        assert all(words in in_view for words in ("\nexpert: ", "Round ", "Bag: ", " left."))


def test_the_last_turn_is_marked_and_the_bag_holds_the_dice_not_drawn(here):
    screens = play([*OPENING, "WA", "MD guard"], "--typed-dice").split("> ")
    marks = [set(re.findall(r"([A-Z]{2})\*", screen)) for screen in screens[:6]]
    assert marks == [set(), set(), {"MT", "HI"}, {"MT", "HI"}, {"WA"}, {"WA", "MD"}]
    assert re.search(r"Bag: green, yellow, purple\b(?!,)", screens[3]) and "MD*(2)" in screens[5]


@pytest.mark.parametrize("system", ["256", "standard"])
@pytest.mark.parametrize("game", ["rolling-america", "rolling-japan"])
def test_each_region_has_a_color_of_its_own(game, system):
    situation = read_position(from_python({"game": game, "dice": "red 1, blue 2"}))
    sheet_map, console = situation.rules["map"], Console(color_system=system, force_terminal=True)
    for draw in sheet_picture, region_lists:
        with console.capture() as capture:
            console.print(*draw(sheet_map, situation.position), sep="\n", soft_wrap=True)
        text = Text.from_ansi(capture.get())
        colors = {
            (region, text.get_style_at_offset(console, text.plain.index(name)).bgcolor.number)
            for name, region in zip(sheet_map.states, sheet_map.region_of, strict=True)
        }
        assert len(colors) == len({color for _, color in colors}) == 6


@pytest.mark.parametrize(
    ("variables", "colored"), [("", False), ("FORCE_COLOR", True), ("FORCE_COLOR NO_COLOR", False)]
)
def test_color_is_for_terminals_that_want_it(here, monkeypatch, variables, colored):
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in "FORCE_COLOR", "NO_COLOR":
        monkeypatch.setenv(name, "1") if name in variables else monkeypatch.delenv(name, False)
    assert ("\x1b" in play(OPENING, "--typed-dice")) == colored


def test_names_stay_text_in_a_colored_picture(here, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    regions = {f"r{n}": {f"[red]s{n}": []} for n in range(6)}
    position = {"game": "rolling-america", "rules": {"map": "m.yaml"}, "dice": "r0 1, r1 2"}
    situation = read_position(
        from_python(position | {"map_text": saved(here, {"regions": regions}).read_text()})
    )
    terminal.show(*position_picture(situation.rules, situation.position, []))
    printed = capsys.readouterr().out
    assert "[red]s1" in printed


def test_a_move_can_be_priced_without_playing_it(here):
    lines = [*OPENING, "hint orange 1 OR, red 2 PA", "hint AK", "hint Orgon", "hint ID"]
    *_, whole, half, unknown, illegal, _ = play(lines, "game.yaml", "--typed-dice").split("move> ")
    assert float(re.search(r"costs about (\S+) Xs, by an instant estimate", whole)[1]) > 0.1
    assert "- A 1 in Oregon leaves no number for Idaho." in whole
    assert re.search(r"orange 1 AK, red 2 \w+", half)
    assert "Did you mean 'Oregon'" in unknown and "clashes with the 4 in Montana" in illegal
    assert len(record(here)["turns"]) == 1


def test_why_is_about_the_last_turn_or_the_hint_just_given(here):
    play([*OPENING, "OR, PA"], "game.yaml", "--typed-dice")
    lines = ["why", "green 1, yellow 3", "hint", "why"]
    _, turn, _, hint, why, _ = re.split("(?:move|dice)> ", play(lines, "game.yaml"))
    assert "[orange 1 OR, red 2 PA] costs" in turn and "no number for Idaho" in turn
    assert [line for line in why.splitlines() if " - " not in line] == hint.splitlines()
    assert "Spending a guard" in why


def test_why_follows_the_latest_hint_until_a_move_is_made(here):
    lines = [*OPENING, "hint", "hint OR, PA", "why", "hnit OR", "AK", "why"]
    *_, priced, why, mistyped, _, turn, _ = play(lines, "--typed-dice").split("move> ")
    assert why == priced and "no number for Idaho" in why
    assert "Did you mean 'hint'?" in mistyped
    assert "[orange 1 AK, red 2 " in turn


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("rolling-america", ["blue 4, wild 6", "blu 4 MT", "hint MT guard + FL guard, HI + AK"]),
        ("rolling-japan", ["black 3, green 2", "Tokio", "Shimane, Tottori"]),
    ],
)
def test_a_terminal_gets_no_line_that_it_would_break_inside_a_word(here, monkeypatch, game, lines):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(terminal, "_on_terminal", lambda: True)
    printed = re.sub("(move|dice)> ", "", play(lines, "--game", game, "--typed-dice"))
    assert "Try again" in printed and max(map(len, printed.splitlines())) <= 80
