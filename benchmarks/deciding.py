"""What `decide` and `subtract_luck` promise: few games, less noise, and no false statements."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np
import yaml
from scipy.stats import norm

import rollsim
from benchmarks.measuring import PIG, ROOT, SEED, Spec, america, run, show
from rollsim.engine.game import LuckModel
from rollsim.engine.table import Table
from rollsim.luck.evaluated import evaluated_luck
from rollsim.players.solver.solution import Solution
from rollsim.players.solver.store import solution_of
from rollsim.players.solver.table import ValueTable
from rollsim.plugins.registry import game_of
from rollsim.simulation.luck import Luck, luck_at
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment
from tests.authoring.exact_pig import first_seat_wins, holding_at

SHORT_PIG = 40  # the target
# The games of a fixed 5% test with 95% power, for a difference of one standard deviation.
FIXED_TEST = (norm.ppf(0.975) + norm.ppf(0.95)) ** 2
GUARD_RULES = ("stuck", "round >= 5 and stuck"), ("always", "round >= 5"), ("stuck", "never")


def duel(first: int, second: int, target: int = SHORT_PIG) -> Spec:
    """Of two Pig players who hold at these turn totals."""
    policies = [
        {"name": name, "policy": "hold_at", "params": {"points": points}}
        for name, points in [("first", first), ("second", second)]
    ]
    tables = [["first", "second"]]
    return {"game": PIG, "rules": {"target": target}, "policies": policies, "tables": tables}


def exact_lead(first: int, second: int) -> float:
    """The second player's win rate less the first's, when each begins half of the games."""
    one, other = holding_at(first), holding_at(second)
    return float(first_seat_wins(SHORT_PIG, other, one) - first_seat_wins(SHORT_PIG, one, other))


def compared(spec: Spec, **overrides: int) -> Any:
    """The row of `comparisons.csv` in wins or, in solo play, in score."""
    rows = rollsim.simulate(spec, threads=1, **overrides).comparisons.set_index("metric")
    return rows.loc["win_rate" if "tables" in spec else "score"]


def margin(row: Any) -> Any:
    return (row["ci_high"] - row["ci_low"]) / 2


def decided(spec: Spec, truth: float, threshold: float, seeds: int) -> tuple[float, float]:
    """The share of runs with a false verdict or an interval that misses, and the mean games."""
    holds = {"better": truth > 0, "worse": truth < 0, "equal": abs(truth) < threshold}
    spec = spec | {"decide": {"win_rate": threshold}}
    rows = [compared(spec, games=10**7, seed=seed) for seed in range(seeds)]
    right = [holds[row["verdict"]] and row["ci_low"] <= truth <= row["ci_high"] for row in rows]
    return 1 - float(np.mean(right)), float(np.mean([row["games"] for row in rows]))


def allowed_games(truth: float, threshold: float) -> float:
    """Twice those of the fixed test. One game's difference in wins is 1 or -1."""
    return float(max(2 * FIXED_TEST * (1 - truth**2) / max(truth, threshold) ** 2, 1000))


def stopping() -> None:
    threshold = exact_lead(30, 20)
    cases = {"none": (20, 20), "at the threshold": (30, 20), "large": (15, 20)}
    for subtracts in False, True:
        for name, players in cases.items():
            truth, spec = exact_lead(*players), duel(*players) | {"subtract_luck": subtracts}
            false, games = decided(spec, truth, threshold, seeds=1000)
            most = allowed_games(truth, threshold)
            what = f"Difference {name} ({truth:.3f}), luck {'off' if subtracts else 'left in'}"
            figure = f"{false:.1%} false, {games:,.0f} games on average"
            show(what, figure, f"5% and {most:,.0f}", false <= 0.05 and games <= most)


