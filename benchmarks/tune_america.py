"""Tune the weights of Rolling America's `heuristic` with CMA-ES, and print them.

    python benchmarks/tune_america.py --generations 120 --games 3000

The score to lower is a mix of the printed game, the same without guards, and Rolling Japan.
Every generation meets new dice, from a stream that no experiment uses.
"""

import argparse

import cma
import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.engine.match import Match
from rollsim.engine.table import Player, Table
from rollsim.games.america.policies.heuristic import WEIGHT_PARAMS
from rollsim.games.america.rules.options import AMERICA_OPTIONS, JAPAN_OPTIONS
from rollsim.inputs.options import resolve

AMERICA = resolve(AMERICA_OPTIONS, {})
MIX = (
    ("rolling-america", AMERICA, 0.7),
    ("rolling-america", AMERICA | {"guards": 0}, 0.15),
    ("rolling-japan", resolve(JAPAN_OPTIONS, {}), 0.15),
)


def weights_at(point: np.ndarray) -> dict[str, float]:
    """The search is over logarithms of ratios to the defaults, which are all positive."""
    return {
        weight.name: weight.default * float(np.exp(offset))
        for weight, offset in zip(WEIGHT_PARAMS, point, strict=True)
    }


def mixed_score(weights: dict[str, float], games: int, purpose: str) -> float:
    total = 0.0
    for game, rules, share in MIX:
        table = Table(game, rules, (Player("heuristic", "heuristic", weights),))
        played = Match(table, seed_for(0, purpose), 0).play(0, round(games * share))
        total += share * played.scores.mean()
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune Rolling America's heuristic.")
    parser.add_argument("--generations", type=int, default=120)
    parser.add_argument("--games", type=int, default=3000, help="for each candidate")
    parser.add_argument("--spread", type=float, default=0.25, help="of the first generation")
    options = parser.parse_args()
    start = np.zeros(len(WEIGHT_PARAMS))
    search = cma.CMAEvolutionStrategy(
        start, options.spread, {"seed": 1, "popsize": 16, "verbose": -9}
    )
    centers = []
    for generation in range(options.generations):
        points = search.ask()
        purpose = f"tuning {generation}"
        search.tell(points, [mixed_score(weights_at(p), options.games, purpose) for p in points])
        centers.append(search.mean.copy())
    # The center wanders with the dice, so its last quarter is averaged.
    tuned = weights_at(np.mean(centers[len(centers) * 3 // 4 :], axis=0))
    for name, value in tuned.items():
        print(f"{name}: {value:.3g}")
    for label, weights in (("defaults", weights_at(start)), ("tuned", tuned)):
        print(f"# {label}, on other dice: {mixed_score(weights, 20 * options.games, 'check'):.3f}")


if __name__ == "__main__":
    main()
