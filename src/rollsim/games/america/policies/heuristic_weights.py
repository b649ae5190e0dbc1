"""The named weights of `heuristic`, in Xs. benchmarks/tune_america.py finds the defaults."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import layout, new_struct
from rollsim.games.america.policies.power_conditions import CONDITIONS, may_spend, store_conditions
from rollsim.games.america.rules.options import POWERS
from rollsim.inputs.options import real

_WEIGHTS = (
    real("one_fit", 0.262, -10, 10, "the worth of a blank state where one number fits"),
    real("two_fit", 0.381, -10, 10, "the same, where two numbers fit"),
    real("three_fit", 0.466, -10, 10, "the same, where three numbers fit"),
    real("all_fit", 0.532, -10, 10, "the same, where all six numbers fit"),
    real("open_border", 0.072, -10, 10, "the gain for each neighbor where a number still fits"),
    real("crowding", 0.0296, -10, 10, "the gain for each blank that a region has beyond its dice"),
    real("dupe_crowding", 0.0258, -10, 10, "a dupe's gain for each blank beyond the dice left"),
    real("fade", 1.19, 0.01, 100, "the dice left at which a blank state has half its worth"),
    real("guard_price", 1.09, -10, 10, "what a guard must gain, early in the game"),
    real("guard_hurry", 1.15, 0, 100, "the dice left for each guard at which its price is halved"),
    real("dupe_price", 0.895, -10, 10, "what a dupe must gain, early in the game"),
    real("dupe_hurry", 1.37, 0, 100, "the dice left for each dupe at which its price is halved"),
    real("color_change_price", 0.984, -10, 10, "what a color change must gain, early in the game"),
    real("color_change_hurry", 2.04, 0, 100, "the same as guard_hurry, for color changes"),
)
# A weight that is named after a power counts only where that power may be spent.
WEIGHT_PARAMS = tuple(
    weight.needing(*may_spend(power)) if f"{power}s" in POWERS else weight
    for weight in _WEIGHTS
    for power in [weight.name.rpartition("_")[0]]
)

HEURISTIC = layout(conditions=CONDITIONS, **{weight.name: np.float64 for weight in WEIGHT_PARAMS})


def new_heuristic(params: Mapping[str, Any]) -> Struct:
    """A HEURISTIC record; a parameter left out has its default."""
    memory = new_struct(HEURISTIC)
    store_conditions(params, memory["conditions"])
    for weight in WEIGHT_PARAMS:
        memory[weight.name] = params.get(weight.name, weight.default)
    return memory
