"""A Rolling America position in words."""

from collections.abc import Sequence

from rich.text import Text

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.drawing.text_map import (
    LINE_WIDTH,
    region_styles,
    sheet_picture,
    sheet_text,
)
from rollsim.games.america.notation import moves
from rollsim.games.america.notation.powers import POWER_NAMES
from rollsim.games.america.rules.position import WILD, color_of, make_setup, number_of
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import Step, turn_name, turns_of, waiting_dice
from rollsim.text.words import counted, listed

_MOST_NAMED = 9
_NOTE_MARGIN = 2


def position_lines(rules: Rules, position: Struct) -> list[str]:
    """The sheet, the state of the game, and where each waiting die fits."""
    dice = [line.plain for line in dice_picture(rules, position)]
    return [*sheet_text(rules["map"], position), "", status_line(position), *dice]


def position_picture(rules: Rules, position: Struct, log: Sequence[Step]) -> list[Text]:
    """Draw the position for a terminal, in color and in as few lines as possible."""
    return [*table_picture(rules, position, log), *dice_picture(rules, position)]


def table_picture(rules: Rules, position: Struct, log: Sequence[Step]) -> list[Text]:
    """The sheet with the log's last turn marked, and the state of the game."""
    sheet_map = rules["map"]
    lines = sheet_picture(sheet_map, position, last_filled(log))
    notes = [
        Text(f"{_progress(position)};"),
        Text(f"{_powers_left(position)}."),
        _bag(sheet_map, position),
    ]
    return _with_notes(lines, notes)


def last_filled(log: Sequence[Step]) -> list[int]:
    """The states of the last turn, which may be half done."""
    last = (move for turn in turns_of(log)[-1:] for _, move in turn)
    return [state for move in last for state in moves.filled_states(move)]


def dice_picture(rules: Rules, position: Struct) -> list[Text]:
    return [
        Text.assemble(
            "  ",
            (moves.die_text(rules["map"], die), _style(rules["map"], color_of(die))),
            f" {_prospects(rules, position, die)}",
        )
        for die in waiting_dice(position)
    ]


def status_line(position: Struct) -> str:
    return f"{_progress(position)}; {_powers_left(position)}."


def _progress(position: Struct) -> str:
    return (
        f"{turn_name(int(position['turn'])).capitalize()}: "
        f"{len(members(position['crossed']))} crossed out, {len(members(position['blank']))} blank"
    )


def _powers_left(position: Struct) -> str:
    left = zip(position["left"].tolist(), POWER_NAMES, strict=True)
    return f"{listed(counted(count, name) for count, name in left if count) or 'no powers'} left"


def _bag(sheet_map: SheetMap, position: Struct) -> Text:
    colors = members(position["bag"])
    names = (Text(moves.color_name(sheet_map, color), _style(sheet_map, color)) for color in colors)
    return Text("Bag: ") + Text(", ").join(names)


def _style(sheet_map: SheetMap, color: int) -> str:
    return "" if color == WILD else region_styles(sheet_map)[color]


def _with_notes(lines: list[Text], notes: list[Text]) -> list[Text]:
    """Lines are scarce, so notes go in the sea at the top of the map if they fit, or below it."""
    top = [line.copy() for line in lines[: len(notes)]]
    width = max(note.cell_len for note in notes) + 2 * _NOTE_MARGIN
    for start in range(LINE_WIDTH - width + 1 if len(top) == len(notes) else 0):
        if all(
            line.plain.isascii() and not line.plain[start : start + width].strip() for line in top
        ):
            at = start + _NOTE_MARGIN
            for row, note in enumerate(notes):
                top[row].pad_right(max(at + note.cell_len - len(top[row]), 0))
                left, _, right = top[row].divide([at, at + note.cell_len])
                top[row] = left + note + right
            return top + lines[len(top) :]
    return lines + notes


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
