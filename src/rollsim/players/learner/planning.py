"""Choosing a move by the network's values.

Where a seat makes several moves in a row, it looks through them all, breadth first, up to the
next roll or the next seat. It then takes the shortest way to the best of those *leaves*, so moves
that change nothing, or that undo one another, cannot hold it up.
"""

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.dice import next_below, next_fraction
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import Bot, address, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.chance import THROW, first_throw, next_throw, odds_against
from rollsim.engine.evaluator import EVALUATION, CompiledEvaluator, evaluate
from rollsim.engine.game import Game
from rollsim.engine.protocol import MOVES, OVER, bot_for_any_game
from rollsim.engine.stepping import Stepper
from rollsim.players.learner.encoding import ENCODER, WHOLE, Wiring, encode
from rollsim.players.learner.network import LAYERS, MAX_OUTPUTS, first_score, forward
from rollsim.players.learner.rows import item_at
from rollsim.players.lookahead import LOOKAHEAD, new_lookahead

_MAX_NODES = 96  # decisions that one plan looks into
_MAX_LEAVES = 512  # after this many, it looks into no more
_PLACES = "after_at", "leaf_at", "thrown_at", "game_at"

PLANNER = layout(
    layers=LAYERS,
    evaluation=EVALUATION,  # has the game, and the values of the latest leaf
    steps=LOOKAHEAD,
    encoder=ENCODER,
    network_at=np.int64,
    outputs=np.int64,
    wandering=np.float64,  # the chance of a move at random
    stream=np.int64,
    work=np.int64,  # counts the leaves
    best=(np.float64, MAX_OUTPUTS),
    expected=(np.float64, MAX_OUTPUTS),
    first_moves=(np.int64, _MAX_NODES),  # that lead to each node
    nodes_at=np.int64,
    **dict.fromkeys(_PLACES, np.int64),  # each has room for a position
)


class Planner:
    """A PLANNER for one thread, with all that it points to."""

    def __init__(
        self, game: Game, opening: Stepper, seats: int, wiring: Wiring, network: np.ndarray
    ) -> None:
        self.opening, self.seats = opening, seats
        self.struct = struct = new_struct(PLANNER)
        struct["encoder"], self.arrays = wiring.new_encoder()
        reader = game.facts.reader if struct["encoder"]["facts"] else None
        table = any_game.function_table(game.mechanics, reader, lists_moves=False)
        table["setup"] = address(opening.setup)
        struct["evaluation"]["game"], struct["evaluation"]["seats"] = table, seats
        struct["outputs"] = first_score(seats) + seats
        struct["steps"] = new_lookahead(game.mechanics)
        struct["steps"]["sign"] = -1 if game.lower_is_better and seats == 1 else 1
        words = game.mechanics.POSITION.size // 8
        own = {name: np.zeros(words, np.int64) for name in _PLACES}
        own |= {"nodes_at": np.zeros((_MAX_NODES, words), np.int64), "network_at": network}
        for name, array in own.items():
            struct[name] = array.ctypes.data
        self.arrays |= own

    def bot(self) -> Bot:
        return bot_for_any_game(
            _choose_by_plan, PLANNER, self.struct, keep_alive=self, best_of=_best_by_plan
        )

    def evaluator(self) -> CompiledEvaluator:
        return CompiledEvaluator(self.opening, self.seats, _estimate, PLANNER, self.struct, self)


@routine
def _value(planner: Struct, position: int, mover: int) -> None:
    """Fill `evaluation.values`, in the order of the network's outputs."""
    evaluation, encoder, seats = planner.evaluation, planner.encoder, planner.evaluation.seats
    planner.work += 1
    if mover == OVER:
        evaluate(evaluation, position)
        for seat in range(first_score(seats)):
            evaluation.values[seats + seat] = any_game.score(evaluation.game, position, seat)
        return
    encode(encoder, evaluation.game, position, mover)
    forward(planner.network_at, encoder, planner.layers, seats)
    for out in range(planner.outputs):
        evaluation.values[out] = planner.layers.outputs[out]
    for seat in range(seats):
        evaluation.values[first_score(seats) + seat] += encoder.banked[seat]


@inline
def _keep_as_best(planner: Struct) -> None:
    for out in range(planner.outputs):
        planner.best[out] = planner.evaluation.values[out]


@inline
def _take_as_leaf(planner: Struct, position: int, mover: int) -> None:
    _value(planner, position, mover)
    _keep_as_best(planner)
    any_game.copy_position(planner.evaluation.game, planner.leaf_at, position)


