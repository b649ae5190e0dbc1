"""The compiled rules, one step at a time, for Python callers. No function changes its argument."""

from collections.abc import Mapping, Sequence

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.engine.stepping import Stepper
from rollsim.games.america.rules import mechanics, protocol
from rollsim.games.america.rules.position import NO_DIE, OTHER_DIE, TURNS_PER_ROUND, color_of

Step = tuple[int, int]  # a die, and the move that resolved it

move_fault = kernel(mechanics.fault)
_mark = kernel(mechanics.mark_state)


def blank_sheet(setup: Struct) -> Struct:
    return Stepper(protocol, setup, new_struct(protocol.POSITION)).start().position


def filled_sheet(setup: Struct, marks: Mapping[int, tuple[int, bool]]) -> Struct:
    """A sheet from each state's number (0 for an X) and whether it is guarded."""
    position = blank_sheet(setup)
    for state, (number, guarded) in marks.items():
        _mark(setup, position, state, number, guarded)
    return position


def with_dice(position: Struct, *dice: int) -> Struct:
    """The position with two dice, or one, out of the bag and waiting."""
    dealt = position.copy()
    dealt["die"], dealt["other"] = (*dice, NO_DIE)[:2]
    dealt["bag"] &= ~sum(1 << color_of(die) for die in dice)
    return dealt


def waiting_dice(position: Struct) -> list[int]:
    return [int(die) for die in (position["die"], position["other"]) if die != NO_DIE]


def after_move(setup: Struct, position: Struct, move: int) -> Struct:
    """The position that a legal move leads to."""
    after = position.copy()
    if not Stepper(protocol, setup, after).apply(move):
        raise ValueError(f"the move {move} is illegal here")
    return after


def move_in(position: Struct, step: Step) -> int:
    """A step as a move in this position, whichever of the waiting dice it resolves."""
    die, move = step
    return move & ~OTHER_DIE | (0 if die == position["die"] else OTHER_DIE)


def step_of(position: Struct, move: int) -> Step:
    return int(position["other" if move & OTHER_DIE else "die"]), int(move & ~OTHER_DIE)


def after_steps(setup: Struct, position: Struct, steps: Sequence[Step]) -> Struct:
    """The position after legal steps with the dice that are waiting."""
    for step in steps:
        position = after_move(setup, position, move_in(position, step))
    return position


def turns_of(log: Sequence[Step]) -> list[Sequence[Step]]:
    return [log[start : start + 2] for start in range(0, len(log), 2)]


def sheets_of(setup: Struct, log: Sequence[Step]) -> list[Struct]:
    """The sheet before the first turn and after each, for a legal log of whole turns."""
    sheets = [blank_sheet(setup)]
    for turn in turns_of(log):
        sheets.append(after_steps(setup, with_dice(sheets[-1], turn[0][0], turn[1][0]), turn))
    return sheets


def score_of(position: Struct) -> int:
    """The score if the game ended now."""
    return int.bit_count(int(position["crossed"] | position["blank"]) % 2**64)


def turn_name(turn: int) -> str:
    """'round 2, turn 1' for the turn that follows three finished ones."""
    return f"round {turn // TURNS_PER_ROUND + 1}, turn {turn % TURNS_PER_ROUND + 1}"
