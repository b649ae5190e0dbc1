"""How hard `heuristic` and `expert` look before they choose."""

import math

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import layout
from rollsim.games.bears.policies.imagining import MAX_BLOCKS

EFFORT = layout(
    sets_weighed=np.int64,  # against what they leave
    set_blocks=np.int64,  # blocks of imagined opening rolls for each of those
    sets_kept=np.int64,  # sets around which a re-roll is tried
    variations=np.int64,  # further re-rolls, each a die or two away from a good one
    blocks=np.int64,  # of imagined rolls for a re-roll at each stage; 0 for no planning
    minds_replies=np.bool_,  # already while exploring
    tried_again=np.int64,  # the best re-rolls, which go on to the later stages
    finalists=np.int64,  # re-rolls left at the end
)


def set_effort(effort: Struct, scale: float) -> None:
    """Work on a re-roll grows in step with `scale`, which is 1 for the plain heuristic."""
    root = math.sqrt(scale)
    effort["sets_weighed"], effort["set_blocks"], effort["finalists"] = 8, 1, 1
    effort["sets_kept"] = min(math.ceil(3 * root), 12)
    effort["variations"] = math.ceil(20 * root)
    effort["blocks"] = min(math.ceil(2 * root), MAX_BLOCKS)
    effort["tried_again"] = min(math.ceil(4 * root), 32)
