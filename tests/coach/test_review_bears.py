import json

import numpy as np
import pytest

from rollsim.coach.reviewing import Review
from rollsim.coach.rollouts import Rollouts
from rollsim.coach.threads import using_threads
from rollsim.games.bears.coach.judge import PoolJudge
from rollsim.simulation.match import records_of_game
from tests.america.sample_games import saved
from tests.bears.setups import table_of
from tests.coach.asking import history_of

_LAST_ROLL = ["green 5", "white 5", "blue 5", "grey 5", "black 5"]


def simulated(seats=("heuristic", "heuristic"), variant="hollandica", index=0, **options):
    return records_of_game(table_of(variant, seats, **options), 7, index)[0]


def reviewed(record):
    return Review(history_of(record))


def opening_only(last_take):
    """One round that ends with its opening. Only its first and last turns take anything."""
    colors = ["green", "white", "blue", "grey", "black"]
    rolls = [[f"{color} {face}" for color in colors] for face in (1, 2, 3, 4, 5)]
    turns = [{"roll": roll, "take": []} for roll in [*rolls, _LAST_ROLL]]
    turns[-1] |= last_take
    rules = {"variant": "hollandica", "rounds": 1, "pool_floor": 30, "must_take": False}
    turns[0] |= {"take": rolls[0][:2], "columns": {"green": 2, "white": 1}}
    return {"game": "rolling-bears", "rules": rules, "rounds": [turns]}


@pytest.mark.parametrize(
    ("columns", "cost", "grade"),
    [
        ({"green": 5, "white": 4}, 0, ""),
        ({"green": 1, "white": 2}, 0.5, "blunder"),
        ({}, 1, "blunder"),
    ],
)
def test_a_last_take_costs_what_it_gives_away(columns, cost, grade):
    """Seat 1 has 3 points. The last take scores 9 and wins, 3 and shares, or nothing and loses."""
    review = reviewed(opening_only({"take": _LAST_ROLL[: len(columns)], "columns": columns}))
    last = review.turns[-1].verdict
    assert review.history.scores == [3, sum(columns.values())]
    assert (last.played.seat, last.cost, last.grade) == (1, cost, grade)
    assert review.results == [cost, 1 - cost] == review.course[-1].tolist()
    if cost:
        assert last.best.after.round_points(1)[0] > 3
        assert last.reasons[0].kind == "fewer_points"


def test_a_planted_blunder_is_the_costliest_move_of_its_game():
    record = simulated(rounds=1, must_take=False, pool_floor=30, index=1)
    turns = record["rounds"][0]
    planted = max(range(4, 6), key=lambda index: len(turns[index]["take"]))
    before = reviewed(record)
    turns[planted] = {"roll": turns[planted]["roll"], "take": []}
    del record["scores"]
    worst = reviewed(record).mistakes()[0]
    assert (worst.number, worst.seat, worst.verdict.grade) == (planted + 1, planted % 2, "blunder")
    assert worst.verdict.best.entry["take"] and worst.verdict.reasons
    assert before.turns[planted].verdict.cost < 0.1


def test_noise_alone_makes_no_mistakes(monkeypatch):
    """With rollouts that know nothing of the moves, many look better until they are measured."""
    chance = np.random.default_rng(1)

    def coin_flips(_self, starts, count, _purpose):
        wins = chance.integers(0, 2, (len(starts), count)).astype(float)
        shares = np.stack([wins, 1 - wins], axis=-1)
        return Rollouts(shares, shares)

    monkeypatch.setattr(PoolJudge, "roll_out", coin_flips)
    with using_threads(1):
        review = reviewed(simulated())
    assert sum(turn.verdict.rollouts > 0 for turn in review.turns) > 15
    assert review.mistakes() == []


def test_stopping_at_the_end_of_the_round_gives_the_chances_of_whole_games():
    """A target that is never reached changes no game, but has every rollout played out."""
    chances = []
    for target in {}, {"target_score": 10**6}:
        history = history_of(simulated(["greedy"] * 3, rounds=3, **target))
        state = next(it.before for it in history.choices().values() if it.when == "round 2, turn 3")
        chances.append(history.judge().roll_out([state], 4_000, "test").outcomes[0])
    short, whole = chances
    assert short.mean(axis=0) == pytest.approx(whole.mean(axis=0), abs=0.03)
    assert abs(short.mean(axis=0) - 1 / 3).max() > 0.1
    assert short.std(axis=0).max() < 0.8 * whole.std(axis=0).max()


@pytest.mark.parametrize("variant", ["wuppertal", "hollandica"])
def test_the_decisions_are_those_of_the_record(variant):
    record = simulated(["random"] * 3, variant, rounds=2)
    written = [
        {key: turn[key] for key in keys if key in turn}
        for turns in record["rounds"]
        for turn in turns
        for keys in (["reroll"], ["take", "columns"])
        if keys[0] in turn
    ]
    assert [each.entry for each in history_of(record).choices().values()] == written


def test_the_starter_record_is_told_alike_in_every_form(cli, here, no_pictures):
    cli("init", "bears-record")
    printed = cli("review", "record.yaml").stdout
    data = json.loads(cli("review", "record.yaml", "--json", "--out", "out").stdout)
    page = (here / "out" / "report.md").read_text("utf-8")
    assert "Seat 1 (Ann) won" in printed and "assumed rules" in printed and "| assumed" in page
    mistakes = [each for each in data["mistakes"] if each["confirmed"]]
    assert mistakes[0]["reasons"]
    for each in mistakes:
        cost = each["cost"]
        assert each["grade"] == (
            "blunder" if cost >= 0.1 else "mistake" if cost >= 0.04 else "slip"
        )
        assert cost == data["turns"][each["turn"] - 1]["mistake"]
        assert all(f"cost {cost:.1%} ±" in text for text in (printed, page))
    for seat in data["seats"]:
        own = sum(turn["mistake"] for turn in data["turns"] if turn["seat"] == seat["seat"])
        parts = (seat[name] for name in ("expected", "luck", "gifts", "unexplained"))
        assert seat["cost"] == pytest.approx(own)
        assert sum(parts) - own == pytest.approx(seat["result"])
    first, second = data["seats"]
    assert (first["gifts"], second["gifts"]) == (second["cost"], first["cost"])


def test_a_game_to_a_target_among_four_can_be_reviewed(cli, here):
    options = {"target_score": 40, "next_start": "loser", "turn_order": "snake"}
    record = simulated(["greedy"] * 4, "wuppertal", **options)
    data = json.loads(cli("review", saved(here, record), "--json").stdout)
    assert data["scores"] == record["scores"]
    assert sum(seat["expected"] for seat in data["seats"]) == pytest.approx(1, abs=0.002)


def test_a_position_is_not_a_finished_game(cli):
    cli("init", "bears-position")
    refusal = cli("review", "position.yaml", status=2).stderr
    assert "position.yaml" in refusal and "stops at round 1, turn 3" in refusal


def test_a_game_of_too_many_rounds_is_refused(cli, here):
    record = saved(here, simulated(["greedy"] * 2, rounds=31))
    assert "31 rounds, and a review takes at most 30" in cli("review", record, status=2).stderr