def _random_model(_luck: Luck, table: Table) -> LuckModel:
    """The game's own network with random weights, or its solution with random values."""
    game, random = game_of(table), np.random.default_rng(0)
    if game.luck:
        good = game.luck()
        weights = random.integers(-600, 600, good.memory.nbytes // 2, np.int16)
        return replace(good, memory=weights.view(good.kind.dtype)[0])
    solution = solution_of(game, table.rules, len(table.seats))
    entries = np.array(solution.table.entries)
    entries["value"] = random.random(len(entries))
    return evaluated_luck(Solution(solution.problem, ValueTable(entries)).evaluator())


@contextmanager
def bad_models() -> Iterator[None]:
    with patch.object(Luck, "model", _random_model):
        yield


def luck_in_errors(table: Table, games: int, seed: int) -> float:
    """The first seat's mean luck, in standard errors. It is what a mean would be moved by."""
    luck = play(table, seed, 0, games, luck_at([table])).luck
    assert luck is not None
    return float(luck[0].mean() / luck[0].std() * games**0.5)


def _narrowing(spec: Spec, games: int) -> tuple[float, float]:
    """The shares of the games, and of the CPU time, that reach one interval once luck is off."""
    squares, seconds = [], []
    for subtracts in False, True:
        compared(spec | {"subtract_luck": subtracts}, games=200)  # compiles
        began = time.process_time()
        row = compared(spec | {"subtract_luck": subtracts}, games=games, seed=SEED)
        seconds.append(time.process_time() - began)
        squares.append(margin(row) ** 2)
    share = squares[1] / squares[0]
    return share, share * seconds[1] / seconds[0]


def _guard_rules(rules: tuple[str, str]) -> Spec:
    return america(*({"name": r, "policy": "expert", "params": {"guard_when": r}} for r in rules))


def less_luck() -> None:
    for rules in GUARD_RULES:
        games, seconds = _narrowing(_guard_rules(rules), 4000)
        figure = f"{seconds:.2f} of the time, {games:.2f} of the games"
        show("expert guards: '{}' or '{}'".format(*rules), figure, "0.5", seconds <= 0.5)
    for points in (20, 25), (15, 20), (20, 30), (10, 20):
        games, _ = _narrowing(duel(*points, target=100), 100_000)
        show(
            "Pig: hold at {} or {}".format(*points),
            f"{games:.3f} of the games",
            "0.2",
            games <= 0.2,
        )


def no_bias() -> None:
    """With no bias, each seed's mean luck in standard errors is drawn from a standard normal."""
    seeds = range(200)
    for name, spec in ("Pig", duel(15, 20)), ("Rolling America", america("heuristic")):
        table = load_experiment(spec).cells[0].table
        errors = {"its model": [luck_in_errors(table, 500, seed) for seed in seeds]}
        with bad_models():
            errors["a random model"] = [luck_in_errors(table, 500, seed) for seed in seeds]
        for model, each in errors.items():
            pooled = sum(each) / math.sqrt(len(each))
            figure = f"{pooled:+.2f} standard errors in {500 * len(each):,} games"
            show(f"Mean luck in {name}, by {model}", figure, "± 3", abs(pooled) < 3)


def readme_experiment() -> Spec:
    text = (ROOT / "README.md").read_text("utf-8")
    return dict(yaml.safe_load(re.findall(r"```yaml\n([^`]*questions:[^`]*)```", text)[0]))


def readme_question() -> None:
    """Beside the same question with 8,000 games and their luck left in."""
    spec = readme_experiment()
    run(spec, 200, "--threads", 1)  # compiles
    seconds, margins = [], []
    for asked, games in (spec | {"subtract_luck": False}, 8000), (spec, spec["games"]):
        seconds.append(run(asked, games, "--threads", 1).cpu_seconds)
        margins.append(margin(rollsim.load("out").questions))
    share, widest = seconds[1] / seconds[0], max(margins[1] / margins[0])
    figure = f"{seconds[1]:.1f} s for {seconds[0]:.1f} s; margins {widest:.2f} as wide"
    show("The README's question", figure, "half the time", share <= 0.5 and widest <= 1)


def luck() -> None:
    less_luck()
    no_bias()
    readme_question()
