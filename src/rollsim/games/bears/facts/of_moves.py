"""What a player can see or count about a re-roll or a take that is not yet made."""

from rollsim.compiled.bits import count_bits
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import copy_struct, local
from rollsim.engine.facts import FactList
from rollsim.games.bears.facts.table import ANIMALS, COLORS, colors_of, wanted_dice
from rollsim.games.bears.rules import mechanics, shapes, takes
from rollsim.games.bears.rules.position import ANIMAL, COLOR_COUNT, POSITION
from rollsim.games.bears.rules.richest_set import richest_set

facts = FactList()


@inline
def _dice(position: Struct, move: int) -> int:
    return mechanics.dice_of_set(position, move) if position.rolled else move


@facts.add
def size(_setup: Struct, position: Struct, move: int) -> int:
    """the number of dice moved: taken, or re-rolled"""
    return count_bits(_dice(position, move))


@facts.add
def animals(_setup: Struct, position: Struct, move: int) -> int:
    """the number of animals moved"""
    return count_bits(_dice(position, move) & position.showing[ANIMAL])


@facts.add_with(words=ANIMALS)
def animal(_setup: Struct, position: Struct, move: int) -> int:
    """an animal moved, as in `animal == bear`"""
    return colors_of(_dice(position, move) & position.showing[ANIMAL])


@facts.add_with(words=COLORS)
def color(_setup: Struct, position: Struct, move: int) -> int:
    """a color moved, as in `color == black`"""
    return colors_of(_dice(position, move))


@facts.add
def wanted(setup: Struct, position: Struct, move: int) -> int:
    """the number of wanted animals moved: those that would add to an opponent's herd"""
    return count_bits(_dice(position, move) & wanted_dice(setup, position))


@facts.add
def keeps_best(setup: Struct, position: Struct, move: int) -> bool:
    """the move re-rolls no die of the best set, the one that `greedy` would take"""
    if position.rolled:
        return False
    return (
        _dice(position, move) & mechanics.dice_of_set(position, richest_set(setup, position)) == 0
    )


@facts.add
def points(setup: Struct, position: Struct, move: int) -> int:
    """the score of the number dice taken, with the bonus and the best columns; 0 for a re-roll"""
    return takes.number_points(setup, position, move) if position.rolled else 0


@facts.add
def run(_setup: Struct, position: Struct, move: int) -> bool:
    """the move takes a running set"""
    return position.rolled and shapes.is_running(move)


@facts.add
def herd_gain(setup: Struct, position: Struct, move: int) -> int:
    """the growth of the player's herd; 0 for a re-roll"""
    return takes.herd_growth(setup, position, move) if position.rolled else 0


@facts.add
def new_colors(setup: Struct, position: Struct, move: int) -> int:
    """the number of columns newly used; 0 for a re-roll, and in Wuppertal"""
    return count_bits(mechanics.new_colors(setup, position, move)) if position.rolled else 0


@facts.add
def column(setup: Struct, position: Struct, move: int) -> int:
    """the value of the highest column newly used; 0 if it uses none"""
    top = takes.top_column(move) if position.rolled else COLOR_COUNT
    return setup.values[top] if top < COLOR_COUNT else 0


@facts.add
def most_of_color(_setup: Struct, position: Struct, move: int) -> int:
    """the most number dice then held of a color taken; 0 for a re-roll"""
    most = 0
    for each in range(COLOR_COUNT if position.rolled else 0):
        taken = takes.numbers_of(move, each)
        most = max(most, (position.numbers[position.seat, each] + taken) * (taken > 0))
    return most


@facts.add
def points_left(setup: Struct, position: Struct, move: int) -> int:
    """the score left to the next player: `best_points` before their roll; 0 for a re-roll"""
    if not position.rolled:
        return 0
    after = local(POSITION)
    copy_struct(after, position)
    mechanics.apply_take(setup, after, move)
    return takes.number_points(setup, after, richest_set(setup, after))


@facts.add
def ends_round(setup: Struct, position: Struct, move: int) -> bool:
    """the move ends the round; a re-roll never does"""
    if not position.rolled:
        return False
    after = local(POSITION)
    copy_struct(after, position)
    mechanics.apply_take(setup, after, move)
    return mechanics.round_is_over(setup, after)
