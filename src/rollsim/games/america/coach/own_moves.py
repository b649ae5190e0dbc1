"""What a position asks besides the best move: the price of the player's `moves`, or a `target`."""

from dataclasses import replace

from rollsim.coach.records import own_move_nodes, parts_of
from rollsim.errors import InputError
from rollsim.games.america.coach.prompt_input import steps_in
from rollsim.games.america.notation.moves import die_text
from rollsim.games.america.notation.records import Situation, fields_of
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.rules.stepping import Step, waiting_dice
from rollsim.inputs.node import Node
from rollsim.text.words import quote


def read_target(document: Node, situation: Situation) -> int | None:
    target = fields_of(document).get("target")
    return target.integer(0, len(situation.rules["map"].states)) if target else None


def read_own_moves(document: Node, situation: Situation) -> list[list[Step]]:
    """Read the player's own turns, which must be whole and legal, in the order of the file."""
    if (node := fields_of(document).get("moves")) is None:
        return []
    turns = own_move_nodes(node)
    if len(waiting_dice(situation.position)) == len(turns) == 2 and all(map(_is_half, turns)):
        turns = [replace(node, value=turns)]  # one turn, written without its own list
    return [_read_turn(turn, situation) for turn in turns]


def _is_half(turn: Node) -> bool:
    return isinstance(turn.value, str) and "," not in turn.value


def _read_turn(turn: Node, situation: Situation) -> list[Step]:
    sheet_map, position = situation.rules["map"], situation.position
    parts = [part.text() for part in parts_of(turn)]
    where = f"under 'moves', {quote(', '.join(parts))}"
    try:
        steps = steps_in(sheet_map, make_setup(situation.rules), position, parts)
    except InputError as error:
        raise turn.error(f"{where}: {error}") from None
    if unplayed := set(waiting_dice(position)) - {die for die, _ in steps}:
        raise turn.error(
            f"{where} is half a turn. Add the move of {die_text(sheet_map, unplayed.pop())}, "
            "and write each turn in brackets of its own."
        )
    return steps
