import json
import shlex
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from rollsim.cli import commands
from rollsim.coach import saving
from rollsim.coach.records import read_game_file
from rollsim.games.america.page.table import GameView
from rollsim.web.application import make_application
from rollsim.workflows.training import courses_of
from tests.web.serving import ODD_MAP, Client, Tab, saved, write_game

BLUE = {"MT", "ND", "SD", "MN", "IA", "WI", "IL", "IN", "MI"}


@pytest.fixture
def table(client, folder):
    def sit(*dice, **keys):
        return Tab(client, write_game(folder, typed_dice=True, dice=list(dice), **keys))

    return sit


def test_legal_states_are_lit_and_the_rest_say_why_not(table, folder):
    tab = table("blue 6", "red 1", turns=[["orange 1 ID", "green 4 NE"]])
    tab.hold("blue")
    assert tab.lit() == BLUE - {"MT", "SD", "IA"}
    assert tab.mark("MT")["fits"] == [1, 2] and tab.mark("SD")["fits"] == [3, 4, 5]
    assert tab.mark("WY")["fits"] == [] and not tab.mark("WY")["entry"]
    assert {tab.colors[color] for color in tab.view["bag"]} == {"yellow", "purple", "wild"}
    before = (folder / "game.yaml").read_bytes()
    assert "clashes with the 1 in Idaho" in tab.tap("MT")["refusal"]
    assert "A color change can" in tab.tap("FL")["refusal"]
    assert "Tap the red die" in tab.tap("PA")["refusal"]
    assert tab.tap("ID")["refusal"]
    assert (folder / "game.yaml").read_bytes() == before


def test_powers_combine_and_are_saved_in_notation(table, folder):
    tab = table("blue 6", "red 1")
    tab.hold("blue", dupe=True, guard=True, color_change=True)
    tab.tap("PA")
    assert "PA" not in tab.lit() and "turns" not in saved(folder)
    tab.tap("MT")
    assert [power["left"] for power in tab.view["powers"]] == [2, 2, 2]
    tab.tap("OH")  # A 1 may border a guarded 6.
    ((first, second),) = saved(folder)["turns"]
    assert set(first.removeprefix("blue 6 ").split(" + ")) == {"PA guard", "MT"}
    assert second == "red 1 OH"


