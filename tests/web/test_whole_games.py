"""Whole games in headless Chromium, on a phone's screen, against a real server."""

import json
import re

import pytest

from rollsim.coach.lookup import game_of
from rollsim.inputs.documents import from_python
from rollsim.web.folder import ServedFolder
from tests.web.serving import PIG, Visitor, saved, write_game


def restart(player, server, *options):
    """A tap meanwhile is refused in plain view, and the same tab goes on afterwards."""
    server.kill()
    player.type("h")
    assert "does not answer" in player.text(".problem") and player.sees(".problem")
    server.start(*options)
    player.page.wait_for_selector(".problem", state="detached")
    player.settle()


def reviewed(player, cli, path):
    player.settle(".findings")
    assert player.fits_the_phone()
    return json.loads(cli("review", path, "--json").stdout)


def moves_in(folder):
    return [move for turn in saved(folder)["turns"] for move in turn]


def play_by_the_hint(player):
    player.type(*([] if player.has(".hint") else ["h"]))
    if player.has(".advised"):
        player.touch(".state.advised")
    else:
        player.press("Skip")


def test_america_with_every_power(server, phone, folder, cli):
    write_game(folder, seed=2)
    server.start()
    player = Visitor(phone.new_page(), server.address, "game.yaml")
    player.type("t")
    player.press("Roll for me")

    player.press("Guard")
    player.tap(guarded := player.states(".lit")[0])
    assert player.states(":has(.guarded)") == [guarded]
    player.press("Dupe")
    player.tap(player.states(".lit")[1])
    player.press("Undo")  # only the first copy
    assert player.states(".filled") == [guarded]
    player.tap(player.states(".lit")[0])
    player.tap(player.states(".lit")[-1])
    own_region = player.states(".lit")
    player.press("Color change")
    player.tap(abroad := next(code for code in player.states(".lit") if code not in own_region))
    assert [player.text(f".tools button:nth-child({n}) small") for n in (1, 2, 3)] == ["2 left"] * 3

    player.tap(regretted := player.states(".lit")[0])
    assert len(moves_in(folder)) == 4
    player.press("Undo")
    assert len(moves_in(folder)) == 3 and regretted not in player.states(".filled")
    restart(player, server)
    while "score" not in saved(folder):
        play_by_the_hint(player)

    review = reviewed(player, cli, folder / "game.yaml")
    guard, dupe, change, *_ = moves_in(folder)
    assert guard.endswith(f"{guarded} guard") and " + " in dupe and change.endswith(abroad)
    assert review["score"] == 50 - len(player.states(".filled:not(:has(.crossed))"))
    assert f"scored {review['score']} Xs" in player.text(".findings")


def go_on(player):
    """Past the bots' turns, the tutor and the end of a round, until a person is to move."""
    while not player.has(".review, .table:not(:has(.tutor)) [data-is-live]"):
        player.type("n")


def take_or_reroll(player, by_dice):
    if "re-roll" in player.text(".prompt"):
        player.touch(".pool-die")
    elif player.has("button.set") and by_dice:
        names = player.page.locator("button.set").first.get_attribute("aria-label").split(":")[0]
        for name in names.split(", "):
            player.touch(f".pool-die[aria-label='{name}'][aria-pressed=false]")
    elif player.has("button.set"):
        player.touch("button.set")
    assert player.sees(".tools .primary") and player.sees(".boards") and player.sees(".pool")
    if player.text(".tools .primary") == "Choose columns":
        player.type("n")
        player.touch(".columns button")
    player.touch(".tools .primary")


