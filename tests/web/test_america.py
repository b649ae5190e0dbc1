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
from rollsim.web.application import make_application
from rollsim.web.table import Table
from rollsim.workflows.training import courses_of
from tests.web.serving import ODD_MAP, Client, SheetTab, saved, write_game

ON_ODD_MAP = {"game": "rolling-america", "rules": {"map": "map.yaml", "rounds": 1}}
BLUE = {"MT", "ND", "SD", "MN", "IA", "WI", "IL", "IN", "MI"}


@pytest.fixture
def table(client, folder):
    def sit(*dice, **keys):
        return SheetTab(client, write_game(folder, typed_dice=True, dice=list(dice), **keys))

    return sit


def test_legal_states_are_lit_and_the_rest_say_why_not(table, folder):
    tab = table("blue 6", "red 1", turns=[["orange 1 ID", "green 4 NE"]])
    tab.hold("blue")
    assert tab.lit() == BLUE - {"MT", "SD", "IA"}
    assert tab.mark("MT")["fits"] == [1, 2] and tab.mark("SD")["fits"] == [3, 4, 5]
    assert tab.mark("WY")["fits"] == [] and not tab.mark("WY")["entry"]
    assert {tab.colors[color] for color in tab.view["picture"]["bag"]} == {
        "yellow",
        "purple",
        "wild",
    }
    before = (folder / "game.yaml").read_bytes()
    assert "clashes with the 1 in Idaho" in tab.why_not("MT")
    assert "A color change can" in tab.why_not("FL")
    assert "Tap the red die" in tab.why_not("PA")
    assert tab.why_not("ID")
    assert (folder / "game.yaml").read_bytes() == before


def test_powers_combine_and_are_saved_in_notation(table, folder):
    tab = table("blue 6", "red 1")
    tab.hold("blue", dupe=True, guard=True, color_change=True)
    tab.tap("PA")
    assert "PA" not in tab.lit() and "turns" not in saved(folder)
    tab.tap("MT")
    assert [power["left"] for power in tab.view["picture"]["powers"]] == [2, 2, 2]
    tab.tap("OH")  # A 1 may border a guarded 6.
    ((first, second),) = saved(folder)["turns"]
    assert set(first.removeprefix("blue 6 ").split(" + ")) == {"PA guard", "MT"}
    assert second == "red 1 OH"