def test_a_die_that_fits_nowhere_crosses_out_and_one_with_no_room_is_skipped(table, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    rules = {"map": "map.yaml", "rounds": 1}
    tab = table("yellow 6", "blue 1", rules=rules, turns=[["orange 1 C", "wild 1 F"]])
    assert tab.hold("yellow")["taps"]["kind"] == "cross" and tab.lit() == {"D"}
    assert tab.do("skip")["refusal"]
    assert tab.tap("D")["taps"]["may_skip"] and not tab.lit()
    tab.do("skip")
    assert saved(folder)["turns"][1] == ["yellow 6 X D", "blue 1 skip"]


def test_a_real_tables_dice_are_checked_and_undone(client, folder):
    name = client.ask("new", rules={"game": "rolling-japan"}, typed_dice=True)["file"]
    tab = Tab(client, name)
    assert tab.tap("Tokyo")["refusal"] == "No die is waiting."
    assert tab.deal(("white", 3), ("white", 4))["refusal"]
    tab.deal(("white", 3), ("blue", 4))
    assert tab.deal(("red", 3), ("green", 4))["refusal"] == "No dice are due."
    tab.hold("white")
    tab.tap("Tokyo")
    tab.do("undo")
    assert not saved(folder, name)["turns"]
    assert sorted(saved(folder, name)["dice"]) == ["blue 4", "white 3"]
    tab.do("undo")
    assert "dice" not in saved(folder, name)
    assert tab.do("undo")["refusal"] == "There is nothing to take back."


def test_undo_does_not_roll_new_dice(client, folder):
    tab = Tab(client, write_game(folder, seed=3))
    tab.do("roll")
    rolls = []
    for _ in range(2):
        tab.tap(min(tab.lit()))
        rolls.append(tab.tap(min(tab.lit()))["dice"])
        tab.do("undo")
        assert tab.do("undo")["played"] == 0
    assert rolls[0] == rolls[1] != tab.view["dice"]


def test_a_tab_that_is_behind_plays_nothing_and_catches_up(table, client, folder):
    first = table("blue 6", "red 1")
    second = Tab(client, "game.yaml")
    first.hold("blue")
    second.hold("blue")
    first.tap("MT")
    assert "moved on" in second.tap("IL")["refusal"]
    assert second.view["was_behind"] and not first.view.get("was_behind")
    assert saved(folder)["turns"] == [["blue 6 MT"]] and second.mark("MT")["entry"] == "6"
    assert not second.tap("PA")["refusal"]
    assert "moved on" in first.do("undo")["refusal"]
    assert saved(folder)["turns"] == [["blue 6 MT", "red 1 PA"]]


def test_of_taps_that_arrive_together_one_is_played(table, client, folder):
    table("blue 6", "red 1")
    tabs = {code: Tab(Client(client.http.application), "game.yaml") for code in sorted(BLUE)}
    for tab in tabs.values():
        tab.hold("blue")
    with ThreadPoolExecutor(len(tabs)) as pool:
        refusals = list(pool.map(lambda code: tabs[code].tap(code)["refusal"], tabs))
    (played,) = (code for code, refusal in zip(tabs, refusals, strict=True) if not refusal)
    assert saved(folder)["turns"] == [[f"blue 6 {played}"]]
    assert len(list(folder.iterdir())) == 2


@pytest.fixture
def two_servers(site, monkeypatch):
    """Once it has decided to write, each waits for the other to decide too, if it can."""
    meeting, write = threading.Barrier(2, timeout=0.5), saving.write_atomically

    def write_together(*arguments):
        with suppress(threading.BrokenBarrierError):
            meeting.wait()
        write(*arguments)

    monkeypatch.setattr(saving, "write_atomically", write_together)
    return [Client(make_application(site, ["localhost"])) for _ in range(2)]


def test_of_two_servers_tapped_together_one_refuses(two_servers, folder):
    file = write_game(folder, typed_dice=True, dice=["blue 6", "red 1"])
    tabs = {code: Tab(each, file) for code, each in zip(("MT", "IL"), two_servers, strict=True)}
    for tab in tabs.values():
        tab.hold("blue")
    with ThreadPoolExecutor(2) as pool:
        refusals = list(pool.map(lambda code: tabs[code].tap(code)["refusal"], tabs))
    (played,) = (code for code, refusal in zip(tabs, refusals, strict=True) if not refusal)
    assert saved(folder)["turns"] == [[f"blue 6 {played}"]]
    assert [tab.mark(played)["entry"] for tab in tabs.values()] == ["6", "6"]


@pytest.mark.parametrize("action", ["new", "save-sheet"])
def test_two_servers_give_new_files_separate_names(two_servers, folder, action):
    new = {"rules": {"game": "rolling-america"}}
    dice = [{"color": color, "number": 1} for color in (0, 1)]
    request = new if action == "new" else {"draft": new | {"dice": dice}}
    with ThreadPoolExecutor(2) as pool:
        names = set(pool.map(lambda client: client.ask(action, **request)["file"], two_servers))
    assert len(names) == 2 and names == {path.name for path in folder.iterdir()}


def test_a_sheet_on_a_new_map_names_a_file_that_can_be_trained_for(client, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    dice = [{"color": color, "number": 1} for color in (0, 1)]
    draft = {"rules": {"map": "map.yaml", "rounds": 1}, "dice": dice}
    named = shlex.split(client.refusal("advice", position={"draft": draft}).splitlines()[-1])[-1]
    (rules,) = (each.rules for each in courses_of(read_game_file(Path(named))))
    assert (len(rules["map"].states), rules["rounds"]) == (7, 1)


def test_a_move_made_elsewhere_during_an_answer_is_not_undone_unseen(table, folder, monkeypatch):
    tab, view = table("blue 6", "red 1"), GameView.view

    def interrupted(*arguments):
        write_game(folder, turns=[["blue 6 MT"]], dice=["red 1"])
        return view(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(GameView, "view", interrupted)
        assert not tab.do("look")["sheet"][tab.codes.index("MT")]["entry"]
    assert "moved on" in tab.do("undo")["refusal"]
    assert saved(folder)["turns"] == [["blue 6 MT"]]


def test_a_record_typed_by_hand_is_kept(table, folder):
    tab = table("blue 6", "red 1")
    typed = (folder / "game.yaml").read_bytes()
    assert tab.tap(min(tab.lit()))["original"] == "game-original.yaml"
    tab.tap(min(tab.lit()))
    assert (folder / "game-original.yaml").read_bytes() == typed
    assert len(list(folder.iterdir())) == 2


def test_the_terminal_and_the_page_share_a_game(client, folder, cli):
    tab = Tab(client, client.ask("new", rules={"game": "rolling-america"}, typed_dice=True)["file"])
    path = folder / tab.file
    tab.deal(("blue", 6), ("red", 1))
    tab.hold("blue")
    tab.tap("MT")
    ranked = json.loads(cli("advise", path, "--json").stdout)["moves"]
    shown = client.ask("advice", position={"file": tab.file})["moves"]
    assert [move["text"] for move in shown] == [move["move"][0] for move in ranked]
    CliRunner().invoke(commands, ["play", str(path)], input="DE\nquit\n")
    assert tab.do("look")["played"] == 1 and tab.mark("DE")["entry"] == "1"
    assert list(folder.iterdir()) == [path]


def test_the_tutor_and_the_hint_know_a_move_that_kills_two_states(table, folder):
    tab = table("blue 6", "red 3", turns=[["orange 1 ID", "green 1 NE"]])
    tab.hold("blue")
    costs = tab.do("look", hint=True)["hint"]["costs"]
    assert {tab.codes[int(state)] for state in costs} == tab.lit()
    price = {tab.codes[int(state)]: each["cost"] for state, each in costs.items()}
    assert price["ND"] > price["MI"] + 0.5 and min(price.values()) >= 0
    tutor = tab.tap("ND", tutor=True)["tutor"]
    assert float(tutor["cost"]) == pytest.approx(price["ND"], abs=0.1)
    assert tutor["played"] == "blue 6 ND" and "Montana" in " ".join(tutor["reasons"])
    tab.do("take_back")
    assert len(saved(folder)["turns"]) == 1
    assert not tab.tap("ND").get("tutor")
    tab.do("take_back")
    assert not tab.tap(min(price, key=price.get), tutor=True)["tutor"]


def test_the_review_is_the_terminals_and_a_retry_writes_nothing(client, folder, cli, monkeypatch):
    monkeypatch.chdir(folder)
    cli("init", "record")
    before = (folder / "record.yaml").read_bytes()
    told = json.loads(cli("review", "record.yaml", "--json").stdout)
    real = [mistake for mistake in told["mistakes"] if mistake["confirmed"]]
    shown = client.ask("review", file="record.yaml")["mistakes"]
    assert real and [(m["number"], m["grade"], m["reasons"]) for m in shown] == [
        (m["turn"], m["grade"], m["reasons"]) for m in real
    ]
    retry = {"position": {"file": "record.yaml", "turn": real[0]["turn"]}, "do": "look"}
    assert client.ask("try", **retry, moves=real[0]["played"])["verdict"]["grade"]
    assert not client.ask("try", **retry, moves=real[0]["best"])["verdict"]["grade"]
    assert "not waiting" in client.refusal("try", **retry, moves=real[0]["best"] * 2)
    assert (folder / "record.yaml").read_bytes() == before


def test_a_tapped_sheet_is_checked_advised_saved_and_opened(table, client, folder, cli):
    at = table("blue 6", "red 1").codes.index
    draft = {"rules": {"game": "rolling-america"}, "marks": {at("MT"): "1", at("SD"): "6"}}
    assert "with Guard switched on" in client.ask("check-sheet", draft=draft)["problem"]
    assert "clashes" in client.refusal("save-sheet", draft=draft)
    draft["marks"][at("SD")] = "6 guard"
    assert client.ask("check-sheet", draft=draft)["problem"] == "Choose the two dice to play."
    draft |= {"seen": [1, 6], "dice": [{"color": 0, "number": 2}, {"color": 2, "number": 5}]}
    own = ["orange 2 HI", "green 5 TX"]
    moves = client.ask("advice", position={"draft": draft}, moves=own, target=6)["moves"]
    (mine,) = (move for move in moves if move["is_own"])
    assert mine["text"] == ", ".join(own) and "Chance of 6 or fewer" in dict(mine["figures"])
    name = client.ask("save-sheet", draft=draft)["file"]
    sheet = saved(folder, name)
    assert sheet["sheet"] == {"MT": "1", "SD": "6 guard"}
    assert (sheet["round"], sheet["seen"], sheet["left"]["guards"]) == (1, ["blue", "wild"], 2)
    cli("advise", folder / name)
    opened = client.ask("open-sheet", file=name)
    assert saved(folder, client.ask("save-sheet", draft=opened)["file"]) == sheet


def test_a_users_map_plays_without_a_model_and_outlives_its_file(client, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    name = client.ask("new", rules={"map": "map.yaml", "rounds": 1}, typed_dice=True)["file"]
    (folder / "map.yaml").unlink()
    tab = Tab(client, name)
    tab.deal(("<u>red", 2), ("blue", 2))
    tab.hold("<u>red")
    assert "rollsim train" in tab.tap("<b>A", tutor=True, hint=True)["no_model"]
    assert saved(folder, name)["turns"] == [["<u>red 2 <b>A"]]
    assert "rollsim train" in client.refusal("advice", position={"file": name})


def test_the_shelf_tells_files_apart(client, folder):
    write_game(folder, turns=[["blue 4 MT", "red 1 PA"]])
    write_game(folder, "sheet.yaml", round=2, sheet={"MT": 4}, dice=["red 1", "wild 2"])
    write_game(folder, "experiment.yaml", policies=["greedy"])
    write_game(folder, "illegal.yaml", turns=[["blue 4 MT", "orange 1 ID"]])
    (folder / "map.yaml").write_text(ODD_MAP)
    (folder / "empty.yaml").touch()
    (folder / "notes.txt").write_text("mine")
    files = {entry["file"]: entry for entry in client.ask("shelf")["files"]}
    assert {name: entry["kind"] for name, entry in files.items()} == {
        "game.yaml": "game",
        "sheet.yaml": "sheet",
        "illegal.yaml": "unreadable",
        "empty.yaml": "unreadable",
        "map.yaml": "map",
    }
    assert files["empty.yaml"]["problem"].endswith("the file is empty.")
    assert "clashes" in files["illegal.yaml"]["problem"]


def test_a_finished_game_counts_its_blank_states_and_has_no_bag(table, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    turns = [["orange 1 C", "wild 1 F"], ["yellow 6 X D", "blue 1 skip"]]
    tab = table("green 1", "purple 1", rules={"map": "map.yaml", "rounds": 1}, turns=turns)
    for color, code in ("green", "E"), ("purple", "G"):
        assert tab.hold(color)["bag"]
        tab.tap(code)
    assert [tab.view[key] for key in ("crossed", "blank", "score", "bag")] == [1, 2, 3, []]


def draft_of(tab, marks, *dice, **more):
    return more | {
        "rules": {"game": "rolling-america"},
        "marks": {tab.codes.index(code): mark for code, mark in marks.items()},
        "dice": [{"color": tab.colors.index(color), "number": 3} for color in dice],
    }


@pytest.mark.parametrize(
    ("codes", "dice", "guess"),
    [
        ("", "red blue", (1, 1, "", 3)),
        ("TX MT", "red wild", (1, 2, "blue green", 3)),
        ("TX OK", "red blue", (1, 2, "green wild", 3)),
        ("TX MT PA", "wild", (1, 2, "blue green red", 3)),
        ("TX OK MT", "red wild", (1, 2, "blue green", 2)),
        ("TX MT PA FL ME HI", "red blue", (2, 1, "", 3)),
        ("TX MT PA FL ME HI AK VT", "red blue", (2, 2, "orange purple", 3)),
    ],
)
def test_a_sheets_turn_is_guessed_from_its_marks(table, client, codes, dice, guess):
    tab = table("blue 6", "red 1")
    draft = draft_of(tab, dict.fromkeys(codes.split(), "3"), *dice.split())
    view = client.ask("check-sheet", draft=draft)
    seen = " ".join(sorted(tab.colors[color] for color in view["seen"]))
    assert (view["round"], view["turn"], seen, view["left"][1]["left"]) == guess
    assert view["doubts"] == []


def test_a_guess_is_saved_and_a_warning_names_its_control(table, client, folder):
    draft = draft_of(table("blue 6", "red 1"), {"TX": "1", "OK": "6 guard"}, "green", "wild")
    assert client.ask("check-sheet", draft=draft)["doubts"] == []
    sheet = saved(folder, client.ask("save-sheet", draft=draft)["file"])
    assert sheet["round"] == 1 and len({*sheet["seen"]} - {"green", "wild"}) == 2
    assert sheet["left"]["color_changes"] == 1  # Neither the green die nor the wild has been used.
    for control, change in {
        "lower Round": {"round": 2},
        "Raise Guards left": {"left": {"guards": 1}},
        "Lower Color changes left": {"left": {"color_changes": 3}},
    }.items():
        (doubt,) = client.ask("check-sheet", draft=draft | change)["doubts"]
        assert control in doubt
    assert "add to Already used" in client.ask("check-sheet", draft=draft | {"seen": []})["problem"]


def test_half_a_turn_without_its_die_asks_for_one(table, client):
    draft = draft_of(table("blue 6", "red 1"), {"MT": "1"}) | {"round": 1, "seen": [1]}
    problem = client.ask("check-sheet", draft=draft)["problem"]
    assert "Choose one die" in problem and "'dice'" not in problem


def test_a_hint_marks_the_whole_best_turn_whatever_is_in_hand(table):
    tab = table("blue 6", "red 3", turns=[["orange 1 ID", "green 1 NE"]])
    tab.hold("blue")
    hint = tab.do("look", hint=True)["hint"]
    marked = {tab.codes[n]: at["entry"] for n, at in enumerate(hint["sheet"]) if at["marked"]}
    moves = [move.split() for move in hint["best"].split(" (")[0].split(", ")]
    assert marked == {word: move[1] for move in moves for word in move if word in tab.codes}
    assert set(marked) - tab.lit()


@pytest.mark.parametrize("target", [{}, {"target": 0}, {"target": 6}])
def test_advice_leads_with_the_move_and_leaves_its_method_to_the_notes(table, client, target):
    table("blue 6", "red 3", turns=[["orange 1 ID", "green 1 NE"]])
    own = ["blue 6 ND", "red 3 PA"]
    advice = client.ask("advice", position={"file": "game.yaml"}, moves=own, **target)
    best, *others = advice["moves"]
    assert advice["lead"] == f"Play {best['text']}" and not best["reasons"]
    assert target or any("Montana" in " ".join(move["reasons"]) for move in others)
    said = " ".join(advice["explanation"])
    assert said and not any(word in said for word in ("Play ", "evaluator", "rollout", "shortlist"))
    assert "shortlist" in " ".join(advice["notes"])


@pytest.mark.parametrize("dice", [[("red", 3), ("blue", 4)], [("blue", 4), ("red", 3)]])
def test_undoing_a_real_tables_roll_keeps_its_first_die(table, dice):
    tab = table()
    tab.deal(*dice)
    (kept,) = tab.do("undo")["typed"]
    assert (tab.colors[kept["color"]], kept["number"]) == dice[0] and not tab.view["dice"]
