"""How well the policies play, on a seed that no tuning or training uses."""

import json
import time
from pathlib import Path
from typing import Any

import rollsim
from benchmarks.measuring import COMMAND, PIG, SEED, Spec, america, bears, measure, show
from rollsim.stats.intervals import Estimate

# Shares of wins against greedy: release 1.1.0's heuristic at 2, 3 and 4 players, and expert's.
_BEARS_TARGETS = [
    ("wuppertal", (0.609, 0.418, 0.32), 0.62),
    ("hollandica", (0.807, 0.523, 0.388), 0.82),
]


def _play(spec: Spec, games: int) -> tuple[rollsim.Results, float]:
    """The results, and the games in a CPU second once start-up and the report are taken off."""
    seconds = []
    for count in 2, 2, games:
        began = time.process_time()
        results = rollsim.run(spec, games=count, seed=SEED, out="out", fresh=True)
        seconds.append(time.process_time() - began)
    return results, (games - 2) / max(seconds[2] - seconds[1], 1e-3)


def _score(row: Any) -> Estimate:
    return Estimate(row["mean"], row["ci_low"], row["ci_high"])


def _wins(row: Any) -> Estimate:
    return Estimate(row["win_rate"], row["win_ci_low"], row["win_ci_high"])


def _show_lead(what: str, spec: Spec, needed: float) -> None:
    results = _play(spec | {"policies": ["expert", "heuristic"]}, 4000)[0]
    gap = results.comparisons.iloc[0]
    lead = Estimate(gap["diff"], gap["ci_low"], gap["ci_high"])
    expert, heuristic = results.summary["mean"]
    figure = f"{expert:.2f} against {heuristic:.2f}: {lead.text()} Xs fewer"
    show(f"expert against heuristic, {what}", figure, f"{needed:g}", lead.low > needed)


def rolling_america() -> None:
    score = _score(_play(america("heuristic"), 200_000)[0].summary.iloc[0])
    show("heuristic", f"{score.text()} Xs", "8.6", score.high <= 8.6)
    results, rate = _play(america("expert"), 200_000)
    score = _score(results.summary.iloc[0])
    figure = f"{score.text()} Xs at {rate:,.0f} games/s"
    show("expert", figure, "5.8 at 500", score.high <= 5.8 and rate >= 500)
    for guards in range(4):
        _show_lead(f"{guards} guards", america(rules={"guards": guards}), 1)
    _show_lead("Rolling Japan", {"game": "rolling-japan"}, 0)


def training() -> None:
    """Three minutes on a map that no model knows: six rows of eight, in a honeycomb."""
    steps = (0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)
    places = [(row, column) for row in range(6) for column in range(8)]
    regions: dict[str, dict[str, list[str]]] = {f"row{row}": {} for row in range(6)}
    for row, column in places:
        around = [(row + down, column + right) for down, right in steps]
        regions[f"row{row}"][f"s{row}{column}"] = [
            f"s{r}{c}" for r, c in around if (r, c) in places
        ]
    Path("comb.json").write_text(json.dumps({"regions": regions}))
    spec = america("expert", rules={"map": "comb.json"})
    Path("train.json").write_text(json.dumps(spec))
    measure(*COMMAND, "train", "train.json", "--minutes", 3)
    _show_lead("a new map after 3 minutes", spec, 0)


def _duel(
    variant: str, policy: str, rival: str, players: int, games: int, **params: int
) -> tuple[Estimate, float]:
    """One player's share of wins among rivals, and the games in a CPU second."""
    one = {"name": "one", "policy": policy, "params": params}
    tables = [["one"] + [rival] * (players - 1)]
    results, rate = _play(bears(variant, one, rival, tables=tables), games)
    return _wins(results.summary.iloc[0]), rate


def rolling_bears() -> None:
    for variant, fair, strong in _BEARS_TARGETS:
        title = variant.title()
        for players, least in enumerate(fair, 2):
            wins, _ = _duel(variant, "heuristic", "greedy", players, 60_000)
            what = f"{title}: heuristic against greedy, {players} players"
            show(what, wins.percent(), f"{least:.1%}", wins.high >= least)
        wins, rate = _duel(variant, "expert", "greedy", 2, 6000)
        figure, is_met = (
            f"{wins.percent()} at {rate:,.0f} games/s",
            wins.low >= strong and rate >= 25,
        )
        show(f"{title}: expert against greedy", figure, f"{strong:.0%} at 25", is_met)
        cheap, rate = _duel(variant, "expert", "greedy", 2, 12_000, budget=100)
        figure = f"{cheap.percent()} at {rate:,.0f} games/s"
        show(f"{title}: the same with a budget of 100", figure, "weaker", cheap.high < wins.low)
        for players in 2, 3, 4:
            wins, _ = _duel(variant, "expert", "heuristic", players, 3000)
            what = f"{title}: expert among heuristics, {players} players"
            show(what, wins.percent(), "an equal share", wins.low > 1 / players)


def search() -> None:
    duel = {"policies": ["search", "random"], "tables": [["search", "random"]]}
    games = {"Pig": {"game": PIG}} | {
        each.title(): bears(each) for each in ("wuppertal", "hollandica")
    }
    for title, spec in games.items():
        results, rate = _play(spec | duel, 1000)
        wins = _wins(results.summary.iloc[0])
        figure = f"{wins.percent()} at {rate:,.0f} games/s"
        show(f"{title}: search against random", figure, "75%", wins.low >= 0.75)
    for variant in "wuppertal", "hollandica":
        wins, _ = _duel(variant, "search", "greedy", 2, 2000)
        show(f"{variant.title()}: search against greedy", wins.percent())
    results, rate = _play(america("search"), 1000)
    score = _score(results.summary.iloc[0])
    figure = f"{score.text()} Xs at {rate:,.0f} games/s"
    show("America: search", figure, "10.5", score.mean <= 10.5)
