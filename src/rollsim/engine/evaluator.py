"""The one interface of whatever values a position."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.jit import Struct, kernel, routine
from rollsim.compiled.structs import address, layout, new_struct
from rollsim.engine import any_game
from rollsim.engine.protocol import MAX_SEATS, OVER
from rollsim.engine.stepping import Stepper

# A compiled evaluator, with the values of the latest position that it was given.
EVALUATION = layout(
    game=any_game.GAME,
    entry=np.int64,
    memory_at=np.int64,
    seats=np.int64,
    values=(np.float64, MAX_SEATS),
)


class Evaluator(ABC):
    """A solved table, a network, a look-ahead or rollouts, for one game under one set of rules."""

    @abstractmethod
    def values(self, position: Struct) -> np.ndarray:
        """What each seat can expect from here.

        That is the final score in solo play, and the share of the win at a table.
        """


class CompiledEvaluator(Evaluator):
    """One that compiled code can ask too. It has scratch space, so one thread owns it.

    The kernel `estimate(evaluation, position's address, memory)` fills `evaluation.values`, for
    a game that is not over.
    """

    def __init__(
        self, opening: Stepper, seats: int, estimate: Any, kind: Any, memory: Struct, *held: object
    ) -> None:
        self.mechanics, self.seats = opening.mechanics, seats
        self._held = opening, memory, held  # The struct has only their addresses.
        self.struct = new_struct(EVALUATION)
        self.struct["game"] = any_game.function_table(opening.mechanics, lists_moves=False)
        self.struct["game"]["setup"] = address(opening.setup)
        self.struct["entry"] = entry_address(estimate, EVALUATION, types.int64, kind)
        self.struct["memory_at"], self.struct["seats"] = address(memory), seats

    def values(self, position: Struct) -> np.ndarray:
        _evaluate(self.struct, address(position))
        return np.array(self.struct["values"][: self.seats])


@routine
def evaluate(evaluation: Struct, position: int) -> None:
    """Fill `evaluation.values`."""
    game, values = evaluation.game, evaluation.values
    if any_game.to_move(game, position) != OVER:
        call(evaluation.entry, (evaluation, position, evaluation.memory_at))
    elif evaluation.seats == 1:
        values[0] = any_game.score(game, position, 0)
    else:
        best, winners = any_game.utility(game, position, 0), 0
        for seat in range(1, evaluation.seats):
            best = max(best, any_game.utility(game, position, seat))
        for seat in range(evaluation.seats):
            values[seat] = any_game.utility(game, position, seat) == best
            winners += values[seat] > 0
        for seat in range(evaluation.seats):
            values[seat] /= winners


_evaluate = kernel(evaluate)
