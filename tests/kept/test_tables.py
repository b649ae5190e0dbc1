"""The kept tables against the summary, the records, and games stepped through in Python."""

import random
import re
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

import rollsim
from rollsim import america
from rollsim.analyses.records.analysis import records_of
from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.rules.position import OTHER_DIE
from rollsim.simulation.match import matches
from rollsim.workflows.loading import load_experiment
from tests.running import experiment_file

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

PIG = Path(__file__).parents[2] / "examples/pig/pig.py"
ALL = {"games": "all", "rounds": "all", "turns": "all"}
SEAT = ["cell", "game", "seat"]
KID = {"name": "=kid", "policy": "heuristic", "params": {"mistakes": 0.3}, "rules": {"guards": 6}}
BEARS = {"game": "rolling-bears", "policies": ["greedy", "random"]}
RACE = {"variant": "hollandica", "target_score": 150, "turn_order": "snake", "animal_face": 1}
RACE |= {"next_start": "loser", "position_bonus": [0, 3, 9]}
EXPERIMENTS = {
    "solo": {"game": "rolling-japan", "policies": ["greedy"], "sweep": {"rules.rounds": [2, 8]}},
    "america": {
        "game": "rolling-america",
        "policies": ["random", KID],
        "tables": [["=kid", "random", "=kid"], ["random", "random"]],
    },
    "wuppertal": BEARS | {"rules": {"variant": "wuppertal", "rounds": 5, "position_bonus": [1, 7]}},
    "hollandica": BEARS
    | {
        "rules": {"variant": "hollandica", "max_reroll": 30},
        "tables": [["greedy", "random", "greedy"]],
    },
    "race": BEARS | {"players": 3, "rules": RACE},
    "pig": {"game": str(PIG), "policies": ["hold_at", "random"], "tables": [["hold_at", "random"]]},
}


def simulated(name, **keys):
    experiment = EXPERIMENTS[name] | {"games": 40, "seed": 3, "keep": ALL} | keys
    return load_experiment(experiment), rollsim.simulate(experiment)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_tables_add_up_to_the_summary(name):
    _, results = simulated(name, games=300)
    games, summary = results.games, results.summary.set_index(["cell", "policy"])
    assert list(games) == [*SEAT, "policy", "score", "win"]
    assert games[SEAT].equals(games[SEAT].sort_values(SEAT))
    means = games.groupby(["cell", "policy"], observed=True)[["score", "win"]].mean()
    assert len(means) == len(summary)
    for row, (score, win) in means.iterrows():
        wanted = summary.loc[row, "mean"], summary.loc[row, "win_rate"]
        assert (score, win) == pytest.approx(wanted, rel=1e-11, nan_ok=True)
    counts = games.groupby(["cell", "policy", "score"], observed=True).size().to_dict()
    assert counts == {tuple(row): count for *row, count in results.distribution.to_numpy()}
    points = results.rounds.groupby([*SEAT, "policy"], observed=True).points.sum()
    assert points.to_dict() == games.set_index([*SEAT, "policy"]).score.to_dict()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_fact_is_that_of_the_decision(name):
    experiment, results = simulated(name)
    facts, table, wanted = experiment.game.facts, experiment.cells[0].table, []
    for apart, match in enumerate(matches(table, 3, read=facts)):
        decisions = ((state, move) for state, move in match.steps(37) if move != NO_MOVE)
        for number, (real, move) in enumerate(decisions, 1):
            state, seat = real.copy(), apart + real.to_move
            if "=kid" in table.title and move & OTHER_DIE:
                position, move = state.position, move - OTHER_DIE
                position["die"], position["other"] = position["other"], position["die"]
            values = facts.values_in(state, move)
            shown = [
                facts[n].shown(table.rules, v) if facts[n].words else v for n, v in values.items()
            ]
            wanted.append([seat + 1, table.players[table.seating(37)[seat]].name, number, *shown])
    assert list(results.turns) == [*SEAT, "policy", "decision", "move", *facts]
    turns = results.turns.query("cell == 1 and game == 38").drop(columns=["cell", "game", "move"])
    assert turns.to_numpy().tolist() == wanted


