"""Fingers, reloads and failures, in headless Chromium on a phone's screen."""

import errno
import re
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from rollsim.errors import MissingModelError
from rollsim.games.america.coach.history import SheetHistory
from tests.web.serving import ODD_MAP, PIG, saved, write_game

TAP_TWICE = "button => (button.click(), button.click())"  # before the server can answer
BEGUN = {"turns": [["orange 1 ID", "green 1 NE"]], "dice": ["red 3", "blue 6"]}


def moves_in(folder):
    return [move for turn in saved(folder)["turns"] for move in turn]


def pick(player, *names, times=1):
    for name in names:
        player.touch(player.button(re.compile(f"^{name}$"), ".picker"), times=times)


def pressed(player, within):
    return player.page.locator(f"{within} [aria-pressed=true]").evaluate_all(
        "nodes => nodes.map((node) => node.ariaLabel ?? node.firstChild.data)"
    )


@pytest.fixture
def finished(folder, cli, monkeypatch):
    monkeypatch.chdir(folder)
    cli("init", "record")
    return "record.yaml"


def test_the_keyboard_the_tutor_and_a_second_tab(visit, folder):
    write_game(folder, seed=1, **BEGUN)
    other, player = visit("game.yaml"), visit("game.yaml")
    assert player.page.get_by_role("img", name="Still in the bag: yellow, purple, wild").count()

    player.type("1")
    player.page.locator(".state[tabindex='0']").first.focus()
    assert player.states(":focus") == ["ND"]
    player.type("ArrowRight")
    assert player.states(":focus") == ["MN"]
    player.type("ArrowLeft", "Enter")
    assert moves_in(folder)[2:] == ["blue 6 ND"]
    assert player.states(".dead") == ["MT", "SD"] and "none" in player.text("[data-state=MT]")
    assert "Montana" in player.text(".tutor") and "(estimate)" in player.text(".tutor")

    other.page.locator("[data-state=PA]").evaluate(TAP_TWICE)
    other.settle()
    assert "moved on" in other.text(".problem") and "ND" in other.states(".filled")
    assert len(moves_in(folder)) == 3

    player.press("Take back + hint")
    named = re.findall(r"\b[A-Z]{2}\b", player.text(".hint"))
    assert len(named) >= 2 and sorted(player.states(":has(.advice-mark)")) == sorted(named)
    assert len(moves_in(folder)) == 2 and player.sees(".hint")
    player.type("1")
    assert "ND" in player.states(".priced.blunder")
    player.type("h", "t")
    player.tap("ND")
    assert len(moves_in(folder)) == 3 and not player.has(".tutor, .priced")
    player.page.keyboard.down("u")
    player.page.keyboard.down("u")  # held, so it repeats
    player.settle()
    assert len(moves_in(folder)) == 2


def test_undo_takes_back_the_last_tap_and_a_reload_loses_none(visit, folder):
    write_game(folder, typed_dice=True, turns=BEGUN["turns"])
    player = visit("game.yaml")
    pick(player, "yellow")
    player.press("Undo")
    assert len(moves_in(folder)) == 2 and not pressed(player, ".picker")

    pick(player, "red", "3", "6")
    player.reload()
    assert "red 3. Second" in player.text(".prompt") and pressed(player, ".picker") == ["6"]
    pick(player, "purple")
    assert saved(folder)["dice"] == ["red 3", "purple 6"]
    player.press("Undo")
    assert "red 3. Second" in player.text(".prompt") and pressed(player, ".picker") == ["6"]
    pick(player, "blue")

    player.press("Guard")
    player.press("blue 6")
    assert pressed(player, ".tools") == ["Guard"]
    player.press("Dupe")
    player.tap("MT")
    player.reload()
    player.tap("MI")
    assert set(moves_in(folder)[2].removeprefix("blue 6 ").split(" + ")) == {"MT guard", "MI"}


