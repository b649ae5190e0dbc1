"""The re-rolls that are listed, of the many that are legal. The list follows from the position."""

from rollsim.compiled.bits import count_bits, without_lowest
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, local
from rollsim.engine.protocol import add_move
from rollsim.games.bears.policies.baselines import greedy_set
from rollsim.games.bears.rules.mechanics import dice_of_set
from rollsim.games.bears.rules.position import ANIMAL, COLOR_COUNT, POSITION, dice_of_color, wide


@routine
def best_dice(setup: Struct, position: Struct) -> int:
    """The set that `greedy` would take now, with ties always broken alike."""
    still = local(POSITION)
    copy_struct(still, position)
    still.stream = 0
    return dice_of_set(position, greedy_set(setup, still))


@inline
def add_rerolls(setup: Struct, position: Struct, moves: Struct) -> None:
    """Every size, with the best set last or first, and each animal last or first."""
    best, animals = best_dice(setup, position), wide(position.showing[ANIMAL])
    none = wide(0)
    add_move(moves, none)
    for early, late in ((none, best), (best, none)):
        _add_sizes(setup, position, (none, early, late | animals, late, none), moves)
        _add_sizes(setup, position, (animals, early, late, none, none), moves)
        for color in range(COLOR_COUNT):
            kind = animals & dice_of_color(color)
            if kind:
                _add_sizes(setup, position, (kind, early, late | animals, late, none), moves)
                _add_sizes(setup, position, (none, early, late | animals, late, kind), moves)


@routine
def _add_sizes(setup: Struct, position: Struct, order: tuple[int, ...], moves: Struct) -> None:
    """Pick dice up one by one: two sets first, then those that no set names, and three sets last.

    Within each, green comes first.
    """
    first, second, late, later, last = order
    dice = 0
    for tier in (first, second & ~last, ~(late | last), ~(later | last), ~last, last):
        rest = tier & position.pool & ~dice
        while rest and count_bits(dice) < setup.max_reroll:
            dice, rest = dice | rest & -rest, without_lowest(rest)
            listed = False
            for index in range(moves.count):
                listed |= moves.moves[index] == dice
            if not listed:
                add_move(moves, dice)
