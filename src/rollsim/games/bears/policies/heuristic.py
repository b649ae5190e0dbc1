"""`heuristic`: the best set and re-roll by its weights, after a short look ahead."""

import math
from collections.abc import Mapping

import numpy as np

from rollsim.compiled.bits import count_bits, wide
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import layout, local, new_struct
from rollsim.games.bears.policies import baselines, imagining, rerolling, taking
from rollsim.games.bears.policies.best_sets import best_set
from rollsim.games.bears.policies.deciding import ANY_MOVE, allowed
from rollsim.games.bears.policies.outlook import OUTLOOK, look, with_columns
from rollsim.games.bears.policies.shortlist import SHORTLIST
from rollsim.games.bears.policies.weights import ONE, WEIGHTS, make_weights
from rollsim.games.bears.rules.takes import nearest_allowed

# How hard it looks before it chooses.
EFFORT = layout(
    sets_weighed=np.int64,  # against what they leave
    set_blocks=np.int64,  # blocks of imagined opening rolls for each of those
    sets_kept=np.int64,  # sets around which a re-roll is tried
    batches=np.int64,  # of further re-rolls, each a die or two away from a good one
    blocks=np.int64,  # of imagined rolls for a re-roll at each stage; 0 for no planning
    weighs_replies=np.bool_,  # whether the next player's reply counts while it explores
    tried_again=np.int64,  # the best re-rolls, which go on to the later stages
    finalists=np.int64,  # re-rolls left at the end
)
HEURISTIC = layout(weights=WEIGHTS, effort=EFFORT)


def set_effort(effort: Struct, scale: float) -> None:
    """Work on a re-roll grows in step with `scale`, which is 1 for `heuristic` by default."""
    root = math.sqrt(scale)
    effort["sets_weighed"], effort["set_blocks"], effort["finalists"] = 5, 1, 1
    effort["sets_kept"] = min(math.ceil(3 * root), 12)
    effort["batches"] = math.ceil(4 * root)
    effort["blocks"] = min(math.ceil(0.8 * root), imagining.MAX_BLOCKS)
    # Exploring varies the best two re-rolls, so at least two must be kept.
    effort["tried_again"] = min(max(math.ceil(4 * root), 2), 32)


def make_heuristic(setup: Struct, tactics: Mapping[str, float]) -> Struct:
    memory = new_struct(HEURISTIC)
    memory["weights"] = make_weights(setup, tactics)
    set_effort(memory["effort"], tactics["reroll"])
    return memory


@kernel
def choose_by_weights(setup: Struct, position: Struct, memory: Struct, among: int) -> int:
    moves = local(SHORTLIST)
    if position.rolled:
        taking.rank_sets(setup, memory.weights, position, memory.effort, moves, among)
        take = with_columns(setup, memory.weights, position, moves.moves[0], wide(0))
        if among == ANY_MOVE:
            return take
        return nearest_allowed(take, allowed(among))
    if memory.effort.blocks == 0:
        own = local(OUTLOOK)
        look(setup, memory.weights, position, position.seat, wide(ONE), own)
        keep = best_set(setup, memory.weights, own, position)
        dice = baselines.reroll_around(setup, position, keep)
        if among == ANY_MOVE:
            return dice
        return _nearest(dice, among)
    rerolling.rank_rerolls(setup, memory.weights, position, memory.effort, moves, among)
    return moves.moves[0]


@inline
def _nearest(dice: int, among: int) -> int:
    best = allowed(among).moves[0]
    for index in range(allowed(among).count):
        if count_bits(allowed(among).moves[index] ^ dice) < count_bits(best ^ dice):
            best = allowed(among).moves[index]
    return best
