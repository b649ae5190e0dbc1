"""The race for the Best Animal Set where rank breaks ties. Herds are as `ranked_herd` gives."""

from rollsim.compiled.bits import highest_bit
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.games.bears.policies.weights import ONE
from rollsim.games.bears.rules.position import ALL_COLORS, COLOR_COUNT


@inline
def _tie_chance(own: int, rival: int) -> int:
    """The chance to score if the two end up tied. The smaller herd may grow by any animal."""
    size, rival_size = own >> COLOR_COUNT, rival >> COLOR_COUNT
    if size > rival_size:
        return (highest_bit(own & ALL_COLORS) + 1) * ONE // COLOR_COUNT
    if size < rival_size:
        return (COLOR_COUNT - highest_bit(rival & ALL_COLORS)) * ONE // COLOR_COUNT
    return ONE * (own >= rival) if size else ONE // 2


@inline
def _expected(weights: Struct, stage: int, own: int, rival: int) -> int:
    sizes = stage, own >> COLOR_COUNT, rival >> COLOR_COUNT
    return weights.race[sizes] - weights.in_ties[sizes] * (ONE - _tie_chance(own, rival)) // ONE


@routine
def animals_gain(weights: Struct, stage: int, own: int, grown: int, rival: int) -> int:
    """What a herd's growth adds to its expected points, and takes from the best rival's."""
    gain = _expected(weights, stage, grown, rival) - _expected(weights, stage, own, rival)
    loss = _expected(weights, stage, rival, own) - _expected(weights, stage, rival, grown)
    return gain + loss * weights.rival // ONE
