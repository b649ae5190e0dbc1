"""The page in headless Chromium, on a phone's screen."""

import json
import re

from tests.web.serving import ODD_MAP, saved, write_game

TAP_TWICE = "button => (button.click(), button.click())"  # before the server can answer


def play_by_the_hint(visitor):
    if not visitor.has(".lit"):
        return visitor.press("Skip")
    visitor.type("h")
    labels = visitor.page.locator(".state.priced").evaluate_all(
        "nodes => nodes.map((node) => [node.dataset.state, node.ariaLabel])"
    )
    visitor.tap(min(labels, key=lambda at: float(re.search(r"costs (\S+) Xs", at[1])[1]))[0])


def moves_in(folder):
    return [move for turn in saved(folder)["turns"] for move in turn]


def test_a_whole_game_with_every_power_an_undo_and_a_restart(server, visit, folder, cli):
    write_game(folder, seed=2)
    server.start()
    player = visit()
    player.open("game.yaml")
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
    assert len(player.states(".filled")) == 3
    own_region = player.states(".lit")
    player.press("Color change")
    player.tap(abroad := next(code for code in player.states(".lit") if code not in own_region))
    assert [player.text(f".tools button:nth-child({n}) small") for n in (1, 2, 3)] == ["2 left"] * 3

    player.tap(regretted := player.states(".lit")[0])
    assert len(moves_in(folder)) == 4
    player.press("Undo")
    assert len(moves_in(folder)) == 3 and regretted not in player.states(".filled")

    filled = player.states(".filled")
    server.kill()
    player.tap(regretted)
    assert "does not answer" in player.text(".problem")
    server.start()
    player.page.wait_for_selector(".problem", state="detached")
    player.settle()
    play_by_the_hint(player)  # in the same tab, with no reload
    player.page.reload()
    player.settle(".map")
    assert set(filled) < set(player.states(".filled")) and player.fits_the_phone()

    player.press("Tutor: on")
    for _ in range(44):
        play_by_the_hint(player)
    player.settle(".findings")
    guard, dupe, change, *rest = moves_in(folder)
    assert guard.endswith(f"{guarded} guard") and " + " in dupe and change.endswith(abroad)
    assert len(rest) == 45
    review = json.loads(cli("review", folder / "game.yaml", "--json").stdout)
    assert [turn["spent"] for turn in review["turns"][:2]] == [
        {"guards": 1, "dupes": 1, "color_changes": 0},
        {"guards": 0, "dupes": 0, "color_changes": 1},
    ]
    assert review["score"] == 50 - len(player.states(".filled:not(:has(.crossed))"))
    assert f"scored {review['score']} Xs" in player.text(".findings") and player.fits_the_phone()

    record = (folder / "game.yaml").read_bytes()
    player.press("Better", then=".inset .map")
    player.page.get_by_role("link", name="Try it again").first.tap()
    player.settle(".tray")
    play_by_the_hint(player)
    play_by_the_hint(player)
    assert "Try again" in player.text(".tutor")
    assert (folder / "game.yaml").read_bytes() == record


def test_the_keyboard_the_tutor_and_a_second_tab(server, visit, folder):
    write_game(folder, seed=1, turns=[["orange 1 ID", "green 1 NE"]], dice=["red 3", "blue 6"])
    server.start("--host", "127.0.0.1")
    player, other = visit(), visit()
    other.open("game.yaml")
    player.open("game.yaml")
    assert player.page.get_by_role("img", name="Still in the bag: yellow, purple, wild").count()

    player.type("1")
    for _ in range(12):
        if not player.has(".state:focus"):
            player.type("Tab")
    assert player.states(":focus") == ["ND"]
    player.type("ArrowRight")
    assert player.states(":focus") == ["MN"]
    player.type("ArrowLeft", "Enter")
    assert moves_in(folder)[2:] == ["blue 6 ND"]
    assert player.states(".dead") == ["MT", "SD"] and "none" in player.text("[data-state=MT]")
    assert "Montana" in player.text(".tutor")

    other.page.locator("[data-state=PA]").evaluate(TAP_TWICE)
    other.settle()
    assert "moved on" in other.text(".problem") and "ND" in other.states(".filled")
    assert len(moves_in(folder)) == 3

    player.press("Take back + hint")
    named = re.findall(r"\b[A-Z]{2}\b", player.text(".hint"))
    assert len(named) >= 2 and sorted(player.states(":has(.advice-mark)")) == sorted(named)
    assert len(moves_in(folder)) == 2 and "ND" in player.states(".priced.blunder")
    player.press("Hint")
    assert not player.has(".priced")
    player.press("Tutor: on")
    player.tap("ND")
    assert len(moves_in(folder)) == 3 and not player.has(".tutor")
    player.page.keyboard.down("u")
    player.page.keyboard.down("u")  # held, so it repeats
    player.settle()
    assert len(moves_in(folder)) == 2

    player.press("Tutor: off")
    player.tap("ND")
    player.page.get_by_role("button", name="Take it back").evaluate(TAP_TWICE)
    player.settle()
    assert len(moves_in(folder)) == 2


def test_a_users_map_at_a_real_table_and_a_sheet_set_up_by_tapping(server, visit, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    server.start()
    player = visit()
    player.press("<img src=x")
    player.press("Play at a real table", then=".picker")
    for name in "<u>red", re.compile("^1$"), "blue", re.compile("^5$"), "Undo":
        player.press(name)
    assert player.text(".prompt").startswith("<u>red 1. Second die")
    for name in "blue", re.compile("^4$"), "<u>red 1":
        player.press(name)
    player.tap("<b>A")
    assert saved(folder, "my-game.yaml")["turns"] == [["<u>red 1 <b>A"]]
    player.press(re.compile("^Borders$"))
    player.tap("C")
    assert player.states(".neighbor") == ["B", "D"] and player.states(".examined") == ["C"]
    assert "<script>alert(1)</script>" in player.text(".inspected")
    assert not player.has("#page :is(script, img, u, .state b)") and player.fits_the_phone()

    player = visit()
    player.press("Rolling Japan")
    player.press("Set up a sheet", then=".picker")
    player.type("5")
    player.tap("Tokyo")
    for name in "white", "2", "red", "6":
        player.page.locator(".picker").get_by_role("button", name=name).tap()
        player.settle()
    player.page.reload()
    player.settle(".map")
    assert "4–6" in player.text("[data-state=Chiba]")
    player.press("Ask the coach", then=".advice")
    assert "white 2" in player.text(".advice ol button") and player.fits_the_phone()
    player.page.get_by_role("button", name="Save").evaluate(  # before the mark is answered
        "save => (document.querySelector('[data-state=Aomori]').click(), save.click())"
    )
    player.settle()
    assert saved(folder, "my-sheet.yaml")["sheet"] == {"Aomori": "1", "Tokyo": "5"}
