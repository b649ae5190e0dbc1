"""Reading records and positions: a game's turns, or its sheet as it stands."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

from rollsim.coach.records import given_rules, parsed, parts_of, record_fields, typed_so_far
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.notation import faults, moves
from rollsim.games.america.notation.flaws import Flaw, FlawKind, SheetError
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.options import AMERICA_OPTIONS, JAPAN_OPTIONS, POWERS
from rollsim.games.america.rules.position import NO_DIE, TURNS_PER_ROUND, WILD, color_of, make_setup
from rollsim.games.america.rules.sheet_map import MAX_STATES, SheetMap, name_key
from rollsim.games.america.rules.stepping import Step
from rollsim.inputs.files import Sources
from rollsim.inputs.node import Node
from rollsim.inputs.options import resolve
from rollsim.text.words import counted, listed, quote

OPTIONS_BY_GAME = {"rolling-america": AMERICA_OPTIONS, "rolling-japan": JAPAN_OPTIONS}
SHEET_KEYS = ("round", "seen", "sheet", "left")
_MOVE_KEYS = ("turns", "dice", "sheet")
_OTHER_KEYS = ("score", "round", "seen", "left", "map_text", "seat")
_KEYS_FOR_ADVICE = ("moves", "target")
_GUARD = "|".join(map(re.escape, moves.GUARD_WORDS))
_MARK = re.compile(rf"(?P<number>[1-6])(?P<guard>,?(?:{_GUARD}))?|\((?P<circled>[1-6])\)")


@dataclass(frozen=True)
class Situation:
    """A game under way or over, known to be legal."""

    game: str
    rules: Rules
    position: Struct
    log: list[Step]  # empty where only the sheet is known
    doubts: list[Flaw]  # what is odd about it, or was taken for granted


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


def read_position(document: Node) -> Situation:
    """A game with one or two dice waiting."""
    situation = read_situation(document)
    if situation.position["turn"] == situation.rules["rounds"] * TURNS_PER_ROUND:
        raise document.error("this game is over, so no move is due. Try 'rollsim review'.")
    if situation.position["die"] == NO_DIE:
        example = f"dice: [{situation.rules['map'].colors[0]} 6, wild 2]"
        flaw = Flaw(FlawKind.DICE_DUE, "'dice' is missing.")
        raise SheetError(document, flaw, f"Add the roll, such as '{example}'.")
    return situation


def read_situation(document: Node) -> Situation:
    """A record or a position, at any point of the game."""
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
        position, halfway, doubts = _read_sheet(document, fields, rules)
    else:
        log, position = _read_turns(turns, rules["map"], setup)
        halfway, doubts = len(log) % 2 == 1, []
    if position["turn"] == setup["turns"]:
        _check_ending(fields, position)
    elif "score" in fields:
        raise fields["score"].error("the game is not finished, so it has no score. Remove it.")
    elif "dice" in fields and parts_of(fields["dice"]):
        position = _deal(fields["dice"], rules["map"], position, halfway)
    elif halfway:
        flaw = Flaw(FlawKind.DICE_DUE, "a turn has only one die resolved.")
        raise SheetError(document, flaw, "Give its other die under 'dice'.")
    elif "moves" in fields and fields["moves"].items():
        raise fields["moves"].error(
            "'moves' lists ways to play the dice that wait, and none do. Add the roll under "
            "'dice'. The turns already played go under 'turns'."
        )
    return Situation(game, rules, position, log, doubts)


def _check_ending(fields: dict[str, Node], sheet: Struct) -> None:
    """What a finished game's file says besides its turns must agree with them."""
    if "dice" in fields and fields["dice"].items():
        raise fields["dice"].error("the game is over, so no dice are waiting. Remove 'dice'.")
    score = stepping.score_of(sheet)
    if "score" in fields and fields["score"].integer(0, MAX_STATES) != score:
        raise fields["score"].error(
            f"the score is given as {fields['score'].text()}, but these turns score {score}, "
            "counting blank states as Xs. Correct the turns, or the score."
        )


def fields_of(document: Node) -> dict[str, Node]:
    return record_fields(document, _OTHER_KEYS + _KEYS_FOR_ADVICE, AMERICA_OPTIONS, _MOVE_KEYS)