def test_real_dice_are_tapped_in_for_bears_and_for_a_game_file(visit, with_pig, folder):
    bears = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}
    player = visit(write_game(folder, **bears, typed_dice=True))
    for face in "5", "fish", "1", "4", "5", "2":
        player.press(f"It shows green {face}")
    player.press("Undo")
    player.reload()
    player.press("It shows green 3")
    (turn,) = saved(folder)["rounds"][0]
    assert turn["roll"] == [f"green {face}" for face in (1, 3, 4, 5, 5, "animal")]

    player = visit(write_game(folder, "pig.yaml", game=PIG, typed_dice=True))
    player.press("roll", times=2)
    player.press("4", times=2)
    assert saved(folder, "pig.yaml")["turns"] == [{"seat": 1, "move": "roll", "dice": [4]}]


def test_a_reload_does_not_enter_the_dice_of_an_earlier_roll_again(visit, folder):
    bears = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}
    player = visit(write_game(folder, **bears, typed_dice=True))
    for face in "1", "2", "3", "4", "5", "fish":
        player.press(f"It shows green {face}")
    player.press("Take nothing")
    player.reload("main")
    assert not player.has(".problem") and player.text(".entering p").count("?") == 6

    player = visit(write_game(folder, "sheet.yaml", typed_dice=True))
    pick(player, "red", "3", "blue", "6")
    player.type("t")
    for _ in range(2):
        player.tap(player.states(".lit")[0])
    player.reload("main")
    assert not player.has(".problem") and player.text(".prompt").startswith("First die")


def test_a_move_tapped_before_the_last_answer_has_every_chosen_die(visit, folder):
    roll = ["green 2", "green 2", "green 2", "green 4", "green 5", "fish"]
    bears = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}
    player = visit(write_game(folder, **bears, rounds=[[{"roll": roll}]], typed_dice=True))
    for _ in range(2):
        player.touch(".pool-die[aria-label='green 2'][aria-pressed=false]")
    taps = player.page.locator(
        ".pool-die[aria-label='green 2'][aria-pressed=false], .tools .primary"
    )
    taps.evaluate_all("buttons => buttons.forEach((button) => button.click())")
    player.settle()
    assert saved(folder)["rounds"][0][0]["take"] == ["green 2"] * 3


def test_a_hint_on_show_takes_the_figures_of_full_advice(visit, folder):
    roll = ["green 2", "green 2", "green 2", "green 4", "fish", "fish"]
    bears = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}
    player = visit(write_game(folder, **bears, rounds=[[{"roll": roll}]], typed_dice=True))
    player.press("Hint")
    assert "about" in player.text(".offer")
    player.press("Full advice", ".advice")
    assert "±" in player.text(".offer") and "about" not in player.text(".offer")


def test_a_position_that_was_edited_elsewhere_gets_no_advice_unseen(visit, with_pig, folder):
    player = visit(write_game(folder, game=PIG, position={"turn_total": 4}))
    write_game(folder, game=PIG, position={"turn_total": 40})
    player.press("Full advice", ".advice, .problem")
    assert not player.has(".advice") and "changed elsewhere" in player.text(".consulting")


def test_a_double_tap_counts_once(visit, folder):
    write_game(folder, typed_dice=True, **BEGUN)
    player = visit("game.yaml")
    for name, count in ("Take it back", 2), ("Play on", 3):
        player.press("blue 6")
        player.tap("ND")
        player.press(name, times=2)
        assert len(moves_in(folder)) == count and not pressed(player, ".tools")
    player.type("t")
    player.tap("PA")
    pick(player, "yellow")
    pick(player, "2", times=2)
    assert player.text(".prompt").startswith("yellow 2. Second") and not pressed(player, ".picker")
    player.press("Undo", times=2)
    assert pressed(player, ".picker") == ["yellow"]


@pytest.mark.parametrize("size", [(360, 640), (375, 553)])
def test_what_a_tap_did_is_in_view_while_the_tutor_speaks(visit, phone, folder, size):
    player = visit(write_game(folder, seed=1, **BEGUN))
    player.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    assert player.sees(".map") and player.sees(".tools") and player.sees(".prompt")
    player.press("blue 6")
    player.tap("ND")
    player.tap("MT")
    assert "Montana is blue" in player.text(".problem") and player.sees(".problem")
    phone.set_offline(True)
    player.press("Take it back")
    assert "does not answer" in player.text(".problem") and player.sees(".problem")
    assert player.sees(".tutor .primary") and len(moves_in(folder)) == 3


