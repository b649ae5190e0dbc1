"""A Rolling America position in words."""

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.drawing.text_map import sheet_text
from rollsim.games.america.notation import moves, narration
from rollsim.games.america.rules.position import NO_DIE, WILD, color_of, make_setup, number_of
from rollsim.games.america.rules.stepping import turn_name
from rollsim.text.words import counted, listed

_MOST_NAMED = 9


def position_lines(rules: Rules, position: Struct) -> list[str]:
    """The sheet, the state of the game, and where each waiting die fits."""
    lines = [*sheet_text(rules["map"], position), "", status_line(position)]
    for die in waiting_dice(position):
        lines.append(f"  {moves.die_text(rules['map'], die)} {_prospects(rules, position, die)}")
    return lines


def status_line(position: Struct) -> str:
    left = [
        counted(int(count), name)
        for count, name in zip(position["left"], narration.POWER_NAMES, strict=True)
        if count
    ]
    return (
        f"{turn_name(int(position['turn'])).capitalize()}: "
        f"{len(members(position['crossed']))} crossed out, {len(members(position['blank']))} blank"
        f"; {listed(left) or 'no powers'} left."
    )


def waiting_dice(position: Struct) -> list[int]:
    return [int(die) for die in (position["die"], position["other"]) if die != NO_DIE]


def _prospects(rules: Rules, position: Struct, die: int) -> str:
    sheet_map, color = rules["map"], color_of(die)
    blanks = position["blank"] & make_setup(rules)["regions"][color]
    fits = blanks & position["accepts"][number_of(die)]
    if not blanks:
        region = "sheet" if color == WILD else f"{moves.color_name(sheet_map, color)} region"
        return f"has no place: the {region} is full"
    states = [sheet_map.states[state] for state in members(fits or blanks)]
    places = ", ".join(states) if len(states) <= _MOST_NAMED else f"{len(states)} states"
    return f"fits in {places}" if fits else f"fits nowhere (blank: {places})"
