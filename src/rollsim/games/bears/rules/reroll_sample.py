"""The re-rolls that are listed, of the many that are legal. The list follows from the position."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, wide
from rollsim.compiled.jit import Struct, routine
from rollsim.engine.protocol import add_move, is_listed
from rollsim.games.bears.rules.mechanics import dice_of_set
from rollsim.games.bears.rules.position import ANIMAL, COLOR_COUNT, dice_of_color
from rollsim.games.bears.rules.richest_set import richest_set


@routine
def add_rerolls(setup: Struct, position: Struct, moves: Struct) -> None:
    """List re-rolls of every size, picking up the richest set, and each animal, first or last."""
    best = dice_of_set(position, richest_set(setup, position))
    animals, none = wide(position.showing[ANIMAL]), wide(0)
    add_move(moves, none)
    for early, late in ((none, best), (best, none)):
        # The first pass singles out no animal, and each later one the animals of one color.
        for color in range(-1, COLOR_COUNT):
            kind = none if color < 0 else animals & dice_of_color(color)
            if color < 0 or kind:
                kind_first = kind, early, late | animals, late, none
                kind_last = none, early, late | animals, late, kind
                all_first = animals, early, late, none, none
                for order in kind_first, kind_last if kind else all_first:
                    _add_sizes(setup, position, order, moves)


@routine
def _add_sizes(setup: Struct, position: Struct, order: tuple[int, ...], moves: Struct) -> None:
    """Pick dice up one by one: two sets first, then those that no set names, and three sets last.

    Within each, green comes first.
    """
    first, second, late, later, last = order
    dice = 0
    for tier in (first, second & ~last, ~(late | last), ~(later | last), ~last, last):
        for die in each_bit(tier & position.pool & ~dice):
            if count_bits(dice) == setup.max_reroll:
                return
            dice |= 1 << die
            if not is_listed(moves, dice):
                add_move(moves, dice)
