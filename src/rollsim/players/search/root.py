"""The choice of the real move: sequential halving, with the same imagined dice for every move."""

import math

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.dice import draw, next_below, next_bits
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import layout, local, struct_at
from rollsim.engine import any_game
from rollsim.engine.protocol import MAX_MOVES, MOVES
from rollsim.players.halving import reorder, rung_budget, survivors
from rollsim.players.search import candidates as picking
from rollsim.players.search.playouts import forget, play_out
from rollsim.players.search.tree import TREE, clear, imagine, simulate

_PILOTS = 2  # playouts that measure how long the game still is
_LEAST_HORIZON, _SHORT_HORIZON = 500, 30  # in moves and rolls
_RESTLESSNESS = 32  # With no end in sight, one move in this many is random, so it cannot stall.
_TRIES = 8  # the playouts in the budget for each candidate; with fewer, a long list adds only noise
_ROUNDS_BEFORE_TREE = 32  # With fewer, a tree would cost time and choose nothing.
_BENEFIT_OF_DOUBT, _DECISIVE = 1.5, 3.0  # in standard errors
# A playout that never spends a power takes it to be free, and would have them all spent at once.
# So each is charged this share of the luck still to come, which falls to nothing at the end.
_PRICE = 0.5
# The lead has a weight of 1 with this many playouts for each candidate, or with playouts this long
# at this budget.
_TRIES_FOR_WINS, _LONG_GAME, _USUAL_BUDGET = 50, 12, 10_000
_MOST_LEAD_WEIGHT = 50.0
_WORK_PER_MOVE = 6  # Listing and sifting a move is charged as this many decisions.
_FIXED_POINT = 2.0**26

_COLUMN = np.int64, MAX_MOVES
ROOT = layout(
    stream=np.int64,
    budget=np.int64,
    tree=TREE,
    candidates=picking.CANDIDATES,
    seat=np.int64,
    rounds=np.int64,  # In a round, each candidate that is still alive is tried once.
    totals=(np.float64, MAX_MOVES),  # of the rewards, by candidate
    # The squared differences between two candidates on the same dice, in this rung.
    squares=np.float64,
    pairs=np.int64,
    alive=layout(count=np.int64, moves=_COLUMN, worths=_COLUMN),  # Its `moves` are indices.
)


@routine
def _try_each(root: Struct, position: int) -> int:
    """Imagine one game after each candidate that is still alive. Gives the work done."""
    tree, playouts, alive = root.tree, root.tree.playouts, root.alive
    key, work, previous = next_bits(root), 0, 0.0
    playouts.usual_gap = (playouts.gaps + 1) / playouts.count
    for place in range(alive.count):
        index = alive.moves[place]
        move = root.candidates.moves[index]
        work += simulate(tree, position, move, key, root.rounds >= _ROUNDS_BEFORE_TREE)
        reward = playouts.rewards[root.seat]
        root.totals[index] += reward
        if place:
            root.squares += (reward - previous) * (reward - previous)
        previous = reward
    root.rounds += 1
    root.pairs += alive.count - 1
    return work


@inline
def _end_rung(root: Struct, position: int) -> None:
    """Drop the worse half of the candidates, or all but one if more work would not pay.

    A candidate is worth its mean reward, with the benefit of the doubt for a favorite.
    """
    alive, noise = root.alive, math.sqrt(root.squares / root.pairs)
    error, best, second = noise / math.sqrt(root.rounds), -math.inf, -math.inf
    root.squares, root.pairs = 0.0, 0
    for place in range(alive.count):
        index = alive.moves[place]
        worth = root.totals[index] / root.rounds
        if index < root.candidates.favorites:
            worth += _BENEFIT_OF_DOUBT * error
        else:
            spent = picking.spent_by(root.tree, position, root.candidates.moves[index])
            worth -= _PRICE * noise * spent
        alive.worths[place] = int(worth * _FIXED_POINT)
        best, second = max(best, worth), max(second, min(best, worth))
    # A tree that has begun to choose may yet overturn a clear lead.
    is_settled = root.rounds >= _TRIES and not root.tree.edge_count
    reorder(alive)
    alive.count = 1 if is_settled and best - second > _DECISIVE * error else survivors(alive.count)


