"""`search`: a Monte Carlo player that knows only the rules.

It plays each candidate out with `random` in every seat, on imagined dice that are the same for
all, and finds the one with the greatest mean lead by sequential halving.
"""

from collections.abc import Callable

import numpy as np
from numba import types

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.dice import draw, next_below, next_bits
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import Bot, copy_struct, layout, local, new_struct, struct_at
from rollsim.engine import any_game, loop, no_observer, protocol
from rollsim.engine.game import Game, Policy
from rollsim.engine.table import Player, Table
from rollsim.inputs.options import whole
from rollsim.players.halving import sequential_halving

_MAX_CANDIDATES = 256
_ROLLOUTS_PER_CANDIDATE = 8  # with fewer, a longer list of candidates only adds noise

_SEARCH = layout(
    game=any_game.GAME,
    rollout_entry=np.int64,
    match=loop.MATCH,
    seats=np.int64,
    budget=np.int64,
    length=np.int64,  # the decisions of the latest rollout
)
_COLUMN = np.int64, _MAX_CANDIDATES
_CANDIDATES = layout(count=np.int64, moves=_COLUMN, worths=_COLUMN)  # a worth is a sum of leads


@protocol.kernel_per_game
def _rollout_kernel(game: protocol.Mechanics) -> Callable[..., int]:
    play = loop.play_out(game, no_observer)

    def rollout(setup: Struct, position: Struct, search: Struct, move: int, key: int) -> int:
        """The mover's final lead over the best rival, if there is one."""
        seat, ending = game.to_move(setup, position), local(game.POSITION)
        copy_struct(ending, position)
        game.seed_policies(ending, draw(key, 0))
        game.apply(setup, ending, move)
        decisions = play(setup, ending, search.match, draw(key, 1), 0)
        if decisions == loop.ENDLESS:
            raise loop.EndlessGameError
        search.length = 1 + decisions
        rival = 0 if search.seats == 1 else -(1 << 62)
        for other in range(search.seats):
            if other != seat:
                rival = max(rival, game.utility(setup, ending, other))
        return game.utility(setup, ending, seat) - rival

    return rollout


@inline
def _move_to_front(moves: Struct, place: int, index: int) -> None:
    moves.moves[place], moves.moves[index] = moves.moves[index], moves.moves[place]


@inline
def _try_each(context: tuple[int, int, Struct], candidates: Struct) -> int:
    setup, position, search = context
    key, decisions = next_bits(any_game.chance_of(search.game, position)), 0
    for place in range(candidates.count):
        arguments = setup, position, search, candidates.moves[place], key
        candidates.worths[place] += call(search.rollout_entry, arguments)
        decisions += search.length
    return decisions


_best_of = sequential_halving(_try_each)


@routine
def _pick(setup: int, position: int, search: Struct, moves: Struct) -> int:
    candidates, chance = local(_CANDIDATES), any_game.chance_of(search.game, position)
    if moves.count == 1:
        return moves.moves[0]
    call(search.rollout_entry, (setup, position, search, moves.moves[0], next_bits(chance)))
    affordable = max(search.budget // (search.length * _ROLLOUTS_PER_CANDIDATE), 2)
    candidates.count = min(affordable, moves.count, _MAX_CANDIDATES)
    for place in range(candidates.count):
        _move_to_front(moves, place, place + next_below(chance, moves.count - place))
        candidates.moves[place], candidates.worths[place] = moves.moves[place], 0
    return _best_of((setup, position, search), candidates, search.budget - search.length)


@kernel
def _choose_by_rollouts(setup: int, position: int, search: Struct) -> int:
    moves, search.game.setup = local(protocol.MOVES), setup
    any_game.list_moves(search.game, position, search.game.all_families, moves)
    return _pick(setup, position, search, moves)


@kernel
def _best_by_rollouts(setup: int, position: int, ranking: Struct) -> int:
    return _pick(setup, position, struct_at(_SEARCH, ranking.memory), ranking.moves)


def _bot(game: Game, player: Player, table: Table) -> Bot:
    search = new_struct(_SEARCH)
    random, mechanics = game.random_bot(table), game.mechanics
    search["game"] = any_game.function_table(mechanics)
    kinds = mechanics.SETUP, mechanics.POSITION, _SEARCH, types.int64, types.int64
    search["rollout_entry"] = entry_address(_rollout_kernel(mechanics), *kinds)
    search["match"]["entries"], search["match"]["memories"] = random.entry, random.memory_address
    search["seats"], search["budget"] = len(table.seats), player.params["budget"]
    return protocol.bot_for_any_game(
        _choose_by_rollouts, _SEARCH, search, keep_alive=random, best_of=_best_by_rollouts
    )


SEARCH = Policy(
    "knows only the rules: plays each move out at random, and keeps the best",
    _bot,
    (whole("budget", 10_000, 1, 10**8, "about how many decisions it imagines for each real one"),),
    takes_habits=True,
)