def _read_turns(node: Node, sheet_map: SheetMap, setup: Struct) -> tuple[list[Step], Struct]:
    """The steps, and the position that they reach. The last turn may stop after one die."""
    log: list[Step] = []
    position = stepping.blank_sheet(setup)
    turns = typed_so_far(node)
    for index, turn in enumerate(turns):
        where = f"turn {index + 1} ({stepping.turn_name(index)})"
        if index >= setup["turns"]:
            raise turn.error(
                f"the game has {setup['turns']} turns, but there are {len(turns)}. "
                "Remove the extra ones, or set 'rounds' under 'rules'."
            )
        typed = parts_of(turn)
        if len(typed) != 2 and not (len(typed) == 1 and index == len(turns) - 1):
            raise turn.error(
                f"{where} has {counted(len(typed), 'move')}, but a turn has two dice. "
                "Write both in brackets, with a comma between them."
            )
        steps = [parsed(move, partial(moves.parse_move, sheet_map), f"{where}, ") for move in typed]
        dice = [die for die, _ in steps]
        if problem := faults.draw_problem(sheet_map, position, [color_of(die) for die in dice]):
            raise turn.error(f"{where}: {problem}")
        position = stepping.with_dice(position, *dice)
        bag = position["bag"]
        for move_node, (_, move) in zip(typed, steps, strict=True):
            if rule := faults.explain_fault(sheet_map, setup, position, move):
                raise move_node.error(f"{where}, {quote(move_node.text())}: {rule}")
            position = stepping.after_move(setup, position, move)
        log += steps
    if len(log) % 2:
        # The rules took the lone die for a whole turn; its partner is still to come.
        position["turn"], position["bag"] = len(log) // 2, bag
    return log, position


def _deal(node: Node, sheet_map: SheetMap, position: Struct, halfway: bool) -> Struct:
    read = partial(moves.parse_die, sheet_map)
    dice = [parsed(die, read, "under 'dice', ") for die in parts_of(node)]
    if problem := faults.draw_problem(sheet_map, position, [color_of(die) for die in dice]):
        raise SheetError(node, Flaw(FlawKind.IMPOSSIBLE_DRAW, problem), under="dice")
    if len(dice) != 2 - halfway:
        used = "an odd number of dice, so one is due" if halfway else "whole turns, so two are due"
        flaw = Flaw(FlawKind.DICE_DUE, f"'dice' lists {len(dice)}, but this round has used {used}.")
        raise SheetError(node, flaw, "Check the dice, and those already used.")
    return stepping.with_dice(position, *dice)


def _read_sheet(
    document: Node, fields: dict[str, Node], rules: Rules
) -> tuple[Struct, bool, list[Flaw]]:
    """The position without its dice, whether a turn is half done, and what is doubtful."""
    sheet_map = rules["map"]
    places, marks = _read_marks(fields.get("sheet"), sheet_map)
    position = stepping.filled_sheet(make_setup(rules), marks)
    for state, (number, guarded) in marks.items():
        clashes = faults.clashing_neighbors(sheet_map, position, state, number)
        if clashes and number and not guarded:
            text = (
                f"the {number} in {moves.state_name(sheet_map, state)} clashes with the "
                f"{marks[clashes[0]][0]} in {moves.state_name(sheet_map, clashes[0])}. Neighbors "
                f"may differ by at most 1."
            )
            circled = f"If one is circled, write it as in '{number} guard'."
            remedy = circled if rules["guards"] else "Correct one of them."
            raise SheetError(places[state], Flaw(FlawKind.CLASH, text), remedy)
    if marks and "round" not in fields:
        raise document.error("'round' is missing. Add the round being played, such as 'round: 3'.")
    round_number = fields["round"].integer(1, rules["rounds"]) if "round" in fields else 1
    seen = _read_seen(fields["seen"], sheet_map, position) if "seen" in fields else []
    position["turn"] = (round_number - 1) * TURNS_PER_ROUND + len(seen) // 2
    position["bag"] &= ~sum(1 << color for color in seen)
    halfway = len(seen) % 2 == 1
    return position, halfway, _read_powers(document, fields, rules, position, halfway)


def _read_marks(
    sheet: Node | None, sheet_map: SheetMap
) -> tuple[dict[int, Node], dict[int, tuple[int, bool]]]:
    """Where each state is named, and the number (0 for an X) and guard of those not blank."""
    places: dict[int, Node] = {}
    marks = {}
    for key, value in sheet.pairs() if sheet else ():
        if ":" in key.text() and value.is_empty:
            raise key.error(f"{quote(key.text())} needs a space after its colon.")
        if " " in key.text() and value.is_empty and _mark_of(key.text().rsplit(" ", 1)[1]):
            raise key.error(f"{quote(key.text())} needs a colon after the state.")
        state = parsed(key, partial(moves.parse_state, sheet_map), "under 'sheet', ")
        if state in places:
            raise key.repeats(places[state], sheet_map.states[state])
        places[state] = key
        if value.is_empty:
            continue
        mark = _mark_of(value.value) if isinstance(value.value, str) else None
        if mark is None:
            allowed = "a number from 1 to 6, a number and 'guard', or X"
            raise value.expected(allowed, "Leave a blank state out.")
        marks[state] = mark
    return places, marks


def _mark_of(text: str) -> tuple[int, bool] | None:
    if text.lstrip().startswith("-"):  # Folding would drop the sign.
        return None
    word = name_key(moves.plain_circles(text))
    if mark := _MARK.fullmatch(word):
        return int(mark["number"] or mark["circled"]), bool(mark["guard"] or mark["circled"])
    return (0, False) if word in moves.CROSS_WORDS else None


