"""Tune the constants behind Rolling Bears' `heuristic`, by CMA-ES on its margin over `greedy`.

    python benchmarks/tune_bears.py hollandica --minutes 4

It starts from the shipped constants and prints new ones for Bears' policies/weights.py. The
dice come from the purpose "tuning", which no experiment uses, and change with each generation.
"""

import argparse
import time
from dataclasses import replace

import cma
import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.engine.match import Match
from rollsim.engine.table import Player, Table
from rollsim.games.bears.policies import heuristic, weights
from rollsim.games.bears.rules.options import NAME, VARIANTS, resolve_rules
from rollsim.inputs.documents import from_python

# The size of a first step in each constant.
SHARED_STEPS = {
    "race": 0.2,
    "animal_rate": 0.007,
    "die": 0.15,
    "reply_early": 0.2,
    "reply_late": 0.2,
    "follow_early": 0.2,
    "follow_late": 0.2,
    "reroll_reply": 0.2,
}
WUPPERTAL_STEPS = {"larger_set": 0.1, "same_pen": 0.1}
HOLLANDICA_STEPS = {
    "share": 0.08,
    "share_by_value": 0.1,
    "share_by_held": 0.03,
    "share_by_left": 0.03,
    "bonus": 0.15,
    "new_color": 0.3,
    "clumping": 0.2,
    "rival_loss": 0.25,
    "column_need": 0.1,
    "column_spread": 0.25,
}
STEPS = SHARED_STEPS | WUPPERTAL_STEPS | HOLLANDICA_STEPS
POPULATION = 24


def duel(variant: str, tactics: dict[str, float]) -> Table:
    node = from_python(variant)
    seats = Player("heuristic", "heuristic", tactics), Player("greedy", "greedy", {})
    return Table(NAME, resolve_rules({"variant": node}, 2, node), seats, rotate=True)


def margin(table: Table, tuning: weights.Tuning, generation: int, games: int) -> float:
    """The heuristic's mean lead in points under these constants."""
    match = Match(table, seed_for(generation, "tuning"), seed_for(generation, "tuning/policy"))
    memory = heuristic.make_heuristic(match.latest.setup, table.seats[0].params, tuning)
    match.brains[0] = replace(match.brains[0], memory=memory)
    points = match.play(0, games).details["points"]
    return float(points[0].sum() - points[1].sum()) / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("variant", choices=VARIANTS)
    parser.add_argument("--minutes", type=float, default=4, help="of processor time")
    parser.add_argument("--games", type=int, default=6000, help="for each candidate")
    parser.add_argument("--takes-only", action="store_true", help="faster: re-roll as greedy does")
    arguments = parser.parse_args()

    hollandica = arguments.variant == "hollandica"
    start = weights.HOLLANDICA_TUNING if hollandica else weights.WUPPERTAL_TUNING
    names = [*SHARED_STEPS, *(HOLLANDICA_STEPS if hollandica else WUPPERTAL_STEPS)]
    if arguments.takes_only:
        names.remove("reroll_reply")
    tactics = weights.DEFAULT_TACTICS | {"reroll": 0.0 if arguments.takes_only else 1.0}
    table = duel(arguments.variant, tactics)

    def tuning_at(point: np.ndarray) -> weights.Tuning:
        moved = zip(names, point, strict=True)
        return replace(
            start, **{n: round(getattr(start, n) + STEPS[n] * float(x), 4) for n, x in moved}
        )

    settings = {"popsize": POPULATION, "seed": 1, "verbose": -9, "CMA_diagonal": True}
    search = cma.CMAEvolutionStrategy(np.zeros(len(names)), 1.0, settings)
    centers: list[np.ndarray] = []
    deadline = time.process_time() + 60 * arguments.minutes
    while not centers or time.process_time() < deadline:
        points = search.ask()
        margins = [margin(table, tuning_at(p), len(centers), arguments.games) for p in points]
        search.tell(points, [-each for each in margins])
        centers.append(np.array(search.mean))
        print(f"generation {len(centers)}: mean margin {np.mean(margins):.2f}", flush=True)
    # The center wanders with the noise, so its late average is the better estimate.
    print(tuning_at(np.mean(centers[len(centers) * 2 // 3 :], axis=0)))


if __name__ == "__main__":
    main()
