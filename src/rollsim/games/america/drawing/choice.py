"""One decision drawn, with the places that a question's options choose."""

from collections.abc import Mapping

from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.games.america.drawing.position_text import position_lines, status_line
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation.moves import die_text, filled_states
from rollsim.games.america.notation.powers import powers_spent
from rollsim.games.america.rules.stepping import after_move, step_of, turn_name, waiting_dice
from rollsim.report.content import Figure


def _describe(table: Table, state: Stepper, is_order_open: bool) -> str:
    die, *other = (die_text(table.rules["map"], die) for die in waiting_dice(state.position))
    if is_order_open:
        return f"{status_line(state.position)} The dice are {die} and {other[0]}."
    then = f", and {other[0]} comes next" if other else ""
    return f"{status_line(state.position)} The die is {die}{then}."


def describe(table: Table, state: Stepper) -> tuple[str, list[str]]:
    return turn_name(int(state.position["turn"])), position_lines(table.rules, state.position)


def draw_choice(table: Table, state: Stepper, moves: Mapping[str, int]) -> Figure:
    tags: dict[int, list[str]] = {}
    dice = {name: step_of(state.position, move)[0] for name, move in moves.items()}
    is_order_open = len(set(dice.values())) > 1
    for name, move in moves.items():
        spent = powers_spent(state.position, after_move(state.setup, state.position, move))
        details = [f"with {spent}"] if spent else []
        if is_order_open:
            details.insert(0, die_text(table.rules["map"], dice[name]))
        for place in filled_states(move):
            tags.setdefault(place, []).append(f"{name} ({' '.join(details)})" if details else name)
    marks = {place: ", ".join(names) for place, names in tags.items()}
    sketch = sheet_sketch(table.rules["map"], state.position, "Where each option goes", marks)
    return Figure("choice", _describe(table, state, is_order_open), [sketch])