@pytest.mark.parametrize(("variant", "second"), [("Wuppertal", "expert"), ("Hollandica", "person")])
def test_bears(server, phone, folder, cli, variant, second):
    server.start()
    player = Visitor(phone.new_page(), server.address)
    player.press(variant)
    player.page.get_by_label("Seat 2").select_option(second)
    player.press(re.compile("^Play The dice"), ".pool")
    # A new game's dice are fresh ones. These are fixed, so that the test always plays one game.
    record = saved(folder, "my-game.yaml") | {"seed": 4, "rounds": []}
    assert record["rules"]["variant"] == variant.lower()
    write_game(folder, "my-game.yaml", **record)
    player.reload()
    player.press("Roll for me")

    player.press("Rules")
    assert "Assumed rules" in player.text(".dialog") and "min_set: 2" in player.text(".dialog")
    player.press("Close")
    for count in range(200):
        go_on(player)
        if player.has(".review"):
            break
        if count == 6:
            before, table = saved(folder, "my-game.yaml"), player.text(".boards")
            take_or_reroll(player, by_dice=True)
            go_on(player)
            assert saved(folder, "my-game.yaml") != before
            player.press("Undo")
            assert (saved(folder, "my-game.yaml"), player.text(".boards")) == (before, table)
            restart(player, server)
        take_or_reroll(player, by_dice=count % 5 == 0)

    review = reviewed(player, cli, folder / "my-game.yaml")
    shown = re.findall(r"(\d+) points", player.text(".standings"))
    assert list(map(int, shown)) == sorted(review["scores"], reverse=True)
    assert re.search(r" wins?\.", player.text(".standings h2"))
    if variant == "Hollandica":  # The page offers the highest column, and the test chose another.
        turns = saved(folder, "my-game.yaml")["rounds"][0]
        assert 1 in next(turn for turn in turns if turn["take"])["columns"].values()


BARE_GAME = """
from rollsim.authoring import OVER, GameSpec

def to_move(rules, position):
    return position.turn % rules.players if position.turn < 6 else OVER

def legal_moves(rules, position, moves):
    for move in range(3):
        moves.append(move)

def apply(rules, position, move):
    position.taken[position.turn % rules.players] += move
    position.turn += 1

def roll(rules, position, dice):
    pass

def score(rules, position, seat):
    return position.taken[seat]

def position_text(rules, position):
    return f"<img src=x> [bold]turn {position.turn}"

GAME = GameSpec(
    "<u>Grab", players=(1, 3), position={"turn": 0, "taken": [0, 0, 0]}, to_move=to_move,
    legal_moves=legal_moves, apply=apply, roll=roll, score=score, position_text=position_text,
)
"""


@pytest.mark.parametrize(("players", "scores"), [(1, [10]), (3, [4, 4, 2])])
def test_a_game_file_without_dice_words_or_facts(
    visit, served, folder, monkeypatch, players, scores
):
    monkeypatch.setattr("rollsim.coach.judges.ROLLOUT_STEPS", 1_500_000)  # for the tutor to be sure
    (folder / "grab.py").write_text(BARE_GAME)
    game = game_of(from_python({"game": str(folder / "grab.py")}))
    served.games = ServedFolder(folder, [game]).games
    player = visit()
    player.press("<u>Grab")
    assert not player.has("select")  # Nobody but a person can play alone.
    for seat in range(2, players + 1):
        player.press("Players: more")
        player.page.get_by_label(f"Seat {seat}").select_option("person")
    player.press(re.compile("^Play The dice"), ".moves")
    assert player.text(".position") == "<img src=x> [bold]turn 0"

    for _ in range(5):
        player.touch(".moves button:last-child")
    player.touch(".moves button", ".tutor")  # It takes nothing, which is the one mistake.
    player.press("See the review", ".findings")
    assert saved(folder, "my-game.yaml")["scores"] == scores
    if players > 1:
        player.press("player 3")
    assert player.page.locator(".fault").count() == 1 and not player.has("#page :is(img, u)")
    player.press("Try it again", ".moves")
    player.touch(".moves button:last-child", ".tutor")
    assert "as good as any move" in player.text(".tutor")


def test_pig(server, phone, folder, cli):
    server.start("--game", PIG)
    player = Visitor(phone.new_page(), server.address)
    player.press("Pig")
    player.press(re.compile("^Play The dice"), ".moves")
    record = saved(folder, "my-game.yaml") | {"seed": 3}
    assert record["bots"] == {2: "optimal"}
    write_game(folder, "my-game.yaml", **record)
    player.reload()

    player.press("hold")
    go_on(player)
    player.press("Undo")
    assert saved(folder, "my-game.yaml")["turns"] == []
    restart(player, server, "--game", PIG)
    while not player.has(".review"):
        player.type("h")
        player.touch(".moves button:has(.best)")
        go_on(player)

    review = reviewed(player, cli, folder / "my-game.yaml")
    assert max(review["scores"]) >= 100 and review["mistakes"] == []
    assert " to ".join(map(str, review["scores"])) in player.text(".findings")
