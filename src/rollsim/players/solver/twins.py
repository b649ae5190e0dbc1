"""Checking tallies while solving: a position is expanded again with other values in them.

Sampled games miss a rule that looks at a tally only after a rare roll. This meets every roll.
"""

import numpy as np

from rollsim.compiled.bits import wrapping_add
from rollsim.compiled.calls import call
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, struct_at
from rollsim.players.solver.expansion import EDGE, EDGE_SIZE
from rollsim.players.solver.status import DONE, FALSE_TALLY

# What is added to the tallies. The first is tried at every position that is checked.
SHIFTS = (1_001, *range(1, 56), 63, 64, 75, 100, 150, 250, 500, 1_000)
_SHIFT_COUNT = len(SHIFTS)
_THOROUGH_STEPS = 30_000_000  # after these, only a sample of the positions is checked
_SAMPLED = 64

TWINS = layout(openings_at=np.int64, expand_entry=np.int64, setup_at=np.int64)


@routine
def expand_checking(twins: Struct, key: int, position: int, out: Struct) -> int:
    """The first of the openings is the true one, and one follows for each shift."""
    size, digest, settled = 8 * out.identity.words, 0, 0.0
    is_due = out.steps < _THOROUGH_STEPS or key >> 8 & _SAMPLED - 1 == 0
    if not (out.identity.tally_count and is_due):
        out.opening_at = twins.openings_at
        return call(twins.expand_entry, (twins.setup_at, position, out))
    # The true opening comes last, so that its edges are the ones that are left.
    openings, turn = (1, 1 + (key & _SHIFT_COUNT - 1), 0), 0
    while turn < len(openings):
        out.opening_at, slot_mask = twins.openings_at + size * openings[turn], out.slot_mask
        status = call(twins.expand_entry, (twins.setup_at, position, out))
        if status != DONE:
            return status
        # If the table of edges has grown, some of them are not merged, so this turn is taken again.
        if out.slot_mask == slot_mask:
            if turn and (digest != _digest(out) or settled != out.settled):
                return FALSE_TALLY
            digest, settled, turn = _digest(out), out.settled, turn + 1
    return DONE


@inline
def _digest(out: Struct) -> int:
    digest = int(out.side)
    for index in range(out.count):
        edge = struct_at(EDGE, out.edges_at + EDGE_SIZE * index)
        digest = wrapping_add(digest, edge.target ^ int(edge.weight * 2.0**30))
    return digest
