"""`heuristic`: the best set and re-roll by its weights, after a short look ahead."""

from collections.abc import Mapping

from rollsim.core.jit import Record, kernel
from rollsim.core.native import layout, local, new_record
from rollsim.games.bears.baselines import reroll_around
from rollsim.games.bears.effort import EFFORT, set_effort
from rollsim.games.bears.outlook import OUTLOOK, best_set, look, with_columns
from rollsim.games.bears.rerolling import rank_rerolls
from rollsim.games.bears.shortlist import SHORTLIST
from rollsim.games.bears.state import counts_of, wide
from rollsim.games.bears.taking import rank_sets
from rollsim.games.bears.weights import WEIGHTS, WHOLE, Tuning, make_weights

HEURISTIC = layout(weights=WEIGHTS, effort=EFFORT)


def make_heuristic(
    setup: Record, tactics: Mapping[str, float], tuning: Tuning | None = None
) -> Record:
    memory = new_record(HEURISTIC)
    memory["weights"] = make_weights(setup, tactics, tuning)
    set_effort(memory["effort"], tactics["reroll"])
    return memory


@kernel
def reroll_by_weights(setup: Record, position: Record, memory: Record) -> int:
    if memory.effort.blocks == 0:
        own = local(OUTLOOK)
        look(setup, memory.weights, position, position.seat, wide(WHOLE), own)
        keep = best_set(setup, memory.weights, own, counts_of(position))[1]
        return reroll_around(setup, position, keep)
    rerolls = local(SHORTLIST)
    rank_rerolls(setup, memory.weights, position, memory.effort, rerolls)
    return rerolls.moves[0]


@kernel
def take_by_weights(setup: Record, position: Record, memory: Record) -> int:
    sets = local(SHORTLIST)
    rank_sets(setup, memory.weights, position, memory.effort, sets)
    return with_columns(setup, memory.weights, position, sets.moves[0], wide(0))