def _read_seen(node: Node, sheet_map: SheetMap, position: Struct) -> list[int]:
    parts = parts_of(node)
    if len(parts) == 1 and moves.find_color(sheet_map, parts[0].text()) is None:
        words = parts[0].text().split()
        if name_key(parts[0].text()) in ("none", "nothing"):
            return []
        if sum(moves.find_color(sheet_map, word) is not None for word in words[:8]) > 1:
            raise node.error("under 'seen', a comma is missing between two dice.")
    seen = [parsed(part, partial(_seen_color, sheet_map), "under 'seen', ") for part in parts]
    if problem := faults.draw_problem(sheet_map, position, seen):
        raise SheetError(node, Flaw(FlawKind.IMPOSSIBLE_DRAW, problem), under="seen")
    if len(seen) >= 2 * TURNS_PER_ROUND:
        text = f"'seen' lists {len(seen)} dice, but a round ends after six."
        remedy = "List only those used in the round being played."
        raise SheetError(node, Flaw(FlawKind.TOO_MANY_SEEN, text), remedy)
    return seen


def _seen_color(sheet_map: SheetMap, text: str) -> int:
    """A color, with or without the number that it showed."""
    if moves.find_color(sheet_map, text) is None and any(letter.isdigit() for letter in text):
        return color_of(moves.parse_die(sheet_map, text))
    return moves.parse_color(sheet_map, text)


def _read_powers(
    document: Node, fields: dict[str, Node], rules: Rules, position: Struct, halfway: bool
) -> list[Flaw]:
    """Set the powers left, and check them against the sheet. Gives the doubts that remain."""
    given = fields["left"].fields(POWERS, what="power") if "left" in fields else {}
    circles = len(members(position["guarded"]))
    filled = len(rules["map"].states) - len(members(position["blank"]))
    dice = 2 * int(position["turn"]) + halfway
    evident = {"guards": circles, "dupes": max(filled - dice, 0), "color_changes": 0}
    for index, power in enumerate(POWERS):
        most = rules[power]
        left = given[power].integer(0, most) if power in given else most - evident[power]
        position["left"][index] = max(left, 0)
    guards, dupes, changes = ([rules[power] for power in POWERS] - position["left"]).tolist()
    sheet = fields.get("sheet", document)
    if circles > guards + (min(guards, dupes) if rules["guard_covers_dupe"] else 0):
        text = (
            f"the sheet has {counted(circles, 'circled number')}, but only {guards} of "
            f"{counted(rules['guards'], 'guard')} spent."
        )
        flaw = Flaw(FlawKind.TOO_MANY_CIRCLES, text)
        raise SheetError(given.get("guards", sheet), flaw, "Correct 'left' or the sheet.")
    if filled > dice + min(dupes, dice):
        text = (
            f"the sheet has {counted(filled, 'state')} filled, but the dice so far ({dice}) and "
            f"the dupes spent ({dupes}) can fill at most {dice + min(dupes, dice)}."
        )
        flaw = Flaw(FlawKind.TOO_MANY_MARKS, text)
        raise SheetError(sheet, flaw, "Check 'round', 'seen' and 'left'.")
    doubts = {}
    if filled and (unsaid := [power for power in POWERS if rules[power] and power not in given]):
        doubts[FlawKind.POWERS_NOT_GIVEN] = (
            f"'left' does not give {listed(unsaid)}: only what the sheet shows is spent."
        )
    if circles < guards:
        doubts[FlawKind.TOO_FEW_CIRCLES] = (
            f"More guards are spent ({guards}) than numbers circled ({circles})."
        )
    open_regions = {rules["map"].region_of[state] for state in members(position["blank"])}
    could_have_skipped = len(open_regions) < WILD or rules["unplaceable_wild"] == "skip"
    if filled < dice + dupes and not could_have_skipped:
        doubts[FlawKind.TOO_FEW_MARKS] = (
            f"The dice and dupes so far fill {counted(dice + dupes, 'state')}, "
            f"but the sheet shows {filled}."
        )
    if "color_changes" in given and _beyond_own_dice(rules["map"], position) > dupes + changes:
        doubts[FlawKind.STRAY_MARKS] = (
            "Some regions hold more than their own dice, the wilds, and the dupes and color "
            "changes spent can have put there."
        )
    return [Flaw(*each) for each in doubts.items()]


def _beyond_own_dice(sheet_map: SheetMap, position: Struct) -> int:
    """The fewest filled states that neither a die of their own color nor a wild accounts for."""
    finished = int(position["turn"]) // TURNS_PER_ROUND
    drawn = [finished + (not position["bag"] >> color & 1) for color in range(WILD + 1)]
    filled = Counter(sheet_map.region_of)
    filled.subtract(sheet_map.region_of[state] for state in members(position["blank"]))
    return sum(max(count - drawn[region], 0) for region, count in filled.items()) - drawn[WILD]
