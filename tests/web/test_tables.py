"""Rolling Bears and a game file, by the page's requests."""

import json

import pytest

from tests.web.serving import PIG, Tab, saved, write_game


def pool_game(folder, variant, *turns, **keys):
    keys |= {"game": "rolling-bears", "rules": {"variant": variant}, "rounds": [list(turns)]}
    return write_game(folder, typed_dice=True, **keys)


def names(tab, kinds):
    backdrop = tab.view["backdrop"]
    faces = (backdrop["kinds"][kind] for kind in kinds)
    return [f"{backdrop['colors'][die['color']]['name']} {die['face']}" for die in faces]


def choose(tab, *wanted, **hand):
    pool, dice = tab.view["picture"]["pool"], []
    for name in wanted:
        left = (each for each in pool if each["die"] not in dice)
        dice.append(next(each["die"] for each in left if names(tab, [each["kind"]]) == [name]))
    return tab.do("look", hand={"dice": dice} | hand)["controls"]


def test_the_legal_sets_are_listed_with_their_points_and_narrow_as_dice_are_chosen(client, folder):
    roll = ["green 2", "green 2", "green 2", "green 5", "fish", "fish"]
    tab = Tab(client, pool_game(folder, "wuppertal", {"roll": roll}))
    sets = [(names(tab, it["kinds"]), it["gain"]) for it in tab.view["controls"]["sets"]]
    assert sets == [(["green animal"] * 2, 16), (["green 2"] * 3, 3), (["green 2"] * 2, 2)]
    assert "move" not in tab.view["controls"]  # A player who can take must.
    begun = choose(tab, "green 2")
    assert (begun["set_count"], len(begun["addable"]), begun["problem"]) == (2, 2, "")
    assert "is not a set" in choose(tab, "green 2", "green 5")["problem"]
    assert "is not a set" in choose(tab, "green 2", "green 2", "green 5")["problem"]
    view = tab.do("move", moves=[choose(tab, "green animal", "green animal")["move"]])
    first, second = view["picture"]["seats"]
    assert (first["herd"], first["parts"]["animals"], second["round"]) == (2, 16, 0)
    assert view["next_die"]["colors"] == [1] * 6
    assert tab.refusal("deal", faces=[0])  # a green die, where the white ones are rolled


def test_columns_go_as_wished_and_the_rest_get_the_highest(client, folder):
    roll = ["green 4", "white 4", "blue 4", "grey 1", "bear"]
    tab = Tab(client, pool_game(folder, "hollandica", {"roll": roll}))
    fours = "green 4", "white 4", "blue 4"
    assert choose(tab, *fours)["gain"] == 5 + 4 + 3
    controls = choose(tab, *fours, columns=[[2, 0], [0, 4], [1, 0]])
    assert controls["gain"] == 1 + 4 + 5
    tab.do("move", moves=[controls["move"]])
    assert saved(folder)["rounds"][0][0]["columns"] == {"green": 1, "white": 4, "blue": 5}


def test_each_step_of_a_bots_turn_is_shown_and_too_many_dice_are_refused(client, folder):
    rules = {"variant": "wuppertal", "max_reroll": 2}
    bears = {"game": "rolling-bears", "rules": rules, "players": 4}
    tab = Tab(client, write_game(folder, **bears, seed=1, bots=dict.fromkeys("234", "greedy")))
    assert tab.view["names"] == ["seat 1", "greedy 2", "greedy 3", "greedy 4"]
    tab.do("roll")
    while tab.view["picture"]["turn"] < 8:
        if tab.view["due"] == "bot":
            assert tab.refusal("move", moves=[0])
            tab.do("bot")
        else:
            tab.do("move", typed=tab.do("look", hint=True)["hint"]["moves"][0]["text"])
    frames = [frame["picture"] for frame in tab.do("bot")["frames"]]
    assert [frame["log"][-1]["verb"] for frame in frames] == ["picked up", "rolled"]
    turn, took = saved(folder)["rounds"][0][7], tab.view["picture"]["log"][-1]
    assert len(frames[0]["lifted"]) == len(frames[1]["fresh"]) == len(turn["reroll"])
    assert (took["seat"], sorted(names(tab, took["kinds"]))) == (3, sorted(turn["take"]))
    three = [each["die"] for each in tab.view["picture"]["pool"][:3]]
    assert "at most 2" in tab.refusal("look", hand={"dice": three})


@pytest.mark.parametrize("seats", [["person"] * 3, ["heuristic", "person", "expert"]])
def test_a_new_game_seats_its_players_and_so_does_playing_again(client, folder, seats):
    start = {"game": "rolling-bears", "rules": {"variant": "hollandica"}}
    first = client.ask("new", start=start, seats=seats)["file"]
    again = client.ask("new", start={"file": first})["file"]
    bots = {1: "heuristic", 3: "expert"} if "heuristic" in seats else None
    for record in saved(folder, first), saved(folder, again):
        assert (record["players"], record.get("bots")) == (3, bots)
    assert saved(folder, first)["seed"] != saved(folder, again)["seed"]


def test_a_game_files_position_gets_the_exact_advice(client, with_pig, folder, cli):
    name = write_game(folder, game=PIG, position={"banks": [41, 49], "turn_total": 22})
    (entry,) = client.ask("shelf")["files"]
    assert (entry["kind"], entry["standing"]) == ("position", "41 to 49")
    view = client.ask("try", position={"file": name}, do="look", hint=True)
    assert [move["text"] for move in view["controls"]["moves"]] == ["roll", "hold"]
    best, other = json.loads(cli("advise", folder / name, "--json").stdout)["moves"]
    gap = f"exactly {best['win_chance'] - other['win_chance']:.1%}"
    hinted = [(move["text"], move["figure"]) for move in view["hint"]["moves"]]
    assert hinted == [(best["text"], ""), (other["text"], gap)]
