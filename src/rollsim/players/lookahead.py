"""A policy from any compiled evaluator: it makes the move that leads to the best value."""

from collections.abc import Callable

import numpy as np
from numba import types

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct, kernel, routine
from rollsim.compiled.structs import Bot, address, copy_struct, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.evaluator import EVALUATION, CompiledEvaluator, evaluate
from rollsim.engine.protocol import MOVES, Mechanics, bot_for_any_game, kernel_per_game

TIE = 1e-10  # as a share of the values, or absolute below 1

LOOKAHEAD = layout(
    evaluation_at=np.int64,
    list_entry=np.int64,
    advance_entry=np.int64,
    after_at=np.int64,  # room for a position
    sign=np.float64,  # -1 where a lower value is better
)


@kernel_per_game
def every_move_kernel(game: Mechanics) -> Callable[..., int]:
    def list_every_move(setup: Struct, position: Struct, moves: Struct) -> int:
        moves.count = 0
        return 1 if game.list_every_move(setup, position, moves) else 0

    return list_every_move


@kernel_per_game
def advance_kernel(game: Mechanics) -> Callable[..., int]:
    def advance(setup: Struct, position: Struct, move: int, after: Struct) -> int:
        copy_struct(after, position)
        game.apply_listed(setup, after, move)
        return 0

    return advance


@routine
def _best_move(setup: int, position: int, lookahead: Struct, moves: Struct) -> int:
    """Ties go by chance. A fixed order could choose a move that changes nothing, for ever."""
    if moves.count == 1:
        return moves.moves[0]
    evaluation = struct_at(EVALUATION, lookahead.evaluation_at)
    seat = any_game.to_move(evaluation.game, position)
    chosen, best, tied = moves.moves[0], 0.0, 0
    for index in range(moves.count):
        call(lookahead.advance_entry, (setup, position, moves.moves[index], lookahead.after_at))
        evaluate(evaluation, lookahead.after_at)
        value, margin = lookahead.sign * evaluation.values[seat], TIE * max(abs(best), 1.0)
        if tied == 0 or value > best + margin:
            chosen, best, tied = moves.moves[index], value, 1
        elif value >= best - margin:
            tied += 1
            if next_below(any_game.chance_of(evaluation.game, position), tied) == 0:
                chosen = moves.moves[index]
    return chosen


@kernel
def _choose_by_value(setup: int, position: int, lookahead: Struct) -> int:
    moves = local(MOVES)
    call(lookahead.list_entry, (setup, position, moves))
    return _best_move(setup, position, lookahead, moves)


@kernel
def _best_by_value(setup: int, position: int, ranking: Struct) -> int:
    return _best_move(setup, position, struct_at(LOOKAHEAD, ranking.memory), ranking.moves)


def new_lookahead(game: Mechanics) -> Struct:
    lookahead, kinds = new_struct(LOOKAHEAD), (game.SETUP, game.POSITION)
    lookahead["list_entry"] = entry_address(every_move_kernel(game), *kinds, MOVES)
    lookahead["advance_entry"] = entry_address(
        advance_kernel(game), *kinds, types.int64, game.POSITION
    )
    return lookahead


def lookahead_bot(evaluator: CompiledEvaluator, lower_is_better: bool) -> Bot:
    lookahead, after = new_lookahead(evaluator.mechanics), new_struct(evaluator.mechanics.POSITION)
    lookahead["evaluation_at"], lookahead["after_at"] = address(evaluator.struct), address(after)
    lookahead["sign"] = -1 if lower_is_better and evaluator.seats == 1 else 1
    return bot_for_any_game(
        _choose_by_value,
        LOOKAHEAD,
        lookahead,
        keep_alive=(evaluator, after),
        best_of=_best_by_value,
    )
