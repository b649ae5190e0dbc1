"""A sample round, drawn with its dice."""

from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.games.bears.drawing.dice import LETTERS, PITCH, ROW, draw_die
from rollsim.games.bears.notation.narration import board_text, replay_of, score_text, seat_name
from rollsim.games.bears.notation.records import PlayedTurn
from rollsim.games.bears.rules.position import decode_take
from rollsim.report.charts import Label, Shape, Sketch
from rollsim.report.content import Figure, Listing, Paragraph, Section
from rollsim.text.words import counted

_LEFT = 5.4
_MOST_TURNS = 24


def _round_sketch(turns: list[PlayedTurn]) -> Sketch:
    pools = [turn.before.kinds(turn.before.pool) for turn in turns]
    takes = [decode_take(turn.take)[0] for turn in turns]
    taken_x = _LEFT + max(10, *map(len, pools)) * PITCH + 1
    shapes: list[Shape] = []
    labels = [
        Label(_LEFT, 0.5, "Pool after the roll", 0.55, bold=True, align="left"),
        Label(taken_x, 0.5, "Set taken", 0.55, bold=True, align="left"),
    ]
    for row, (turn, pool, taken) in enumerate(zip(turns, pools, takes, strict=True)):
        y, landed = 1.3 + row * ROW, list(turn.landed)
        text = f"Turn {row + 1}, seat {turn.before.seat + 1}"
        labels.append(Label(0, y + 0.5, text, 0.5, align="left"))
        if not taken:
            labels.append(Label(taken_x, y + 0.5, "nothing", 0.5, "#666666", align="left"))
        for left, kinds in ((_LEFT, pool), (taken_x, taken)):
            for place, kind in enumerate(kinds):
                if fresh := kind in landed:
                    landed.remove(kind)
                outline, label = draw_die(turn.before.setup, kind, left + place * PITCH, y, fresh)
                shapes += outline
                labels.append(label)
    width, height = taken_x + 6 * PITCH, 1.3 + len(turns) * ROW
    return Sketch(width, height, shapes, labels, "The dice of each turn")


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
    figure = Figure("sample-round", caption, [_round_sketch(turns[:_MOST_TURNS])])
    columns = ["Player", "Dice held, and the worth of each", "Points"]
    return Section("A sample round", [opening, figure, Listing(columns, rows, "The round's end.")])
