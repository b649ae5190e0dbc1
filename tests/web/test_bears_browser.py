"""Rolling Bears at a real table and with hints, in headless Chromium on a phone's screen."""

import re
import time

import pytest

from tests.web.serving import saved, write_game

COLORS = "green", "white", "blue", "grey", "black"
FOURS = {"roll": ["green 4", "white 4", "blue 4", "grey 1", "black 2"]}


def real_table(folder, variant, *turns, players=2, **rules):
    bears = {"game": "rolling-bears", "rules": {"variant": variant} | rules, "players": players}
    return write_game(folder, **bears, rounds=[list(turns)], typed_dice=True)


def opened(*faces):
    """Wuppertal's opening, in which every color falls alike and nobody takes."""
    return [{"roll": [f"{color} {face}" for face in faces], "take": []} for color in COLORS]


def test_equal_dice_count_twice_and_a_double_tap_is_said_to_count_once(visit, folder):
    player = visit(real_table(folder, "hollandica"))
    player.press("It shows green 2", times=2, gap=0.25)
    assert "die 3 of 5, which is blue" in player.text(".prompt") and not player.has(".dropped")
    time.sleep(0.25)  # The second tap was dated ahead.
    player.press("It shows blue 5", times=2)
    assert "die 4 of 5, which is grey" in player.text(".prompt") and player.sees(".dropped")
    player.press("It shows grey 1")
    assert not player.has(".dropped")
    player.press("It shows black 3")
    roll = saved(folder)["rounds"][0][0]["roll"]
    assert set(roll) == {"green 2", "white 2", "blue 5", "grey 1", "black 3"}


@pytest.mark.parametrize("size", [(390, 664), (360, 640)])
def test_the_buttons_stay_put_throughout_a_turn(visit, folder, size):
    player = visit(real_table(folder, "hollandica", players=3))
    player.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    place = player.button("Undo").bounding_box()
    taps = [f"It shows {die}" for die in FOURS["roll"]]
    taps += ["Undo", taps[-1], "green 4, white 4, blue 4", "Choose columns", "Hint"]
    for name in taps:
        player.press(name)
        assert player.button("Undo").bounding_box() == place, name
        assert player.sees(".panel > .row")


def test_a_hint_to_reroll_says_so_and_the_big_button_follows_it(visit, folder):
    turns = opened(1, 1, 3, 3, 5, "animal")
    player = visit(real_table(folder, "wuppertal", *turns, must_take=False))
    assert player.text(".tools .primary") == "Re-roll nothing"
    player.press("Hint")
    dashed = player.page.locator(".pool .advised").evaluate_all(
        "dice => dice.map((die) => die.ariaLabel)"
    )
    assert dashed and f"re-roll the {len(dashed)} dashed" in player.text(".prompt")
    assert "re-roll" in player.text(".hinted")
    player.press(f"Re-roll {len(dashed)} d")
    lifted = player.page.locator(".pool [aria-pressed=true]")
    assert lifted.evaluate_all("dice => dice.map((die) => die.ariaLabel)") == dashed
    assert player.has(".picker-faces")


def test_a_hint_shows_the_columns_while_they_are_chosen(visit, folder):
    player = visit(real_table(folder, "hollandica", FOURS))
    player.press("Hint")
    best = player.page.locator(".hinted").first.get_attribute("aria-label")
    player.touch(".hinted")
    player.press("Choose columns")
    player.touch(".columns button:not(.advised)")
    dashed = player.page.locator(".columns .advised").evaluate_all(
        "all => all.map((it) => `${it.parentNode.ariaLabel} ${it.innerText}`)"
    )
    columns = re.findall(r"\w+ \d", best.partition("columns")[2])
    assert columns and dashed == [f"Column for {each} pt" for each in columns]
    assert "dashed columns" in player.text(".prompt") and player.sees(".hinted .badge")
    assert player.has(".columns .advised[aria-pressed=false]")
    player.touch(".hinted")
    assert not player.has(".columns .advised[aria-pressed=false]")


def test_a_take_that_ends_the_round_says_so_and_the_winner_is_named(visit, folder):
    turns = opened(1, 1, 3, 3, 5, "animal")
    turns[1]["take"] = ["white 1", "white 1"]
    turns += [{"reroll": [], "roll": [], "take": []}]
    player = visit(real_table(folder, "wuppertal", *turns, must_take=False, rounds=1))
    player.type("t")
    player.press("Re-roll nothing")
    assert "ends the round" in player.text(".tools .primary")
    player.touch("button.set")
    assert "ends the round" not in player.text(".tools .primary")
    player.press("Undo")
    player.press("Take nothing")
    assert player.text(".prompt") == "The game is over. Seat 2 wins."
