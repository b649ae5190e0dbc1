"""Luck as any game's evaluator sees it: what a roll adds to the value of the position."""

import numpy as np

from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import address, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.chance import THROW, first_throw, next_throw, odds_against
from rollsim.engine.evaluator import EVALUATION, CompiledEvaluator, evaluate
from rollsim.engine.game import LuckModel
from rollsim.engine.protocol import MAX_SEATS

MOST_THROWS = 64  # A roll with more outcomes keeps its luck.
_LOOK_UP_WORK, _NETWORK_WORK = 25, 2000

_MEMORY = layout(evaluation_at=np.int64, thrown_at=np.int64, mean=(np.float64, MAX_SEATS))


@inline
def _add_values(evaluation: Struct, position: int, weight: float, sums: np.ndarray) -> None:
    evaluate(evaluation, position)
    for seat in range(evaluation.seats):
        sums[seat] += weight * evaluation.values[seat]


@kernel
def _solved_luck(meter: Struct, position: int, memory: Struct) -> int:
    evaluation = struct_at(EVALUATION, memory.evaluation_at)
    _add_values(evaluation, meter.before_at, -1.0, meter.luck)
    _add_values(evaluation, position, 1.0, meter.luck)
    meter.work += 2 * _LOOK_UP_WORK
    return 0


@kernel
def _listed_luck(meter: Struct, position: int, memory: Struct) -> int:
    evaluation, throw = struct_at(EVALUATION, memory.evaluation_at), local(THROW)
    for seat in range(meter.seats):
        memory.mean[seat] = 0
    first_throw(throw)
    while True:
        any_game.copy_position(evaluation.game, memory.thrown_at, meter.before_at)
        any_game.throw_dice(evaluation.game, memory.thrown_at, throw)
        if odds_against(throw) > MOST_THROWS:
            return 0
        _add_values(evaluation, memory.thrown_at, 1 / odds_against(throw), memory.mean)
        meter.work += _NETWORK_WORK
        if not next_throw(throw):
            break
    _add_values(evaluation, position, 1.0, meter.luck)
    meter.work += _NETWORK_WORK
    for seat in range(meter.seats):
        meter.luck[seat] -= memory.mean[seat]
    return 0


def evaluated_luck(evaluator: CompiledEvaluator, is_exact: bool = False) -> LuckModel:
    """An exact value before a roll is already the mean over its throws, so none is listed."""
    memory, thrown = new_struct(_MEMORY), new_struct(evaluator.mechanics.POSITION)
    memory["evaluation_at"], memory["thrown_at"] = address(evaluator.struct), address(thrown)
    measure = _solved_luck if is_exact else _listed_luck
    return LuckModel(measure, _MEMORY, memory, keep_alive=(evaluator, thrown))
