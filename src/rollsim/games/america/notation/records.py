"""Reading records of Rolling America and Japan. Every move is checked by the compiled rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from rollsim.coach.records import comma_separated, given_rules, record_fields, typed_so_far
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.notation.faults import explain_fault
from rollsim.games.america.notation.moves import NotationError, color_name, parse_move
from rollsim.games.america.rules.mechanics import LEGAL
from rollsim.games.america.rules.options import AMERICA_OPTIONS, JAPAN_OPTIONS
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.rules.sheet_map import MAX_STATES, SheetMap
from rollsim.games.america.rules.stepping import (
    Step,
    after_move,
    blank_sheet,
    die_color,
    move_fault,
    score_of,
    turn_name,
    with_dice,
)
from rollsim.inputs.files import Sources
from rollsim.inputs.node import Node
from rollsim.inputs.options import resolve
from rollsim.text.words import counted, quote

OPTIONS_BY_GAME = {"rolling-america": AMERICA_OPTIONS, "rolling-japan": JAPAN_OPTIONS}
SHEET_KEYS = ("round", "seen", "sheet", "left")
_MOVE_KEYS = ("turns", "dice", "sheet")
# The last three say where a record of `run` or `play` came from, and do not affect the game.
_OTHER_KEYS = ("score", "round", "seen", "left", "map_text", "seat", "seed", "typed_dice")

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Situation:
    """A game under way or over, known to be legal."""

    game: str
    rules: Rules
    position: Struct
    log: list[Step]  # empty where only the sheet is known
    doubts: Sequence[str] = ()  # what is odd about it, or was taken for granted


def read_rules(document: Node) -> tuple[str, Rules]:
    """The game and the resolved rules of a record or a position."""
    fields = fields_of(document)
    game = fields["game"].choice(OPTIONS_BY_GAME)
    options = OPTIONS_BY_GAME[game]
    given = given_rules(fields, options)
    if "map_text" in fields:
        if "map" not in given:
            raise fields["map_text"].error("'map_text' needs the map's name: 'rules: {map: ...}'.")
        carried = Sources(None, {given["map"].text(): fields["map_text"].text() + "\n"})
        given["map"] = replace(given["map"], sources=carried)
    return game, resolve(options, given)


def read_record(document: Node) -> Situation:
    """A record of a whole game."""
    game, rules = read_rules(document)
    fields = fields_of(document)
    setup = make_setup(rules)
    if "turns" not in fields or any(key in fields for key in SHEET_KEYS):
        raise document.error(
            "a record lists every turn under 'turns', and has no 'sheet', 'round', 'seen' or "
            "'left'. For a position, use 'rollsim advise'; 'rollsim init record' writes a record."
        )
    log, position = read_turns(fields["turns"], rules["map"], setup)
    if position["turn"] < setup["turns"]:
        raise fields["turns"].error(
            f"the game is not finished: it has {counted(len(log) // 2, 'whole turn')} of "
            f"{setup['turns']}. Add the rest, or go on with it in 'rollsim play'."
        )
    check_ending(fields, position)
    return Situation(game, rules, position, log)


def check_ending(fields: dict[str, Node], sheet: Struct) -> None:
    """What a finished game's file says besides its turns must agree with them."""
    if "dice" in fields and fields["dice"].items():
        raise fields["dice"].error("the game is over, so no dice are waiting. Remove 'dice'.")
    if "score" in fields and fields["score"].integer(0, MAX_STATES) != score_of(sheet):
        raise fields["score"].error(
            f"the score is given as {fields['score'].text()}, but these turns score "
            f"{score_of(sheet)}, counting blank states as Xs. Correct the turns, or the score."
        )


def fields_of(document: Node) -> dict[str, Node]:
    return record_fields(document, _OTHER_KEYS, AMERICA_OPTIONS, _MOVE_KEYS)


def read_turns(node: Node, sheet_map: SheetMap, setup: Struct) -> tuple[list[Step], Struct]:
    """The steps, and the position that they reach. The last turn may stop after one die."""
    log: list[Step] = []
    position = blank_sheet(setup)
    turns = typed_so_far(node)
    for index, turn in enumerate(turns):
        where = f"turn {index + 1} ({turn_name(index)})"
        if index >= setup["turns"]:
            raise turn.error(
                f"the game has {setup['turns']} turns, but there are {len(turns)}. "
                "Remove the extra ones, or set 'rounds' under 'rules'."
            )
        moves = parts_of(turn)
        if len(moves) != 2 and not (len(moves) == 1 and index == len(turns) - 1):
            raise turn.error(
                f"{where} has {counted(len(moves), 'move')}, but a turn has two dice. "
                "Write both in brackets, with a comma between them."
            )
        steps = [parsed(move, sheet_map, parse_move, f"{where}, ") for move in moves]
        dice = [die for die, _ in steps]
        if problem := draw_problem(sheet_map, position, [die_color(die) for die in dice]):
            raise turn.error(f"{where}: {problem}")
        position = with_dice(position, *dice)
        bag = position["bag"]
        for move_node, (_, move) in zip(moves, steps, strict=True):
            if move_fault(setup, position, move) != LEGAL:
                rule = explain_fault(sheet_map, setup, position, move)
                raise move_node.error(f"{where}, {quote(move_node.text())}: {rule}")
            position = after_move(setup, position, move)
        log += steps
    if len(log) % 2:
        # The rules took the lone die for a whole turn; its partner is still to come.
        position["turn"], position["bag"] = len(log) // 2, bag
    return log, position


def draw_problem(sheet_map: SheetMap, position: Struct, colors: Sequence[int]) -> str:
    """Why these dice cannot come out of the bag now; empty if they can."""
    for index, color in enumerate(colors):
        name = color_name(sheet_map, color)
        if color in colors[:index]:
            return f"the {name} die appears twice, but the bag holds one of each color."
        if not position["bag"] >> color & 1:
            return (
                f"the {name} die was already used in this round. "
                "The dice go back in the bag only after every third turn."
            )
    return ""


def parts_of(node: Node) -> list[Node]:
    """A list's items. Text without brackets is split at its commas."""
    if any(part.is_mapping for part in (node, *node.items())):
        raise node.error(
            f"under '{node.key}', a die or a move holds a colon. Remove it, and list the items "
            "in square brackets."
        )
    if node.is_list or node.is_empty:
        return node.items()
    return [replace(node, value=part) for part in comma_separated(node.text())]


def parsed(
    node: Node, sheet_map: SheetMap, parse: Callable[[SheetMap, str], Parsed], where: str = ""
) -> Parsed:
    """Notation from a file, with an error that points to its line."""
    try:
        return parse(sheet_map, node.text())
    except NotationError as error:
        typed = quote(node.text())
        context = "" if str(error).startswith(typed) else f"{typed}: "
        raise node.error(f"{where}{context}{error}") from None