@inline
def _start_afresh(root: Struct) -> None:
    clear(root.tree)
    root.rounds, root.squares, root.pairs = 0, 0.0, 0
    root.alive.count = root.candidates.count
    for index in range(root.candidates.count):
        root.alive.moves[index], root.totals[index] = index, 0.0


@inline
def _best_candidate(root: Struct, position: int, budget: int) -> int:
    _start_afresh(root)
    if not root.tree.playouts.ended:
        # A cut-off is valued against the games that ended, so one round first looks for some.
        _try_each(root, position)
        _start_afresh(root)
        if root.tree.playouts.ended:
            root.candidates.favorites = 0  # They are the moves that fail to end the game.
    while root.alive.count > 1 and budget > 0:
        for_later = budget - rung_budget(root.alive.count, budget)
        while budget > for_later:
            budget -= _try_each(root, position)
        _end_rung(root, position)
    return root.candidates.moves[root.alive.moves[0]]


@inline
def _size_up(root: Struct, position: int) -> tuple[int, int]:
    """Give the decisions in a playout, and the budget that is left.

    Where playouts do not end, long ones tell nothing, so a few short ones must do.
    """
    tree, playouts, decisions = root.tree, root.tree.playouts, 0
    forget(playouts)
    playouts.horizon = max(root.budget // 10, _LEAST_HORIZON)
    for _ in range(_PILOTS):
        key = next_bits(root)
        decisions += play_out(playouts, tree.game.setup, imagine(tree, position, key), draw(key, 1))
    if playouts.ended:
        return decisions // _PILOTS, root.budget - decisions
    playouts.horizon = _SHORT_HORIZON
    return _SHORT_HORIZON, root.budget // 20


@inline
def _lead_weight(root: Struct, length: int) -> float:
    """Playouts that are few, or long, say more about the lead than about who will win."""
    scarcity = _TRIES_FOR_WINS * length * root.candidates.count / root.budget
    distance = length * length / (_LONG_GAME * _LONG_GAME)
    weight = scarcity * scarcity + distance * distance * _USUAL_BUDGET / root.budget
    return min(weight, _MOST_LEAD_WEIGHT)


@routine
def _choose(root: Struct, position: int, moves: Struct, is_free: bool) -> int:
    """Unless it `is_free`, only the listed moves may be made. The list is used up."""
    if moves.count == 1:
        return moves.moves[0]
    tree, candidates = root.tree, root.candidates
    chance = any_game.chance_of(tree.game, position)
    root.stream, candidates.stream = next_bits(chance), next_bits(chance)
    root.seat = any_game.to_move(tree.game, position)
    any_move = moves.moves[next_below(root, moves.count)]

    length, budget = _size_up(root, position)
    most = max(budget // (length * min(length, _TRIES)), 2)

    budget -= min(_WORK_PER_MOVE * moves.count, 2 * budget // 3)
    picking.begin(candidates, tree, position)
    budget -= picking.add_favorites(candidates, tree, position, moves, is_free)
    if is_free and moves.count > most:
        picking.add_ordinary(candidates, tree, position, most)
    picking.add_drawn(candidates, tree, position, moves, max(most, candidates.favorites + 1))
    if not candidates.count:
        return any_move

    tree.playouts.lead_weight = _lead_weight(root, length)
    best = _best_candidate(root, position, max(budget, 1))
    return best if tree.playouts.ended or next_below(root, _RESTLESSNESS) else any_move


@kernel
def choose_by_search(setup: int, position: int, root: Struct) -> int:
    moves, root.tree.game.setup = local(MOVES), setup
    call(root.tree.list_entry, (setup, position, moves))
    return _choose(root, position, moves, True)


@kernel
def best_by_search(setup: int, position: int, ranking: Struct) -> int:
    root, moves = struct_at(ROOT, ranking.memory), local(MOVES)
    root.tree.game.setup, moves.count = setup, ranking.moves.count
    for index in range(moves.count):
        moves.moves[index] = ranking.moves.moves[index]
    return _choose(root, position, moves, False)
