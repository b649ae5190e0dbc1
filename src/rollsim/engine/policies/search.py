"""`search`: a Monte Carlo player that knows only the rules.

It plays each candidate out with `random` in every seat, on imagined dice that are the same for
all, and drops the worse half again and again (sequential halving: Karnin, Koren and Somekh, 2013).
"""

from collections.abc import Callable

import numpy as np

from rollsim.compiled.bits import highest_bit
from rollsim.compiled.dice import draw, next_below, next_bits
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import Brain, copy_struct, layout, local, new_struct, struct_at
from rollsim.engine import loop, no_details, protocol, registry, stepping
from rollsim.engine.game import Policy
from rollsim.engine.table import Player, Table
from rollsim.inputs.options import whole

_MAX_CANDIDATES = 256
_ROLLOUTS_PER_CANDIDATE = 8  # with fewer, a longer list of candidates only adds noise

_SEARCH = layout(match=loop.MATCH, seats=np.int64, budget=np.int64)
_CANDIDATES = layout(moves=(np.int64, _MAX_CANDIDATES), leads=(np.int64, _MAX_CANDIDATES))


@protocol.inline_per_game
def _imagine(game: protocol.Mechanics) -> Callable[..., tuple[int, int]]:
    play = loop.play_out(game, no_details)

    def imagine(
        setup: Struct, position: Struct, search: Struct, move: int, key: int
    ) -> tuple[int, int]:
        """The mover's final lead over the best rival, if any, and the decisions that it took."""
        seat, ending = game.to_move(setup, position), local(game.POSITION)
        copy_struct(ending, position)
        game.seed_policies(ending, draw(key, 0))
        game.apply(setup, ending, move)
        decisions = 1 + play(setup, ending, search.match, draw(key, 1), 0)
        rival = 0 if search.seats == 1 else -(1 << 62)
        for other in range(search.seats):
            if other != seat:
                rival = max(rival, game.merit(setup, ending, other))
        return game.merit(setup, ending, seat) - rival, decisions

    return imagine


@inline
def _move_to_front(moves: Struct, place: int, index: int) -> None:
    moves.moves[place], moves.moves[index] = moves.moves[index], moves.moves[place]


@inline
def _sort(candidates: Struct, count: int) -> None:
    for place in range(1, count):
        move, lead = candidates.moves[place], candidates.leads[place]
        while place > 0 and candidates.leads[place - 1] < lead:
            candidates.moves[place] = candidates.moves[place - 1]
            candidates.leads[place] = candidates.leads[place - 1]
            place -= 1
        candidates.moves[place], candidates.leads[place] = move, lead


@protocol.routine_per_game
def _pick(game: protocol.Mechanics) -> Callable[..., int]:
    imagine = _imagine(game)

    def pick(setup: Struct, position: Struct, search: Struct, moves: Struct) -> int:
        candidates = local(_CANDIDATES)
        if moves.count == 1:
            return moves.moves[0]
        length = imagine(setup, position, search, moves.moves[0], next_bits(position))[1]
        alive = max(search.budget // (length * _ROLLOUTS_PER_CANDIDATE), 2)
        alive = min(alive, moves.count, _MAX_CANDIDATES)
        for place in range(alive):
            _move_to_front(moves, place, place + next_below(position, moves.count - place))
            candidates.moves[place], candidates.leads[place] = moves.moves[place], 0
        work = search.budget - length
        while alive > 1 and work > 0:
            rest = work - max(work // (highest_bit(alive - 1) + 1), 1)
            while work > rest:
                key = next_bits(position)
                for place in range(alive):
                    lead, length = imagine(setup, position, search, candidates.moves[place], key)
                    candidates.leads[place] += lead
                    work -= length
            _sort(candidates, alive)
            alive = (alive + 1) // 2
        return candidates.moves[0]

    return pick


@protocol.kernel_per_game
def _choose(game: protocol.Mechanics) -> Callable[..., int]:
    pick, list_all = _pick(game), stepping.list_all_moves(game)

    def choose_by_rollouts(setup: Struct, position: Struct, search: Struct) -> int:
        moves = local(protocol.MOVES)
        list_all(setup, position, moves)
        return pick(setup, position, search, moves)

    return choose_by_rollouts


@protocol.kernel_per_game
def _best_of(game: protocol.Mechanics) -> Callable[..., int]:
    pick = _pick(game)

    def best_by_rollouts(setup: Struct, position: Struct, ranking: Struct) -> int:
        return pick(setup, position, struct_at(_SEARCH, ranking.memory), ranking.moves)

    return best_by_rollouts


def _brain(player: Player, table: Table) -> Brain:
    game, search = registry.game_of(table), new_struct(_SEARCH)
    random, mechanics = game.random_brain(table), game.mechanics
    search["match"]["entries"], search["match"]["memories"] = random.entry, random.memory_address
    search["seats"], search["budget"] = len(table.seats), player.params["budget"]
    more = {"keep_alive": random, "best_of": _best_of(mechanics)}
    return protocol.brain_of(_choose(mechanics), mechanics, _SEARCH, search, **more)


SEARCH = Policy(
    "knows only the rules: plays each move out at random, and keeps the best",
    _brain,
    (whole("budget", 10_000, 1, 10**8, "about how many decisions it imagines for each real one"),),
    takes_habits=True,
)
