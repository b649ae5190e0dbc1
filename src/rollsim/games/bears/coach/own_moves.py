"""The `moves` of a position: takes or re-rolls that the player wants ranked."""

from dataclasses import replace

from rollsim.coach.records import filled_in, own_move_nodes
from rollsim.games.bears.notation import moves
from rollsim.games.bears.notation.records import TURN_KEYS, pick_dice, read_take
from rollsim.games.bears.rules.stepping import State
from rollsim.inputs.node import Node

_PLACE = "under 'moves'"


def read_own_moves(document: Node, state: State) -> list[int]:
    """Legal moves, in the order of the file."""
    if (node := document.get("moves")) is None:
        return []
    node = replace(node, key="moves")
    nodes = own_move_nodes(node)
    if all(isinstance(each.value, str) and "," not in each.value for each in nodes):
        nodes = [node][: len(nodes)]  # the dice of one move, written without its own list
    return [_read_move(each, state, document) for each in nodes]


def _read_move(node: Node, state: State, document: Node) -> int:
    due = "take" if state.take_is_due else "reroll"
    fields = node.fields(TURN_KEYS) if node.is_mapping else {due: node}
    if due not in fields:
        raise node.error(
            f"{_PLACE}: a {due} is due, so write each move like '{{{due}: [green 3, blue 3]}}'."
        )
    given = filled_in(fields) | {due: fields[due]}
    if state.take_is_due:
        _check_roll(given, state, _last_turn(document))
        return read_take(state, given, _PLACE)
    if extra := [key for key in given if key != due]:
        raise given[extra[0]].error(
            f"{_PLACE}: a re-roll is due, and how it lands is not yet known. Remove '{extra[0]}'."
        )
    return pick_dice(state, moves.read_dice(state.setup, given[due], _PLACE), given[due], _PLACE)


def _check_roll(fields: dict[str, Node], state: State, turn: Node) -> None:
    """A take may come as a whole turn, if that starts as the position's last one does."""
    for key in filter(fields.__contains__, ("reroll", "roll")):
        own, played = (
            sorted(moves.read_dice(state.setup, node, _PLACE)) if node else []
            for node in (fields[key], turn.get(key))
        )
        if own != played:
            raise fields[key].error(
                f"{_PLACE}: '{key}' is not that of the position's last turn. Remove it."
            )


def _last_turn(document: Node) -> Node:
    node = document.get("rounds") or document
    while node.is_list:
        node = [item for item in node.items() if item.value][-1]
    return node