def test_a_move_that_cannot_be_saved_is_not_shown_as_played(visit, folder, monkeypatch):
    def full(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    player = visit(write_game(folder, seed=1, **BEGUN))
    player.press("Guard")
    with monkeypatch.context() as patch:
        patch.setattr("rollsim.coach.saving.write_atomically", full)
        player.tap("PA")
    assert "game.yaml" in player.text(".problem") and "No space left" in player.text(".problem")
    assert player.sees(".problem") and "PA" not in player.states(".filled")
    player.tap("PA")
    assert moves_in(folder)[2:] == ["red 3 PA guard"] and not player.has(".problem")


def test_a_sheet_is_confirmed_and_what_is_called_saved_is_in_its_one_file(visit, phone, folder):
    player = visit()
    player.press("Rolling Japan")
    player.press("Set up a sheet", ".picker")
    player.type("5")
    player.tap("Tokyo")
    assert player.text(".doubt") == "Choose the dice to play."
    player.type("1")
    player.tap("Chiba")
    assert sorted(player.states(".clash")) == ["Chiba", "Tokyo"] and player.sees(".problem")
    assert "uard" not in player.text(".editor") + player.text(".problem")
    player.tap("Chiba")
    phone.set_offline(True)
    player.tap("Aomori")
    phone.set_offline(False)
    pick(player, "white", "2", "red", "6")
    assert player.button("Ask the coach").is_disabled() and player.button("Save").is_disabled()
    player.page.get_by_label("Target score").fill("9")
    player.reload()

    player.press("These are right")
    player.press("Save", times=2)
    assert player.text(".saved") == "Saved as my-sheet.yaml."
    sheet = saved(folder, "my-sheet.yaml")
    assert (sheet["sheet"], sheet["target"]) == ({"Aomori": "1", "Tokyo": "5"}, 9)
    player.type("4")
    player.tap("Tokyo")
    assert player.text(".saved").startswith("Not saved") and player.button("Save").is_disabled()
    player.touch(".back", ".home")
    player.touch("text=unsaved sheet", ".editor")
    player.press("These are right")
    player.press("Save")
    assert [path.name for path in folder.iterdir()] == ["my-sheet.yaml"]
    assert saved(folder, "my-sheet.yaml")["sheet"]["Tokyo"] == "4"
    player.press("Ask the coach", ".advice")
    assert "Chance of 9 or fewer" in player.text(".advice") and player.fits_the_phone()


def test_a_mistyped_target_does_not_lock_the_sheet_away(visit, folder):
    player = visit()
    player.press("Set up a sheet", ".picker")
    player.tap("ID")
    player.tap("NE")
    pick(player, "red", "3", "blue", "6")
    player.press("These are right")
    player.page.get_by_label("Target score").fill("99")
    player.reload("main")
    assert player.states(".filled") == ["ID", "NE"]
    player.press("Save")
    assert player.text(".problem").startswith("Target score") and not list(folder.iterdir())


def test_the_review_is_there_after_training_and_a_retry_returns_to_its_place(
    visit, finished, monkeypatch
):
    def untrained(_history):
        raise MissingModelError("Train one with: rollsim train")

    with monkeypatch.context() as patch:
        patch.setattr(SheetHistory, "judge", untrained)
        player = visit(finished)
    assert "rollsim train" in player.text(".review") and not player.has(".findings")
    player.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    player.settle(".findings")
    assert re.search(r"since a blank counts as an X", player.text(".below"))

    retry = player.page.locator(".fault .primary").nth(1)
    retry.scroll_into_view_if_needed()
    top, record = retry.bounding_box()["y"], Path(finished).read_bytes()
    player.touch(retry, ".tray")
    player.type("h")
    while not player.has(".tutor"):
        player.touch(".state.advised")
    player.touch("text=Done", ".findings")
    assert retry.bounding_box()["y"] == pytest.approx(top, abs=2)
    assert Path(finished).read_bytes() == record


def long_named_map(columns):
    names = [f"North{end}" for end in ("gate", "field", "ampton", "umberland")]
    names = [f"{name}{number}" for number in range(12) for name in names][: 2 * columns]
    rows = names[:columns], names[columns:]
    borders = [*pairwise(rows[0]), *pairwise(rows[1]), *zip(*rows, strict=True)]
    colors = "red", "orange", "yellow", "green", "blue", "purple"
    regions = {
        color: {it: [a if b == it else b for a, b in borders if it in (a, b)] for it in names[n::6]}
        for n, color in enumerate(colors)
    }
    return {"regions": regions, "drawing": "\n".join(map(" ".join, rows))}


UNREADABLE = """states => states.filter((state) => {
    const room = state.getBoundingClientRect();
    return [...state.children].some((part) => {
        const range = document.createRange();
        range.selectNodeContents(part);
        const text = range.getBoundingClientRect();
        const spills = [room.left - text.left, text.right - room.right, room.top - text.top, text.bottom - room.bottom];
        return part.textContent && (Math.max(...spills) > 2 || parseFloat(getComputedStyle(part).fontSize) < 8);
    });
}).map((state) => state.dataset.state)"""  # noqa: E501


@pytest.mark.parametrize(("columns", "is_drawn"), [(6, True), (24, True), (24, False)])
def test_every_state_of_a_users_map_can_be_read_in_play_and_in_review(
    visit, folder, columns, is_drawn
):
    sheet_map = long_named_map(columns) | ({} if is_drawn else {"drawing": ""})
    (folder / "map.yaml").write_text(yaml.safe_dump(sheet_map))
    turns = [["red 1 Northgate0", "orange 1 Northfield0"]]
    turns += [["yellow 1 Northampton0", "green 1 Northumberland0"]]
    rules, dice = {"map": "map.yaml", "rounds": 1}, ["blue 1", "purple 1"]
    player = visit(write_game(folder, rules=rules, turns=turns, dice=dice))
    states = player.page.locator(".state")
    assert player.fits_the_phone() and states.evaluate_all(UNREADABLE) == []
    player.tap("Northgate1")
    player.tap("Northfield1")
    player.settle(".review")
    assert states.count() == 2 * columns and states.evaluate_all(UNREADABLE) == []
    player.tap("Northgate0")
    assert "Borders" in player.text(".inspected") and "Northfield0" in player.text(".inspected")
    assert is_drawn or len(player.states(".neighbor")) == 2


def test_a_users_text_stays_text(visit, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    player = visit()
    player.press("<img src=x")
    player.press("Play at a real table", ".picker")
    pick(player, "<u>red", "1", "blue", "4")
    player.tap("<b>A")
    assert saved(folder, "my-game.yaml")["turns"] == [["<u>red 1 <b>A"]]
    player.press(re.compile("^Borders$"))
    player.tap("C")
    assert player.states(".neighbor") == ["B", "D"] and player.states(".examined") == ["C"]
    assert "<script>alert(1)</script>" in player.text(".inspected")
    assert not player.has("#page :is(script, img, u, .state b)") and player.fits_the_phone()


@pytest.mark.parametrize("game", ["rolling-bears", PIG])
def test_the_names_of_seats_and_files_stay_text(visit, with_pig, folder, game):
    seats, name = ["<u>" + "Wolfeschlegel" * 3, "constructor"], "a&b #1 100% 'é'.yaml"
    rules = {} if game == PIG else {"variant": "hollandica"}
    player = visit(write_game(folder, name, game=game, rules=rules, seats=seats))
    player.reload()
    assert all(seat in player.text(".stage") for seat in seats)
    assert not player.has("#page u, .problem") and player.fits_the_phone() and player.sees(".tools")


def test_the_page_needs_no_storage_and_lists_a_date_and_a_score(visit, phone, folder):
    phone.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked'); } })"
    )
    write_game(folder, turns=[["orange 1 ID", "green 1 NE"], ["blue 6 ND", "wild 3 ME"]], seed=1)
    (folder / "nameless.yaml").write_text("turns: []")
    player = visit()
    assert re.search(r"20\d\d(.|\n)*0 Xs\s*Round 1, turn 3", player.text(".shelf a"))
    assert "'game' is missing" in player.text(".doubt")
    player.touch(".shelf a", ".map")
    player.press("Tutor: on")
    assert player.button("Tutor: off").is_visible()
    sheets = player.page.evaluate("[...document.styleSheets].map((sheet) => sheet.href)")
    assert not any("color-mix" in phone.request.get(href).text() for href in sheets)