def test_americas_moves_and_rounds_are_those_of_its_records():
    experiment, results = simulated("america")
    for sheet in records_of(experiment.cells[0], 3, 20):
        own = f"cell == 1 and game == 20 and seat == {sheet['seat']}"
        moves = [move for turn in sheet["turns"] for move in turn]
        assert results.turns.query(own).move.tolist() == moves
        crosses = [sum(" X " in move for move in moves[6 * n : 6 * n + 6]) for n in range(7)]
        rounds = results.rounds.query(own)
        assert rounds.points.tolist() == [*crosses, sheet["score"] - sum(crosses)]
        assert rounds["round"].tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
    kinds = results.turns.dtypes
    assert [kinds[n].name for n in ("policy", "move", "state", "color")] == ["category"] * 4
    assert (kinds["guard"], kinds["kills"]) == (bool, "int64")


@pytest.mark.parametrize("name", ["wuppertal", "hollandica", "race"])
def test_bears_moves_are_the_keys_of_its_records(name):
    experiment, results = simulated(name)
    cell = experiment.cells[-1]
    for number in range(1, 9):
        (record,), wanted = records_of(cell, 3, number), []
        for turn in (turn for turns in record["rounds"] for turn in turns):
            wanted += [{"reroll": turn["reroll"]}] if "reroll" in turn else []
            wanted.append({key: turn[key] for key in ("take", "columns") if key in turn})
        moves = results.turns.query(f"cell == {cell.number} and game == {number}").move
        assert yaml.safe_load("".join(f"- {{{move}}}\n" for move in moves)) == wanted


def test_bears_first_round_is_a_game_of_one_round():
    _, whole = simulated("wuppertal")
    _, short = simulated("wuppertal", rules=EXPERIMENTS["wuppertal"]["rules"] | {"rounds": 1})
    assert whole.rounds.query("round == 1").points.tolist() == short.games.score.tolist()
    assert set(whole.rounds["round"]) == {1, 2, 3, 4, 5}


def test_a_race_has_rounds_until_the_first_total_reaches_the_target():
    rounds = simulated("race")[1].rounds
    rounds["total"] = rounds.groupby(SEAT).points.cumsum()
    is_reached = rounds.groupby(["cell", "game", "round"]).total.max() >= 150
    by_game = is_reached.groupby(["cell", "game"])
    assert by_game.last().all()
    assert set(by_game.sum()) == {1}
    assert by_game.size().nunique() > 1


def test_a_game_without_rounds_has_one_and_a_log_may_overflow(monkeypatch):
    _, roomy = simulated("pig")
    assert set(roomy.rounds["round"]) == {1}
    assert set(roomy.turns.move) == {"roll", "hold"}
    assert set(roomy.turns.query("hold").move) == {"hold"}
    monkeypatch.setattr("rollsim.simulation.transcript._USUAL_ROWS", 5)
    pd.testing.assert_frame_equal(simulated("pig")[1].turns, roomy.turns)


def test_counts_are_of_each_cells_first_games():
    _, whole = simulated("solo")
    _, part = simulated("solo", keep={"Games": "2.5e1", "rounds": "1k", "turns": "none"})
    assert part.games.equals(whole.games.query("game <= 25").reset_index(drop=True))
    assert part.rounds.equals(whole.rounds)
    with pytest.warns(UserWarning, match="Add 'keep: {turns: all}'"):
        assert part.turns.empty
    assert part.summary.equals(whole.summary)
    assert part.manifest["experiment"]["keep"] == {"games": 25, "rounds": 1000}


@pytest.mark.parametrize(
    ("keep", "words"),
    [
        ("all", "'keep' must be a mapping.*games: all"),
        ("", "must be a mapping, not empty"),
        ({"turns": 1, "000": None}, "a comma ends a number"),
        ({"turn": 5}, "unknown table 'turn'.*'turns'"),
        ({"games": -1}, "'games' must be 'all' or a whole number"),
        ({"rounds": True}, "'rounds' must be 'all' or a whole number"),
        ({"games": "all"}, "1,200,000,000 rows.*limit is 1,000,000,000.*'games: 500000000'"),
    ],
)
def test_bad_requests_are_refused_before_anything_is_written(cli, keep, words):
    message = cli("run", experiment_file(games=600_000_000, keep=keep), status=2).stderr
    assert re.search(f"experiment.yaml, line 1: .*{words}", message), message
    assert not Path("reports").exists()


