"""Reading records of Rolling America and Japan. Every move is checked by the compiled rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.errors import InputError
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
from rollsim.inputs.documents import parse_document
from rollsim.inputs.files import MAX_FILE_BYTES, Sources, read_text
from rollsim.inputs.node import Node
from rollsim.inputs.options import resolve
from rollsim.text.words import counted, match, quote

OPTIONS_BY_GAME = {"rolling-america": AMERICA_OPTIONS, "rolling-japan": JAPAN_OPTIONS}
# What `run` and `play` add to say where a record came from. They do not affect the game.
ORIGIN_KEYS = ("seat", "cell", "number", "policies", "seed", "typed_dice")
SHEET_KEYS = ("round", "seen", "sheet", "left")
KEYS = ("game", "rules", "turns", "score", "dice", *SHEET_KEYS, "format_version", "map_text")

_ONE_OF_MANY = (
    "Save the line that you want as a file of its own; for a game of a run, "
    "'rollsim replay DIR N --json' prints a line for each seat."
)

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class RecordedGame:
    """A finished game, known to be legal."""

    game: str
    rules: Rules
    log: tuple[Step, ...]


def read_game_file(path: Path) -> Node:
    """The one record or position in a file, of any game."""
    if path.suffix == ".jsonl" and path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file holds many records, one on each line. {_ONE_OF_MANY}")
    text = read_text(path)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and all(line[0] == "{" and line[-1] == "}" for line in lines):
        raise InputError(
            f"{path}: the file holds {len(lines):,} records, one on each line. {_ONE_OF_MANY}"
        )
    document = parse_document(text, str(path), Sources(path.parent))
    document.check_format_version()
    return document


def read_rules(document: Node) -> tuple[str, Rules]:
    """The game and the resolved rules of a record or a position."""
    fields = fields_of(document)
    game = fields["game"].choice(OPTIONS_BY_GAME)
    options = OPTIONS_BY_GAME[game]
    names = [option.name for option in options]
    given = fields["rules"].fields(names, what="rule option") if "rules" in fields else {}
    if "map_text" in fields:
        if "map" not in given:
            raise fields["map_text"].error("'map_text' needs the map's name: 'rules: {map: ...}'.")
        carried = Sources(None, {given["map"].text(): fields["map_text"].text() + "\n"})
        given["map"] = replace(given["map"], sources=carried)
    return game, resolve(options, given)


def read_record(document: Node) -> RecordedGame:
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
    return RecordedGame(game, rules, tuple(log))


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
    document.check_format_version()
    game = document.get("game")
    if game is not None and isinstance(game.value, str) and match(game.value, ["rolling-bears"]):
        raise game.error(
            "this command is for Rolling America and Rolling Japan. "
            "For Rolling Bears, 'rollsim advise' ranks the moves in a position."
        )
    if document.get("policies") and not any(map(document.get, ("turns", "dice", "sheet"))):
        raise document.error(
            "this is an experiment, not a game. Use 'rollsim run'; "
            "'rollsim init record' and 'rollsim init position' write starter files."
        )
    fields = document.fields((*KEYS, *ORIGIN_KEYS), required=["game"])
    return {key: value for key, value in fields.items() if key == "game" or not value.is_empty}


def read_turns(node: Node, sheet_map: SheetMap, setup: Struct) -> tuple[list[Step], Struct]:
    """The steps, and the position that they reach. The last turn may stop after one die."""
    log: list[Step] = []
    position = blank_sheet(setup)
    turns = node.items()
    while turns and turns[-1].is_empty:  # a dash that waits for the next turn
        turns.pop()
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
    parts = node.text().removeprefix("[").removesuffix("]").split(",", 8)
    return [replace(node, value=part) for part in parts if part.strip()]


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
