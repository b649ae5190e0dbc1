"""Reading records and positions. Every move is checked by the compiled rules."""

from dataclasses import dataclass, replace
from functools import partial

from rollsim.coach.records import given_rules, parsed, parts_of, record_fields, typed_so_far
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.notation.faults import draw_problem, explain_fault
from rollsim.games.america.notation.moves import parse_die, parse_move
from rollsim.games.america.notation.typed_sheet import read_sheet
from rollsim.games.america.rules.mechanics import LEGAL
from rollsim.games.america.rules.options import AMERICA_OPTIONS, JAPAN_OPTIONS
from rollsim.games.america.rules.position import NO_DIE, TURNS_PER_ROUND, color_of, make_setup
from rollsim.games.america.rules.sheet_map import MAX_STATES, SheetMap
from rollsim.games.america.rules.stepping import (
    Step,
    after_move,
    blank_sheet,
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


@dataclass(frozen=True)
class Situation:
    """A game under way or over, known to be legal."""

    game: str
    rules: Rules
    position: Struct
    log: list[Step]  # empty where only the sheet is known
    doubts: list[str]  # what is odd about it, or was taken for granted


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
    fields = fields_of(document)
    if "turns" not in fields or any(key in fields for key in SHEET_KEYS):
        raise document.error(
            "a record lists every turn under 'turns', and has no 'sheet', 'round', 'seen' or "
            "'left'. For a position, use 'rollsim advise'; 'rollsim init record' writes a record."
        )
    return read_situation(document, finished=True)


def read_position(document: Node) -> Situation:
    """A game with one or two dice waiting."""
    situation = read_situation(document)
    if situation.position["turn"] == situation.rules["rounds"] * TURNS_PER_ROUND:
        raise document.error("this game is over, so no move is due. Try 'rollsim review'.")
    if situation.position["die"] == NO_DIE:
        color = situation.rules["map"].colors[0]
        raise document.error(
            f"'dice' is missing. Add the roll, such as 'dice: [{color} 6, wild 2]'."
        )
    return situation


def read_situation(document: Node, finished: bool = False) -> Situation:
    """A record or a position, at any point of the game unless it must be `finished`."""
    game, rules = read_rules(document)
    fields, setup = fields_of(document), make_setup(rules)
    turns = fields.get("turns", replace(document, value=[]))
    log: list[Step] = []
    if sheet_keys := [key for key in SHEET_KEYS if key in fields]:
        if turns.items():
            raise fields[sheet_keys[0]].error(
                f"'{sheet_keys[0]}' follows from 'turns'. Give either the turns, or the sheet "
                "with 'round', 'seen' and 'left'."
            )
        position, halfway, doubts = read_sheet(document, fields, rules)
    else:
        log, position = _read_turns(turns, rules["map"], setup)
        halfway, doubts = len(log) % 2 == 1, []
    if position["turn"] == setup["turns"]:
        _check_ending(fields, position)
    elif finished:
        raise turns.error(
            f"the game is not finished: it has {counted(len(log) // 2, 'whole turn')} of "
            f"{setup['turns']}. Add the rest, or go on with it in 'rollsim play'."
        )
    elif "score" in fields:
        raise fields["score"].error("the game is not finished, so it has no score. Remove it.")
    elif "dice" in fields and parts_of(fields["dice"]):
        position = _deal(fields["dice"], rules["map"], position, halfway)
    elif halfway:
        raise document.error("a turn has only one die resolved. Give its other die under 'dice'.")
    return Situation(game, rules, position, log, doubts)


def _check_ending(fields: dict[str, Node], sheet: Struct) -> None:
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


def _read_turns(node: Node, sheet_map: SheetMap, setup: Struct) -> tuple[list[Step], Struct]:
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
        steps = [parsed(move, partial(parse_move, sheet_map), f"{where}, ") for move in moves]
        dice = [die for die, _ in steps]
        if problem := draw_problem(sheet_map, position, [color_of(die) for die in dice]):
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


def _deal(node: Node, sheet_map: SheetMap, position: Struct, halfway: bool) -> Struct:
    dice = [parsed(die, partial(parse_die, sheet_map), "under 'dice', ") for die in parts_of(node)]
    if problem := draw_problem(sheet_map, position, [color_of(die) for die in dice]):
        raise node.error(f"under 'dice', {problem}")
    if len(dice) != 2 - halfway:
        used = "an odd number of dice, so one is due" if halfway else "whole turns, so two are due"
        raise node.error(
            f"'dice' lists {len(dice)}, but this round has used {used}. "
            "Check the dice, and those already used."
        )
    return with_dice(position, *dice)