def test_a_very_large_table_is_announced_before_it_is_played(cli, monkeypatch):
    def stop(*_):
        raise rollsim.RollsimError("stopped")

    monkeypatch.setattr("rollsim.workflows.playing.play_experiment", stop)
    keep = {"games": "all", "rounds": 1000, "turns": 100_000}
    said = cli("run", experiment_file(games=10**8, keep=keep), status=1).stderr
    assert "'games' is very large: about 200,000,000 rows" in said
    assert "'turns' is very large: about 9,600,000 rows" in said
    assert "'rounds'" not in said


def test_the_note_and_the_limit_go_by_rows_in_every_cell(cli, monkeypatch):
    def stop(*_):
        raise rollsim.RollsimError("stopped")

    def said(status, table, games):
        rules, sweep = {"variant": "wuppertal"}, {"rules.rounds": [1, 99]}
        keys = {"game": "rolling-bears", "policies": ["greedy"], "rules": rules, "sweep": sweep}
        file = experiment_file(**keys, games=games, keep={table: "all"})
        return cli("run", file, status=status).stderr

    monkeypatch.setattr("rollsim.workflows.playing.play_experiment", stop)
    # Two seats play 1 round and 99, which makes 200 rows a game.
    assert "'rounds' is very large: about 10,000,000 rows" in said(1, "rounds", 50_000)
    assert "Write 'rounds: 5000000' or less" in said(2, "rounds", 6_000_000)
    assert "'turns' is very large" in said(1, "turns", 2000)
    assert "The limit is 500,000,000" in said(2, "turns", 1_000_000)


def test_a_solo_games_win_is_null():
    rollsim.run(experiment_file(games=5, keep={"games": "all"}), out="out")
    assert pq.read_table("out/games.parquet")["win"].to_pylist() == [None] * 10


LADDER = """
from rollsim.authoring import OVER, GameSpec

def to_move(rules, position):
    return OVER if position.moves == 6 else position.moves % 2

def legal_moves(rules, position, moves):
    moves.append(position.moves)

def apply(rules, position, move):
    position.totals[move % 2] -= move * move
    position.moves += 1

def roll(rules, position, dice):
    pass

def score(rules, position, seat):
    return position.totals[seat]

def round(rules, position):
    return 1 + position.moves // 4

def seat(rules, position) -> bool:
    return 12 // (ZERO_AT - position.moves) > 1

GAME = GameSpec(
    "Ladder", players=2, position={"moves": 0, "totals": [0, 0]}, to_move=to_move, roll=roll,
    legal_moves=legal_moves, apply=apply, score=score, facts=[round, seat],
)
"""


def test_an_authors_facts_give_rounds_and_keep_clear_of_other_columns():
    Path("ladder.py").write_text(LADDER + "ZERO_AT = 9")
    results = rollsim.simulate({"game": "ladder.py", "policies": "random", "keep": ALL}, games=2)
    rounds = results.rounds.query("game == 2")[["seat", "round", "points"]].to_numpy().tolist()
    assert rounds == [[1, 1, -4], [1, 2, -16], [2, 1, -10], [2, 2, -25]]
    turns = results.turns.query("game == 2")
    assert turns.seat.tolist() == [1, 2] * 3
    assert turns.seat_fact.tolist() == [False] * 3 + [True] * 3
    assert results.games.win.tolist() == [1, 0, 1, 0]


def test_a_policy_in_ordinary_python_with_its_own_chance_is_kept():
    def choose(sheet, die, params):
        if sheet.fits(die):
            return america.write(random.choice(list(sheet.fits(die))))
        return america.skip() if sheet.may_skip(die) else america.cross(sheet.blanks(die)[0])

    experiment = {"game": "rolling-america", "policies": [{"policy": choose}], "keep": ALL}
    results = rollsim.run(experiment, games=30)
    assert results.games.score.mean() == pytest.approx(results.summary["mean"][0])
    assert results.rounds.groupby("game").points.sum().tolist() == results.games.score.tolist()
    crosses = results.turns.query("round < 8").groupby(["game", "round"]).cross.sum()
    assert crosses.tolist() == results.rounds.query("round < 8").points.tolist()
    assert rollsim.simulate(experiment, games=30).turns.equals(results.turns)
