"""Why a move is illegal, in plain words. The compiled rules find the fault; this only words it."""

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.games.america.notation.moves import color_name, die_text, filled_states, state_name
from rollsim.games.america.rules import mechanics, stepping
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.text.words import listed

_MOST_NAMED = 4
_OUTSIDE = {
    mechanics.X_OUTSIDE_REGION: "an X must go in the die's own region",
    mechanics.NO_COLOR_CHANGE_LEFT: "no color change is left",
}
_FIXED_WORDS = {
    mechanics.LEGAL: "",
    mechanics.MALFORMED: "this is no move: a move writes a number, crosses out a state, or skips.",
    mechanics.NO_OTHER_DIE: "that die is not waiting to be resolved.",
    mechanics.SAME_STATE: "a dupe needs two different states.",
    mechanics.SPLIT_DUPE: (
        "both copies of a dupe must go to one region (wild_dupe_splits is false)."
    ),
    mechanics.NO_DUPE_LEFT: "no dupe is left.",
    mechanics.MUST_SKIP: (
        "a wild that fits nowhere crosses out nothing (unplaceable_wild is skip). Skip it."
    ),
}


def explain(table: Table, state: Stepper, move: int) -> tuple[str, str]:
    when = stepping.turn_name(int(state.position["turn"]))
    rule = explain_fault(table.rules["map"], state.setup, state.position, move)
    return when, rule or "the move is legal."


def explain_fault(sheet_map: SheetMap, setup: Struct, position: Struct, move: int) -> str:
    """The rule that a move breaks, as a sentence to follow a colon; empty if it is legal."""
    found = stepping.move_fault(setup, position, int(move))
    if found in _FIXED_WORDS:
        return _FIXED_WORDS[found]
    die, move = stepping.step_of(position, int(move))
    states = filled_states(move)
    if found == mechanics.NOT_BLANK:
        return _not_blank(sheet_map, position, states)
    if found == mechanics.CLASH:
        return _clash(sheet_map, setup, position, packed.number_of(die), move)
    if found == mechanics.NO_GUARD_LEFT:
        if position["left"][packed.GUARDS]:
            return "each circled copy costs a guard, and one is left."
        return "no guard is left."
    if found in _OUTSIDE:
        outside = next(s for s in states if sheet_map.region_of[s] != packed.color_of(die))
        region = sheet_map.colors[sheet_map.region_of[outside]]
        color, rule = color_name(sheet_map, packed.color_of(die)), _OUTSIDE[found]
        return f"{state_name(sheet_map, outside)} is {region}, not {color}, and {rule}."
    return _must_act(sheet_map, setup, position, die, found)


def draw_problem(sheet_map: SheetMap, position: Struct, colors: list[int]) -> str:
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


def clashing_neighbors(sheet_map: SheetMap, position: Struct, state: int, number: int) -> list[int]:
    """The neighbors that keep a number out of a state."""
    guarded = members(position["guarded"])
    unguarded = [other for other in sheet_map.neighbors[state] if other not in guarded]
    return [other for other in unguarded if mechanics.CLASHES[position["numbers"][other], number]]


def _not_blank(sheet_map: SheetMap, position: Struct, states: list[int]) -> str:
    state = next(state for state in states if state not in members(position["blank"]))
    if state > (last := len(sheet_map.states) - 1):
        return f"there is no state {state}: the map's are numbered 0 to {last}."
    number = position["numbers"][state]
    holds = f"already holds a {number}" if number else "is already crossed out"
    return f"{state_name(sheet_map, state)} {holds}."


def _clash(sheet_map: SheetMap, setup: Struct, position: Struct, number: int, move: int) -> str:
    guards = packed.GUARD, packed.GUARD_SECOND
    bare = [s for s, guard in zip(filled_states(move), guards, strict=False) if not move & guard]
    state = next(s for s in bare if clashing_neighbors(sheet_map, position, s, number))
    clashes = clashing_neighbors(sheet_map, position, state, number)
    others = listed(f"the {position['numbers'][o]} in {state_name(sheet_map, o)}" for o in clashes)
    unless = ", unless one is guarded" if setup["powers"][packed.GUARDS] else ""
    return (
        f"a {number} in {state_name(sheet_map, state)} clashes with {others}. "
        f"Neighbors may differ by at most 1{unless}."
    )


def _must_act(sheet_map: SheetMap, setup: Struct, position: Struct, die: int, found: int) -> str:
    color = packed.color_of(die)
    blanks = position["blank"] & setup["regions"][color]
    if found == mechanics.MUST_CROSS:
        region = "the map" if color == packed.WILD else f"the {color_name(sheet_map, color)} region"
        return (
            f"{die_text(sheet_map, die)} fits nowhere, but {region} is not full. "
            f"Cross out a blank state ({_some(sheet_map, blanks)})."
        )
    fits = _some(sheet_map, blanks & position["accepts"][packed.number_of(die)])
    unless = ", or crossed out" if setup["voluntary_x"] else ""
    return f"{die_text(sheet_map, die)} fits in {fits}, so it must be written{unless}."


def _some(sheet_map: SheetMap, states: int) -> str:
    codes = [sheet_map.states[state] for state in members(states)]
    if len(codes) > _MOST_NAMED + 1:
        codes[_MOST_NAMED:] = [f"{len(codes) - _MOST_NAMED} others"]
    return listed(codes, "or")
