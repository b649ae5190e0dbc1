"""Reading a position that gives the sheet as it stands, in place of the turns so far."""

import re
from collections import Counter
from functools import partial

from rollsim.coach.records import parsed, parts_of
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.notation.faults import clashing_neighbors, draw_problem
from rollsim.games.america.notation.moves import (
    CROSS_WORDS,
    GUARD_WORDS,
    find_color,
    parse_color,
    parse_die,
    parse_state,
    plain_circles,
    state_name,
)
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.position import TURNS_PER_ROUND, WILD, color_of, make_setup
from rollsim.games.america.rules.sheet_map import SheetMap, name_key
from rollsim.games.america.rules.stepping import filled_sheet
from rollsim.inputs.node import Node
from rollsim.text.words import counted, listed, quote

_GUARD = "|".join(map(re.escape, GUARD_WORDS))
_MARK = re.compile(rf"(?P<number>[1-6])(?P<guard>,?(?:{_GUARD}))?|\((?P<circled>[1-6])\)")


def read_sheet(
    document: Node, fields: dict[str, Node], rules: Rules
) -> tuple[Struct, bool, list[str]]:
    """The position without its dice, whether a turn is half done, and what is doubtful."""
    sheet_map = rules["map"]
    places, marks = _read_marks(fields.get("sheet"), sheet_map)
    position = filled_sheet(make_setup(rules), marks)
    for state, (number, guarded) in marks.items():
        clashes = clashing_neighbors(sheet_map, position, state, number)
        if clashes and number and not guarded:
            raise places[state].error(
                f"the {number} in {state_name(sheet_map, state)} clashes with the "
                f"{marks[clashes[0]][0]} in {state_name(sheet_map, clashes[0])}. Neighbors may "
                f"differ by at most 1; if one is circled, write it as in '{number} guard'."
            )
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
        state = parsed(key, partial(parse_state, sheet_map), "under 'sheet', ")
        if state in places:
            raise key.repeats(places[state], sheet_map.states[state])
        places[state] = key
        if value.is_empty:
            continue
        mark = _mark_of(value.value) if isinstance(value.value, str) else None
        if mark is None:
            raise value.expected(
                "a number from 1 to 6, a number and 'guard', or X", "Leave a blank state out."
            )
        marks[state] = mark
    return places, marks


def _mark_of(text: str) -> tuple[int, bool] | None:
    if text.lstrip().startswith("-"):  # Folding would drop the sign.
        return None
    word = name_key(plain_circles(text))
    if mark := _MARK.fullmatch(word):
        return int(mark["number"] or mark["circled"]), bool(mark["guard"] or mark["circled"])
    return (0, False) if word in CROSS_WORDS else None


def _read_seen(node: Node, sheet_map: SheetMap, position: Struct) -> list[int]:
    parts = parts_of(node)
    if len(parts) == 1 and find_color(sheet_map, parts[0].text()) is None:
        words = parts[0].text().split()
        if name_key(parts[0].text()) in ("none", "nothing"):
            return []
        if sum(find_color(sheet_map, word) is not None for word in words[:8]) > 1:
            raise node.error("under 'seen', a comma is missing between two dice.")
    seen = [parsed(part, partial(_seen_color, sheet_map), "under 'seen', ") for part in parts]
    if problem := draw_problem(sheet_map, position, seen):
        raise node.error(f"under 'seen', {problem}")
    if len(seen) >= 2 * TURNS_PER_ROUND:
        raise node.error(
            f"'seen' lists {len(seen)} dice, but a round ends after six. "
            "List only those used in the round being played."
        )
    return seen


def _seen_color(sheet_map: SheetMap, text: str) -> int:
    """A color, with or without the number that it showed."""
    if find_color(sheet_map, text) is None and any(letter.isdigit() for letter in text):
        return color_of(parse_die(sheet_map, text))
    return parse_color(sheet_map, text)


def _read_powers(
    document: Node, fields: dict[str, Node], rules: Rules, position: Struct, halfway: bool
) -> list[str]:
    """Set the powers left, and check them against the sheet. Gives the doubts that remain."""
    given = fields["left"].fields(POWERS, what="power") if "left" in fields else {}
    circles = len(members(position["guarded"]))
    filled = len(rules["map"].states) - len(members(position["blank"]))
    dice = 2 * int(position["turn"]) + halfway
    evident = {"guards": circles, "dupes": max(filled - dice, 0), "color_changes": 0}
    for index, power in enumerate(POWERS):
        position["left"][index] = (
            given[power].integer(0, rules[power])
            if power in given
            else max(rules[power] - evident[power], 0)
        )
    guards, dupes, changes = ([rules[power] for power in POWERS] - position["left"]).tolist()
    sheet = fields.get("sheet", document)
    if circles > guards + (min(guards, dupes) if rules["guard_covers_dupe"] else 0):
        raise given.get("guards", sheet).error(
            f"the sheet has {counted(circles, 'circled number')}, but only {guards} of "
            f"{counted(rules['guards'], 'guard')} spent. Correct 'left' or the sheet."
        )
    if filled > dice + min(dupes, dice):
        raise sheet.error(
            f"the sheet has {counted(filled, 'state')} filled, but the dice so far ({dice}) and "
            f"the dupes spent ({dupes}) can fill at most {dice + min(dupes, dice)}. "
            "Check 'round', 'seen' and 'left'."
        )
    doubts = []
    if filled and (unsaid := [power for power in POWERS if rules[power] and power not in given]):
        doubts.append(f"'left' does not give {listed(unsaid)}: only what the sheet shows is spent.")
    if circles < guards:
        doubts.append(f"More guards are spent ({guards}) than numbers circled ({circles}).")
    if filled < dice + dupes and not _could_have_skipped(rules, position):
        doubts.append(
            f"The dice and dupes so far fill {counted(dice + dupes, 'state')}, "
            f"but the sheet shows {filled}."
        )
    if "color_changes" in given and _beyond_own_dice(rules["map"], position) > dupes + changes:
        doubts.append(
            "Some regions hold more than their own dice, the wilds, and the dupes and color "
            "changes spent can have put there."
        )
    return doubts


def _beyond_own_dice(sheet_map: SheetMap, position: Struct) -> int:
    """The fewest filled states that neither a die of their own color nor a wild accounts for."""
    finished = int(position["turn"]) // TURNS_PER_ROUND
    drawn = [finished + (not position["bag"] >> color & 1) for color in range(WILD + 1)]
    filled = Counter(sheet_map.region_of)
    filled.subtract(sheet_map.region_of[state] for state in members(position["blank"]))
    return sum(max(count - drawn[region], 0) for region, count in filled.items()) - drawn[WILD]


def _could_have_skipped(rules: Rules, position: Struct) -> bool:
    open_regions = {rules["map"].region_of[state] for state in members(position["blank"])}
    return len(open_regions) < WILD or rules["unplaceable_wild"] == "skip"