@inline
def list_moves(planner: Struct, position: int, moves: Struct) -> None:
    call(planner.steps.list_entry, (planner.evaluation.game.setup, position, moves))


@inline
def advance(planner: Struct, position: int, move: int, after: int) -> None:
    call(planner.steps.advance_entry, (planner.evaluation.game.setup, position, move, after))


@inline
def _is_a_node(nodes_at: int, count: int, position: int, words: int) -> bool:
    for node in range(count):
        word = 0
        while word < words and (
            item_at(WHOLE, nodes_at, node * words + word).value
            == item_at(WHOLE, position, word).value
        ):
            word += 1
        if word == words:
            return True
    return False


@routine
def _plan(planner: Struct, position: int, seat: int, given: Struct, explores: bool) -> int:
    """Give the best of the given moves, and fill `best`.

    The best leaf is left at `leaf_at` or, when exploring, any leaf.
    """
    game, after, nodes_at = planner.evaluation.game, planner.after_at, planner.nodes_at
    size, later = game.position_size, local(MOVES)
    any_game.copy_position(game, nodes_at, position)
    chosen, best, leaves, nodes, node = given.moves[0], 0.0, 0, 1, 0
    while node < nodes:
        at, moves = nodes_at + node * size, later if node else given
        is_open = leaves < _MAX_LEAVES
        if node and is_open:
            list_moves(planner, at, later)
        for index in range(moves.count if is_open else 1):
            first = planner.first_moves[node] if node else moves.moves[index]
            if is_open:
                advance(planner, at, moves.moves[index], after)
            else:
                any_game.copy_position(game, after, at)
            mover = any_game.to_move(game, after)
            if mover == seat and is_open:
                if _is_a_node(nodes_at, nodes, after, size >> 3):
                    continue
                if nodes < _MAX_NODES:
                    any_game.copy_position(game, nodes_at + nodes * size, after)
                    planner.first_moves[nodes] = first
                    nodes += 1
                    continue
            _value(planner, after, mover)
            value = planner.steps.sign * planner.evaluation.values[seat]
            leaves += 1
            is_best = leaves == 1 or value > best
            if is_best:
                chosen, best = first, value
                _keep_as_best(planner)
            if next_below(planner, leaves) == 0 if explores else is_best:
                any_game.copy_position(game, planner.leaf_at, after)
        node += 1
    if leaves == 0:
        _take_as_leaf(planner, position, seat)
    return chosen


@routine
def look(planner: Struct, position: int, explores: bool) -> None:
    """Fill `best` and `leaf_at` for any position. If no seat is to move, it is its own leaf."""
    mover = any_game.to_move(planner.evaluation.game, position)
    if mover >= 0:
        moves = local(MOVES)
        list_moves(planner, position, moves)
        _plan(planner, position, mover, moves, explores)
    else:
        _take_as_leaf(planner, position, mover)


@routine
def expect(planner: Struct, position: int, most_throws: int) -> bool:
    """Fill `expected` with the mean over the throws that are due, unless they are too many."""
    game, throw = planner.evaluation.game, local(THROW)
    first_throw(throw)
    for out in range(planner.outputs):
        planner.expected[out] = 0
    for _ in range(most_throws):
        any_game.copy_position(game, planner.thrown_at, position)
        any_game.throw_dice(game, planner.thrown_at, throw)
        odds = odds_against(throw)
        if odds > most_throws:
            break
        look(planner, planner.thrown_at, False)
        for out in range(planner.outputs):
            planner.expected[out] += planner.best[out] / odds
        if not next_throw(throw):
            return True
    return False


@routine
def _choose(planner: Struct, position: int, moves: Struct) -> int:
    game = planner.evaluation.game
    if moves.count == 1:
        return moves.moves[0]
    chance = any_game.chance_of(game, position)
    if planner.wandering and next_fraction(chance) < planner.wandering:
        return moves.moves[next_below(chance, moves.count)]
    return _plan(planner, position, any_game.to_move(game, position), moves, False)


@kernel
def _choose_by_plan(_setup: int, position: int, planner: Struct) -> int:
    moves = local(MOVES)
    list_moves(planner, position, moves)
    return _choose(planner, position, moves)


@kernel
def _best_by_plan(_setup: int, position: int, ranking: Struct) -> int:
    return _choose(struct_at(PLANNER, ranking.memory), position, ranking.moves)


@kernel
def _estimate(evaluation: Struct, position: int, planner: Struct) -> int:
    look(planner, position, False)
    for seat in range(evaluation.seats):
        evaluation.values[seat] = planner.best[seat]
    return 0
