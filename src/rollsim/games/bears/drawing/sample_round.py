"""A sample round, drawn with its dice."""

import math

from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.games.bears.drawing.dice import LETTERS, PITCH, ROW, draw_die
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
    shapes: list[Shape] = []
    labels, y, width = [], 0.2, _PER_ROW * PITCH

    def add_dice(kinds: list[int], first: int, landed: list[int]) -> float:
        for place, kind in enumerate(kinds, first):
            if fresh := kind in landed:
                landed.remove(kind)
            row, column = divmod(place, _PER_ROW)
            outline, label = draw_die(setup, kind, column * PITCH, y + row * ROW, fresh)
            shapes.extend(outline)
            labels.append(label)
        return ROW * max(math.ceil(len(kinds) / _PER_ROW), 1)

    for number, turn in enumerate(turns, 1):
        setup, taken = turn.before.setup, decode_take(turn.take)[0]
        y += add_dice(turn.before.kinds(turn.before.pool), 0, list(turn.landed))
        text = f"Turn {number}: seat {turn.before.seat + 1} takes{'' if taken else ' nothing'}"
        labels.append(Label(0, y + 0.5, text, 0.6, align="left"))
        y += add_dice(taken, _TAKEN_AT, []) + 0.3
        shapes.append(Shape([[0, y - 0.45], [width, y - 0.45]], edge="#9aa1ad", closed=False))
    return Sketch(width, y, shapes, labels, "The pool after each roll, and the set taken")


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
