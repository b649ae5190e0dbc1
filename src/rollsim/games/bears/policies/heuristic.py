"""`heuristic`: the best set and re-roll by its weights, after a short look ahead."""

from collections.abc import Mapping

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import layout, local, new_struct
from rollsim.games.bears.policies.baselines import reroll_around
from rollsim.games.bears.policies.effort import EFFORT, set_effort
from rollsim.games.bears.policies.outlook import OUTLOOK, best_set, look, with_columns
from rollsim.games.bears.policies.rerolling import rank_rerolls
from rollsim.games.bears.policies.shortlist import SHORTLIST
from rollsim.games.bears.policies.taking import rank_sets
from rollsim.games.bears.policies.weights import WEIGHTS, WHOLE, Tuning, make_weights
from rollsim.games.bears.rules.position import counts_of, wide

HEURISTIC = layout(weights=WEIGHTS, effort=EFFORT)


def make_heuristic(
    setup: Struct, tactics: Mapping[str, float], tuning: Tuning | None = None
) -> Struct:
    memory = new_struct(HEURISTIC)
    memory["weights"] = make_weights(setup, tactics, tuning)
    set_effort(memory["effort"], tactics["reroll"])
    return memory


@kernel
def choose_by_weights(setup: Struct, position: Struct, memory: Struct) -> int:
    moves = local(SHORTLIST)
    if position.rolled:
        rank_sets(setup, memory.weights, position, memory.effort, moves)
        return with_columns(setup, memory.weights, position, moves.moves[0], wide(0))
    if memory.effort.blocks == 0:
        own = local(OUTLOOK)
        look(setup, memory.weights, position, position.seat, wide(WHOLE), own)
        keep = best_set(setup, memory.weights, own, counts_of(position))[1]
        return reroll_around(setup, position, keep)
    rank_rerolls(setup, memory.weights, position, memory.effort, moves)
    return moves.moves[0]
