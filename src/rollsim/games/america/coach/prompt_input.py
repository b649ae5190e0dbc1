"""What a player types at the prompt: record notation, in which the die may be left out."""

from contextlib import suppress

from rollsim.coach.records import NotationError, comma_separated
from rollsim.compiled.jit import Struct
from rollsim.errors import InputError
from rollsim.games.america.notation import moves
from rollsim.games.america.notation.faults import draw_problem, explain_fault
from rollsim.games.america.rules.position import WILD, color_of, number_of
from rollsim.games.america.rules.sheet_map import SheetMap, name_key
from rollsim.games.america.rules.stepping import Step, after_move, move_in, waiting_dice
from rollsim.inputs.files import normalized_text
from rollsim.text.words import listed


def typed_dice(sheet_map: SheetMap, position: Struct, line: str) -> list[int]:
    """Two dice that are still in the bag. The comma between them may be left out."""
    words = moves.words_of(" ".join(comma_separated(normalized_text(line))))
    first, rest = moves.split_die(sheet_map, words)
    if not rest:
        raise InputError("a turn has two dice. Type both.")
    second = " ".join(rest[name_key(rest[0]) in moves.AND_WORDS :])
    dice = [first, moves.parse_die(sheet_map, second)]
    if problem := draw_problem(sheet_map, position, [color_of(die) for die in dice]):
        raise InputError(problem)
    return dice


def typed_steps(sheet_map: SheetMap, setup: Struct, position: Struct, line: str) -> list[Step]:
    """One legal move, or two. A line with any fault in it plays nothing."""
    return steps_in(sheet_map, setup, position, comma_separated(normalized_text(line)))


def steps_in(sheet_map: SheetMap, setup: Struct, position: Struct, texts: list[str]) -> list[Step]:
    parts, steps = [moves.words_of(text) for text in texts], []
    if not 0 < len(parts) <= len(waiting_dice(position)):
        raise InputError(f"type one move for each die that waits: {_waiting(sheet_map, position)}.")
    if len(parts) == 1:
        parts = _two_moves(sheet_map, setup, position, parts[0]) or parts
    for words in parts:
        steps.append(_step(sheet_map, setup, position, words))
        move = move_in(position, steps[-1])
        if rule := explain_fault(sheet_map, setup, position, move):
            raise InputError(rule)
        position = after_move(setup, position, move)
    return steps


def _two_moves(
    sheet_map: SheetMap, setup: Struct, position: Struct, words: list[str]
) -> list[list[str]]:
    """Split at an 'and' if each side calls for a die of its own. Otherwise it joins a dupe."""
    for at in range(1, len(words) - 1):
        if name_key(words[at]) in moves.AND_WORDS:
            sides = [words[:at], words[at + 1 :]]
            with suppress(InputError):
                if len({_step(sheet_map, setup, position, side)[0] for side in sides}) == 2:
                    return sides
    return []


def _step(sheet_map: SheetMap, setup: Struct, position: Struct, words: list[str]) -> Step:
    """Among the dice that the words allow, choose that of the state's region, or the wild."""
    try:
        dice, move = waiting_dice(position), moves.parse_action(sheet_map, words)
    except NotationError:
        dice, words = _dice_named(sheet_map, position, words)
        move = moves.parse_action(sheet_map, words)
    if regions := {sheet_map.region_of[state] for state in moves.filled_states(move)}:
        meant = [die for die in dice if {color_of(die)} == regions]
        meant += [die for die in dice if color_of(die) == WILD]
        if not meant and len(dice) > 1:
            raise InputError(f"say which die, {_waiting(sheet_map, position)}, before the move.")
    else:
        tried = {die: move_in(position, (die, move)) for die in dice}
        meant = [die for die in dice if not explain_fault(sheet_map, setup, position, tried[die])]
    return [*meant, *dice][0], move


def _dice_named(
    sheet_map: SheetMap, position: Struct, words: list[str]
) -> tuple[list[int], list[str]]:
    """Give the waiting dice that match the leading color or number, and the other words."""
    lead, rest = moves.die_words(sheet_map, words)
    first, second = [*rest, "", ""][:2]
    dice, color = waiting_dice(position), moves.find_color(sheet_map, first)
    remedy = f"Play {_waiting(sheet_map, position)}."
    if second.isdigit():
        die, words = moves.split_die(sheet_map, words)
        if die not in dice:
            raise InputError(f"{moves.die_text(sheet_map, die)} is not waiting. {remedy}")
        return [die], words
    if color is None and not first.isdigit():
        return dice, words
    if dice := [die for die in dice if color_of(die) == color or str(number_of(die)) == first]:
        return dice, lead + rest[1:]
    raise InputError(f"no such die is waiting. {remedy}")


def _waiting(sheet_map: SheetMap, position: Struct) -> str:
    return listed((moves.die_text(sheet_map, die) for die in waiting_dice(position)), "or")