def test_a_die_that_fits_nowhere_crosses_out_and_one_with_no_room_is_skipped(table, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    rules = {"map": "map.yaml", "rounds": 1}
    tab = table("yellow 6", "blue 1", rules=rules, turns=[["orange 1 C", "wild 1 F"]])
    assert tab.hold("yellow")["controls"]["kind"] == "cross" and tab.lit() == {"D"}
    assert tab.refusal("move", moves=[tab.view["controls"]["skip"]])
    assert tab.tap("D")["controls"]["may_skip"] and not tab.lit()
    tab.do("move", moves=[tab.view["controls"]["skip"]])
    assert saved(folder)["turns"][1] == ["yellow 6 X D", "blue 1 skip"]


def test_a_real_tables_dice_are_checked_and_undone(client, folder):
    name = client.ask("new", start={"game": "rolling-japan"}, typed_dice=True)["file"]
    tab = SheetTab(client, name)
    assert tab.why_not("Tokyo")
    assert "twice" in tab.refusal("deal", faces=tab.faces(("white", 3), ("white", 4)))
    tab.do("deal", faces=tab.faces(("white", 3), ("blue", 4)))
    assert tab.refusal("deal", faces=tab.faces(("red", 3), ("green", 4)))
    tab.hold("white")
    tab.tap("Tokyo")
    tab.do("undo")
    assert not saved(folder, name)["turns"]
    assert sorted(saved(folder, name)["dice"]) == ["blue 4", "white 3"]
    tab.do("undo")
    assert "dice" not in saved(folder, name)
    assert tab.refusal("undo") == "There is nothing to take back."


def test_undo_does_not_roll_new_dice(client, folder):
    tab = SheetTab(client, write_game(folder, seed=3))
    tab.do("roll")
    rolls = []
    for _ in range(2):
        tab.tap(min(tab.lit()))
        rolls.append(tab.tap(min(tab.lit()))["picture"]["dice"])
        tab.do("undo")
        assert tab.do("undo")["picture"]["done"] == 0
    assert rolls[0] == rolls[1] != tab.view["picture"]["dice"]


def test_a_tab_that_is_behind_plays_nothing_and_catches_up(table, client, folder):
    first = table("blue 6", "red 1")
    second = SheetTab(client, "game.yaml")
    first.hold("blue")
    second.hold("blue")
    first.tap("MT")
    assert second.tap("IL")["was_behind"] and not first.view.get("was_behind")
    assert saved(folder)["turns"] == [["blue 6 MT"]] and second.mark("MT")["entry"] == "6"
    assert not second.tap("PA").get("was_behind")
    assert first.do("undo")["was_behind"]
    assert saved(folder)["turns"] == [["blue 6 MT", "red 1 PA"]]


def test_of_taps_that_arrive_together_one_is_played(table, client, folder):
    table("blue 6", "red 1")
    tabs = {code: SheetTab(Client(client.http.application), "game.yaml") for code in sorted(BLUE)}
    for tab in tabs.values():
        tab.hold("blue")
    with ThreadPoolExecutor(len(tabs)) as pool:
        refusals = list(pool.map(lambda code: tabs[code].tap(code).get("was_behind"), tabs))
    (played,) = (code for code, refusal in zip(tabs, refusals, strict=True) if not refusal)
    assert saved(folder)["turns"] == [[f"blue 6 {played}"]]
    assert len(list(folder.iterdir())) == 2


@pytest.fixture
def two_servers(served, monkeypatch):
    """Once it has decided to write, each waits for the other to decide too, if it can."""
    meeting, write = threading.Barrier(2, timeout=0.5), saving.write_atomically

    def write_together(*arguments):
        with suppress(threading.BrokenBarrierError):
            meeting.wait()
        write(*arguments)

    monkeypatch.setattr(saving, "write_atomically", write_together)
    return [Client(make_application(served, ["localhost"])) for _ in range(2)]


def test_of_two_servers_tapped_together_one_refuses(two_servers, folder):
    file = write_game(folder, typed_dice=True, dice=["blue 6", "red 1"])
    tabs = {
        code: SheetTab(each, file) for code, each in zip(("MT", "IL"), two_servers, strict=True)
    }
    for tab in tabs.values():
        tab.hold("blue")
    with ThreadPoolExecutor(2) as pool:
        refusals = list(pool.map(lambda code: tabs[code].tap(code).get("was_behind"), tabs))
    (played,) = (code for code, refusal in zip(tabs, refusals, strict=True) if not refusal)
    assert saved(folder)["turns"] == [[f"blue 6 {played}"]]
    assert [tab.mark(played)["entry"] for tab in tabs.values()] == ["6", "6"]


@pytest.mark.parametrize("action", ["new", "save-sheet"])
def test_two_servers_give_new_files_separate_names(two_servers, folder, action):
    new = {"start": {"game": "rolling-america"}}
    dice = [{"color": color, "number": 1} for color in (0, 1)]
    request = new if action == "new" else {"draft": new | {"dice": dice, "is_confirmed": True}}
    with ThreadPoolExecutor(2) as pool:
        names = set(pool.map(lambda client: client.ask(action, **request)["file"], two_servers))
    assert len(names) == 2 and names == {path.name for path in folder.iterdir()}


def test_a_sheet_on_a_new_map_names_a_file_that_can_be_trained_for(client, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    dice = [{"color": color, "number": 1} for color in (0, 1)]
    draft = {"start": ON_ODD_MAP, "dice": dice, "is_confirmed": True}
    named = shlex.split(client.refusal("advice", position={"draft": draft}).splitlines()[-1])[-1]
    (rules,) = (each.rules for each in courses_of(read_game_file(Path(named))))
    assert (len(rules["map"].states), rules["rounds"]) == (7, 1)


def test_a_move_made_elsewhere_during_an_answer_is_not_undone_unseen(table, folder, monkeypatch):
    tab, view = table("blue 6", "red 1"), Table.view

    def interrupted(*arguments):
        write_game(folder, turns=[["blue 6 MT"]], dice=["red 1"])
        return view(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Table, "view", interrupted)
        assert not tab.do("look")["picture"]["sheet"][tab.codes.index("MT")]["entry"]
    assert tab.do("undo")["was_behind"]
    assert saved(folder)["turns"] == [["blue 6 MT"]]


def test_a_record_typed_by_hand_is_kept(table, folder):
    tab = table("blue 6", "red 1")
    typed = (folder / "game.yaml").read_bytes()
    assert tab.tap(min(tab.lit()))["original"] == "game-original.yaml"
    tab.tap(min(tab.lit()))
    assert (folder / "game-original.yaml").read_bytes() == typed
    assert len(list(folder.iterdir())) == 2


def test_the_terminal_and_the_page_share_a_game(client, folder, cli):
    tab = SheetTab(
        client, client.ask("new", start={"game": "rolling-america"}, typed_dice=True)["file"]
    )
    path = folder / tab.file
    tab.do("deal", faces=tab.faces(("blue", 6), ("red", 1)))
    tab.hold("blue")
    tab.tap("MT")
    ranked = json.loads(cli("advise", path, "--json").stdout)["moves"]
    shown = client.ask("advice", position={"file": tab.file})["moves"]
    assert [move["text"] for move in shown] == [move["move"][0] for move in ranked]
    CliRunner().invoke(commands, ["play", str(path)], input="DE\nquit\n")
    assert tab.do("look")["picture"]["when"] == [0, 1] and tab.mark("DE")["entry"] == "1"
    assert list(folder.iterdir()) == [path]


def test_the_tutor_and_the_hint_know_a_move_that_kills_two_states(table, folder):
    tab = table("blue 6", "red 3", turns=[["orange 1 ID", "green 1 NE"]])
    tab.hold("blue")
    costs = tab.do("look", hint=True)["hint"]["costs"]
    assert {tab.codes[int(state)] for state in costs} == tab.lit()
    price = {tab.codes[int(state)]: each["cost"] for state, each in costs.items()}
    assert price["ND"] > price["MI"] + 0.5 and min(price.values()) >= 0
    tutor = tab.tap("ND", tutor=True)["tutor"]
    assert float(tutor["figure"].removeprefix("about ")) == pytest.approx(price["ND"], abs=0.1)
    assert tutor["half"] == "blue 6 ND" and "Montana" in " ".join(tutor["reasons"])
    tab.do("undo")
    assert len(saved(folder)["turns"]) == 1
    tab.hold("blue")
    assert not tab.tap("ND").get("tutor")
    tab.do("undo")
    tab.hold("blue")
    assert not tab.tap(min(price, key=price.get), tutor=True).get("tutor")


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
    retry = {"position": shown[0]["position"] | {"file": "record.yaml"}, "do": "move"}
    again = client.ask("try", **retry, typed=shown[0]["text"])["verdict"]
    assert not again["is_estimate"]
    assert (again["figure"], again["grade"]) == (shown[0]["figure"], shown[0]["grade"])
    assert not client.ask("try", **retry, typed=shown[0]["better"]["text"])["verdict"]["grade"]
    assert (folder / "record.yaml").read_bytes() == before


def test_once_advice_has_measured_a_move_the_hint_and_the_tutor_show_that_figure(table, client):
    tab = table("wild 6", turns=[["orange 1 ID", "green 1 NE"], ["blue 2 MI"]])
    position = {"file": tab.file}
    priced = tab.do("look", hint=True)["hint"]["costs"]
    worst = max(priced, key=lambda state: priced[state]["cost"])
    tried = client.ask("try", position=position, do="move", place=worst)
    assert tried["verdict"]["is_estimate"] and tried["verdict"]["figure"].startswith("about")
    moves = client.ask("advice", position=position, made=tried["made"])["moves"]
    (gap,) = (dict(move["figures"])["Gap"] for move in moves if move["is_own"])
    assert tab.do("look", hint=True)["hint"]["costs"][worst]["cost"] == float(gap.split()[0])
    assert tab.do("move", place=worst, tutor=True)["tutor"]["figure"] == gap


def flaws_of(client, draft):
    return [flaw["kind"] for flaw in client.ask("check-sheet", draft=draft)["flaws"]]


def test_a_tapped_sheet_is_checked_advised_saved_and_opened(table, client, folder, cli):
    at = table("blue 6", "red 1").codes.index
    draft = {"start": {"game": "rolling-america"}, "marks": {at("MT"): "1", at("SD"): "6"}}
    assert set(client.ask("check-sheet", draft=draft)["clashes"]) == {at("MT"), at("SD")}
    assert "clashes" in client.refusal("save-sheet", draft=draft | {"is_confirmed": True})
    draft["marks"][at("SD")] = "6 guard"
    assert flaws_of(client, draft) == ["DICE_DUE"]
    draft |= {"seen": [1, 6], "dice": [{"color": 0, "number": 2}, {"color": 2, "number": 5}]}
    assert "Confirm" in client.refusal("advice", position={"draft": draft})
    assert "Confirm" in client.refusal("save-sheet", draft=draft)
    draft |= {"is_confirmed": True, "target": 6}
    own, position = "orange 2 HI, green 5 TX", {"draft": draft}
    made = client.ask("try", position=position, do="move", typed=own)["made"]
    moves = client.ask("advice", position=position, made=made)["moves"]
    (mine,) = (move for move in moves if move["is_own"])
    assert mine["text"] == own and "Chance of 6 or fewer" in dict(mine["figures"])
    name = client.ask("save-sheet", draft=draft)["file"]
    sheet = saved(folder, name)
    assert sheet["sheet"] == {"MT": "1", "SD": "6 guard"} and sheet["target"] == 6
    assert (sheet["round"], sheet["seen"], sheet["left"]["guards"]) == (1, ["blue", "wild"], 2)
    cli("advise", folder / name)
    opened = client.ask("open-sheet", file=name)["draft"]
    assert saved(folder, client.ask("save-sheet", draft=opened)["file"]) == sheet


def test_saving_a_sheet_loses_neither_what_was_typed_nor_a_change_made_elsewhere(client, folder):
    left = {"guards": 3, "dupes": 3, "color_changes": 3}
    name = write_game(folder, "sheet.yaml", round=1, left=left, dice=["red 1", "wild 2"])
    typed, opened = (folder / name).read_bytes(), client.ask("open-sheet", file=name)
    assert client.ask("save-sheet", file=name, **opened)["file"] == name
    assert (folder / "sheet-original.yaml").read_bytes() == typed
    assert client.ask("save-sheet", file=name, **opened)["file"] == "my-sheet.yaml"


def test_a_users_map_plays_without_a_model_and_outlives_its_file(client, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    name = client.ask("new", start=ON_ODD_MAP, typed_dice=True)["file"]
    (folder / "map.yaml").unlink()
    tab = SheetTab(client, name)
    tab.do("deal", faces=tab.faces(("<u>red", 2), ("blue", 2)))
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
    (folder / "nameless.yaml").write_text("turns: [[blue 4 MT, red 1 PA]]")
    (folder / "typo.yaml").write_text(ODD_MAP.replace("regions:", "region:"))
    files = {entry["file"]: entry for entry in client.ask("shelf")["files"]}
    assert [files.pop(name)["kind"] for name in ("game.yaml", "sheet.yaml")] == ["game", "position"]
    assert files.pop("map.yaml")["offer"]["start"] == ON_ODD_MAP
    causes = {
        "empty.yaml": "the file is empty",
        "illegal.yaml": "clashes",
        "nameless.yaml": "'game' is missing",
        "typo.yaml": "Did you mean 'regions'",
    }
    assert files.keys() == causes.keys()
    assert all(cause in files[name]["problem"] for name, cause in causes.items())


def test_a_finished_game_counts_its_blank_states_and_has_no_bag(table, folder):
    (folder / "map.yaml").write_text(ODD_MAP)
    turns = [["orange 1 C", "wild 1 F"], ["yellow 6 X D", "blue 1 skip"]]
    tab = table("green 1", "purple 1", rules={"map": "map.yaml", "rounds": 1}, turns=turns)
    for color, code in ("green", "E"), ("purple", "G"):
        assert tab.hold(color)["picture"]["bag"]
        tab.tap(code)
    assert [tab.view["picture"][key] for key in ("crossed", "blank", "bag")] == [1, 2, []]
    assert tab.view["scores"] == [3]


def draft_of(tab, marks, *dice, **more):
    return more | {
        "start": {"game": "rolling-america"},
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
    assert (view["round"], len(view["seen"]) // 2 + 1, seen, view["left"][1]["left"]) == guess
    assert view["flaws"] == []


def test_what_is_odd_about_a_sheet_is_told_by_kind(table, client, folder):
    draft = draft_of(table("blue 6", "red 1"), {"TX": "1", "OK": "6 guard"}, "green", "wild")
    view = client.ask("check-sheet", draft=draft)
    assert not view["flaws"] and len({*view["seen"]} - {2, 6}) == 2
    assert view["left"][2]["left"] == 1  # Neither the green die nor the wild has been used.
    for kind, change in {
        "TOO_FEW_MARKS": {"round": 2},
        "TOO_FEW_CIRCLES": {"left": {"guards": 1}},
        "STRAY_MARKS": {"left": {"color_changes": 3}},
        "TOO_MANY_MARKS": {"seen": []},
    }.items():
        assert flaws_of(client, draft | change) == [kind]


def test_tapping_a_hints_states_plays_the_hint_whatever_is_in_hand(client, folder):
    tab = SheetTab(client, write_game(folder, seed=5))
    tab.do("roll")
    while tab.view["due"] != "over":
        (best,) = tab.do("look", hint=True, hand={"guard": True})["hint"]["moves"]
        marks = zip(tab.codes, best["picture"]["sheet"], strict=True)
        dashed = {code: (at["entry"], at["guarded"]) for code, at in marks if at["marked"]}
        if not dashed:
            tab.do("move", typed=best["text"])
            continue
        tab.tap(code := max(dashed), hint=True)
        assert (tab.mark(code)["entry"], tab.mark(code)["guarded"]) == dashed[code]


def test_a_refusal_speaks_of_guards_only_where_there_are_some(table):
    tab = table("white 6", "red 1", game="rolling-japan")
    tab.hold("white")
    tab.tap("Tokyo")
    tab.hold("red", color_change=True)
    assert tab.why_not("Chiba").endswith("Neighbors may differ by at most 1.")


def test_undo_on_a_typed_record_invents_no_dice(client, folder, cli, monkeypatch):
    monkeypatch.chdir(folder)
    cli("init", "record")
    tab = SheetTab(client, "record.yaml")
    for _ in range(4):  # two moves, their dice, and the move before
        tab.do("undo")
    assert "seed" not in saved(folder, tab.file)
    view = tab.do("move", typed=tab.do("look", hint=True)["hint"]["moves"][0]["text"])
    assert view["due"] == "dice" and not {"seed", "dice"} & saved(folder, tab.file).keys()


def test_advice_is_for_the_position_shown(table, client, folder):
    tab = table("blue 6", "red 3")
    shown = {"file": tab.file, "steps": tab.view["steps"], "stamp": tab.view["stamp"]}
    half = client.ask("try", position=shown, do="move", typed="blue 6 ND")["made"]
    moves = client.ask("advice", position=shown, made=half)["moves"]
    assert all(move["text"].startswith("red 3") and "blue" not in move["text"] for move in moves)
    write_game(folder, turns=[["blue 6 MT", "red 3 PA"]], dice=["green 1", "wild 1"])
    assert "blue 6" in client.ask("advice", position=shown)["moves"][0]["text"]
    write_game(folder, dice=["green 1", "wild 1"])
    assert "changed elsewhere" in client.refusal("advice", position=shown)
