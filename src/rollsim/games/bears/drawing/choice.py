"""One decision drawn: the pool, and the dice that a question's options take or re-roll."""

from collections.abc import Mapping
from dataclasses import replace

from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.games.bears.drawing.dice import LETTERS, PITCH, ROW, draw_dice
from rollsim.games.bears.notation.faults import turn_name
from rollsim.games.bears.notation.moves import dice_text
from rollsim.games.bears.notation.narration import board_text, take_text
from rollsim.games.bears.rules.position import decode_take
from rollsim.games.bears.rules.stepping import State
from rollsim.report import content
from rollsim.report.charts import Label, Sketch

_PER_ROW = 10


def move_text(table: Table, stepper: Stepper, move: int) -> str:
    state = State.of(stepper, table.rules)
    if state.take_is_due:
        return f"take {take_text(state, move)}"
    return f"re-roll {dice_text(state.setup, state.kinds(move))}"


def _describe(table: Table, stepper: Stepper) -> str:
    state = State.of(stepper, table.rules)
    boards = (f"Seat {n + 1} has {board_text(state, n)}." for n in range(state.players))
    when = f"Round {state.position['round'] + 1}, turn {state.position['turn'] + 1}"
    due = "take a set" if state.take_is_due else "re-roll"
    return " ".join([f"{when}: seat {state.seat + 1} is to {due}.", *boards])


def describe(table: Table, stepper: Stepper) -> tuple[str, list[str]]:
    state = State.of(stepper, table.rules)
    pool = f"The pool holds {dice_text(state.setup, state.kinds(state.pool))}."
    return turn_name(state.position), [_describe(table, stepper), pool]


def draw_choice(table: Table, stepper: Stepper, moves: Mapping[str, int]) -> content.Figure:
    state = State.of(stepper, table.rules)
    groups = [("The pool", state.kinds(state.pool))]
    for name, move in moves.items():
        kinds = decode_take(move)[0] if state.take_is_due else state.kinds(move)
        verb = "takes" if state.take_is_due else "re-rolls"
        groups.append((f"{name}: {verb}{'' if kinds else ' nothing'}", kinds))
    width, y = _PER_ROW * PITCH, 0.4
    sketch = Sketch(width, 0, [], [], "What each option does")
    for title, kinds in groups:
        sketch.labels.append(Label(0, y, title, 0.45, bold=True, align="left", max_width=width))
        y += ROW / 2 + PITCH * draw_dice(sketch, state.setup, kinds, y + 0.45, PITCH)
    caption = f"{_describe(table, stepper)} {LETTERS}"
    return content.Figure("choice", caption, [replace(sketch, height=y)])
