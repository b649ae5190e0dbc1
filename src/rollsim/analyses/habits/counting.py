"""How often each line of a list of habits decides a move.

A line decides if it rules out the move that the player would take from those that the lines above
left. A playbook has no move of its own, so its lines are credited against a random choice.
"""

import numpy as np

from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import Bot, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.habits.lines import MAX_LINES
from rollsim.engine.habits.narrowing import SIGN, START, WHEN, keep_least, keep_passing
from rollsim.engine.protocol import MOVES, NO_MOVE, RANKING, bot_for_any_game
from rollsim.engine.reading import READING, begin, holds, move_passes
from rollsim.players.obeying import (
    HABITS,
    NO_LINE,
    NOT_ASKED,
    OPTION_LINES,
    best_listed,
    open_families,
)

DECISION_UNIT = 1 << 20  # a whole decision, of which a line may be credited with a part

_COUNTS = layout(
    habits_entry=np.int64,
    habits_at=np.int64,
    decisions=np.int64,
    decided=(np.int64, MAX_LINES),
    tested=(np.int64, MAX_LINES),  # the moves that each line had to test
    moves=MOVES,
)


@inline
def _follow_line(habits: Struct, reading: Struct, line: int, chosen: int, moves: Struct) -> int:
    """Narrow the moves. Gives the chosen move if the line leaves it, and else NO_MOVE."""
    start, sign = habits.lines[line, START], habits.lines[line, SIGN]
    if sign:
        if holds(reading, habits.lines[line, WHEN]):
            return keep_least(reading, start, sign, chosen, moves)
        return chosen
    is_left = chosen != NO_MOVE and move_passes(reading, start, chosen)
    kept = keep_passing(reading, start, habits.game.all_families, moves, 0)
    if kept or is_left:
        moves.count = kept
        return chosen if is_left else NO_MOVE
    return chosen


@kernel
def _choose_and_count(setup: int, position: int, counts: Struct) -> int:
    habits, moves = struct_at(HABITS, counts.habits_at), counts.moves
    habits.game.setup = setup
    move = any_game.ask(counts.habits_entry, counts.habits_at, habits.game, position)
    counts.decisions += 1
    chosen, canonical = habits.seen_move, habits.seen_at
    if chosen == NOT_ASKED:
        return move
    if habits.ordering_line != NO_LINE:
        share = DECISION_UNIT * habits.is_reordered if habits.own_entry else DECISION_UNIT // 2
        counts.decided[habits.ordering_line - OPTION_LINES] += share
    any_game.list_moves(habits.game, canonical, open_families(habits, canonical), moves)
    reading = local(READING)
    begin(reading, habits.game, canonical, habits.steps_at)
    for line in range(habits.line_count - OPTION_LINES):
        before = moves.count
        counts.tested[line] += before
        chosen = _follow_line(habits, reading, OPTION_LINES + line, chosen, moves)
        if not habits.own_entry:
            counts.decided[line] += DECISION_UNIT * (before - moves.count) // before
        elif chosen == NO_MOVE:
            counts.decided[line] += DECISION_UNIT
            ranked = struct_at(RANKING, habits.ranking_at).moves
            ranked.count = moves.count
            for index in range(moves.count):
                ranked.moves[index] = moves.moves[index]
            chosen = best_listed(habits, canonical)
    return move


def counting(habits: Bot) -> Bot:
    """A policy with habits, which plays as before. Its memory holds the counts."""
    counts = new_struct(_COUNTS)
    counts["habits_entry"], counts["habits_at"] = habits.entry, habits.memory_address
    return bot_for_any_game(_choose_and_count, _COUNTS, counts, keep_alive=habits)
