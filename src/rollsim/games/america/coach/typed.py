"""What a player types at the prompt: record notation, in which the die may be left out."""

from rollsim.coach.records import comma_separated
from rollsim.compiled.jit import Struct
from rollsim.errors import InputError
from rollsim.games.america.coach.describing import waiting_dice
from rollsim.games.america.notation.faults import explain_fault
from rollsim.games.america.notation.moves import (
    NotationError,
    die_text,
    filled_states,
    find_color,
    parse_action,
    parse_die,
    split_die,
    words_of,
)
from rollsim.games.america.notation.records import draw_problem
from rollsim.games.america.rules.mechanics import LEGAL
from rollsim.games.america.rules.position import WILD
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import Step, after_move, die_color, move_fault, move_in
from rollsim.inputs.files import plain_text
from rollsim.text.words import listed


def typed_dice(sheet_map: SheetMap, position: Struct, line: str) -> list[int]:
    """Two dice that are still in the bag. The comma between them may be left out."""
    first, rest = split_die(sheet_map, words_of(" ".join(comma_separated(plain_text(line)))))
    if not rest:
        raise InputError("a turn has two dice. Type both.")
    dice = [first, parse_die(sheet_map, " ".join(rest))]
    if problem := draw_problem(sheet_map, position, [die_color(die) for die in dice]):
        raise InputError(problem)
    return dice


def typed_steps(sheet_map: SheetMap, setup: Struct, position: Struct, line: str) -> list[Step]:
    """One legal move, or two. A line with any fault in it plays nothing."""
    parts, steps = comma_separated(plain_text(line)), []
    if not 0 < len(parts) <= len(waiting_dice(position)):
        raise InputError(f"type one move for each die that waits: {_waiting(sheet_map, position)}.")
    for part in parts:
        step = _step(sheet_map, setup, position, words_of(part))
        if step[0] not in waiting_dice(position):
            raise InputError(
                f"{die_text(sheet_map, step[0])} is not waiting. "
                f"Play {_waiting(sheet_map, position)}."
            )
        move = move_in(position, step)
        if move_fault(setup, position, move) != LEGAL:
            raise InputError(explain_fault(sheet_map, setup, position, move))
        position = after_move(setup, position, move)
        steps.append(step)
    return steps


def _step(sheet_map: SheetMap, setup: Struct, position: Struct, words: list[str]) -> Step:
    color = find_color(sheet_map, words[0])
    if color is not None and not (len(words) > 1 and words[1].isdigit()):
        for die in waiting_dice(position):
            if die_color(die) == color:
                return die, parse_action(sheet_map, words[1:])
        raise InputError(f"no such die is waiting. Play {_waiting(sheet_map, position)}.")
    try:
        die, rest = split_die(sheet_map, words)
    except NotationError:
        if color is not None or (len(words) > 1 and words[1].isdigit()):
            raise
        move = parse_action(sheet_map, words)
        return _die_meant(sheet_map, setup, position, move), move
    return die, parse_action(sheet_map, rest)


def _die_meant(sheet_map: SheetMap, setup: Struct, position: Struct, move: int) -> int:
    """The only die left, or the die of the state's region, or else the wild."""
    dice, states = waiting_dice(position), filled_states(move)
    if states:
        regions = {sheet_map.region_of[state] for state in states}
        meant = [die for die in dice if {die_color(die)} == regions]
        meant += [die for die in dice if die_color(die) == WILD]
    else:
        meant = [
            d for d in dice if move_fault(setup, position, move_in(position, (d, move))) == LEGAL
        ]
    if not meant and len(dice) > 1:
        raise InputError(f"say which die, {_waiting(sheet_map, position)}, before the move.")
    return [*meant, *dice][0]


def _waiting(sheet_map: SheetMap, position: Struct) -> str:
    return listed((die_text(sheet_map, die) for die in waiting_dice(position)), "or")
