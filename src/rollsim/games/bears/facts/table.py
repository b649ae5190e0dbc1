"""What several facts ask of the table."""

from collections.abc import Sequence

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.engine.facts import Words
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.games.bears.rules import options
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.position import COLOR_COUNT
from rollsim.text.words import match, quote, suggest


def _words(names: Sequence[str], kind: str) -> Words:
    def bit(_rules: Rules, word: str) -> int:
        if name := match(word, names):
            return names.index(name)
        raise InputError(f"{quote(word)} is no {kind}. {suggest(word, names)}")

    return Words(lambda _rules, bit: names[bit], bit)


COLORS, ANIMALS = _words(options.COLORS, "color"), _words(options.ANIMALS, "animal")


@inline
def colors_of(dice: int) -> int:
    colors = 0
    for die in each_bit(dice):
        colors |= 1 << die // packed.DICE_PER_COLOR
    return colors


@routine
def wanted_dice(setup: Struct, position: Struct) -> int:
    """The pool's animals that would add to a claim which an opponent has begun."""
    dice = 0
    for seat in range(setup.players):
        for color in range(COLOR_COUNT if seat != position.seat and position.herd[seat] else 0):
            pen = position.animals[seat, color]
            if pen == (0 if setup.hollandica else position.herd[seat]):
                dice |= packed.dice_of_color(color)
    return dice & position.showing[packed.ANIMAL]
