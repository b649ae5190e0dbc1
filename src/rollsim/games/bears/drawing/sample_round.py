"""A sample round, drawn with its dice."""

from dataclasses import replace

from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.games.bears.drawing.dice import LETTERS, PITCH, ROW, draw_dice
from rollsim.games.bears.notation.narration import board_text, replay_of, score_text, seat_name
from rollsim.games.bears.notation.records import PlayedTurn
from rollsim.games.bears.rules.position import decode_take
from rollsim.report.charts import Label, Shape, Sketch
from rollsim.report.content import Figure, Listing, Paragraph, Section
from rollsim.text.words import counted

_PER_ROW = 14
_TAKEN_AT = 8  # in dice from the left
_MOST_TURNS = 24


def _round_sketch(turns: list[PlayedTurn]) -> Sketch:
    """Each turn's pool, and under it the set taken."""
    width, y = _PER_ROW * PITCH, 0.2
    sketch = Sketch(width, 0, [], [], "The pool after each roll, and the set taken")
    for number, turn in enumerate(turns, 1):
        state, taken = turn.before, decode_take(turn.take)[0]
        pool = state.kinds(state.pool)
        y += ROW * max(draw_dice(sketch, state.setup, pool, y, ROW, underlined=turn.landed), 1)
        text = f"Turn {number}: seat {state.seat + 1} takes{'' if taken else ' nothing'}"
        sketch.labels.append(Label(0, y + 0.5, text, 0.6, align="left"))
        y += ROW * max(draw_dice(sketch, state.setup, taken, y, ROW, _TAKEN_AT), 1) + 0.3
        line = [[0, y - 0.45], [width, y - 0.45]]
        sketch.shapes.append(Shape(line, edge="#9aa1ad", closed=False))
    return replace(sketch, height=y)


def sample_section(table: Table, records: list[GameRecord]) -> Section:
    replay = replay_of(table, records[0], rounds=1)
    turns, names = replay.rounds[0], replay.names
    end = turns[-1].after
    caption = f"Underlined dice have just been rolled. {LETTERS}"
    if len(turns) > _MOST_TURNS:
        caption += f" Only the first {_MOST_TURNS} turns are drawn; 'rollsim replay' shows all."
    rows = [
        [seat_name(seat, names).replace("s", "S", 1), board_text(end, seat), score_text(end, seat)]
        for seat in range(len(names))
    ]
    totals = " to ".join(map(str, records[0]["scores"]))
    opening = Paragraph(
        f"The first round of a game of {table.rules['variant'].title()}, which took "
        f"{counted(len(turns), 'turn')}. The game ended {totals}, in seat order."
    )
    figure = Figure("sample-round", caption, [_round_sketch(turns[:_MOST_TURNS])], is_narrow=True)
    columns = ["Player", "Dice held, and the worth of each", "Points"]
    return Section("A sample round", [opening, figure, Listing(columns, rows, "The round's end.")])
