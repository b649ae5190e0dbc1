"""What happened in a range of games, by round or by decision, as arrays.

Each policy is wrapped in one that notes its moves, so any policy will do. A round may end with a
roll, which no policy sees, so for the rounds the rules alone then make those moves again.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import Bot, address, layout, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.any_game import copy_position, to_move
from rollsim.engine.loop import MATCH, NOBODY
from rollsim.engine.protocol import CHANCE, NO_MOVE, OVER, bot_for_any_game, kernel_per_game
from rollsim.simulation.match import Match

# The columns of `rounds` and of `turns`. Games and seats count from 0.
GAME, SEAT, ROUND, POINTS = range(4)
DECISION, CODE, MORE_CODE, FIRST_FACT = range(2, 6)
_USUAL_ROWS = 20_008  # A power of two would put all the columns of a row in one cache set.
_SCORE_SO_FAR, _NO_FACT = 2, -1

_NUMBERS = layout(at=(np.int64, 1 << 27))  # an array of any length
_TRANSCRIPT = layout(
    game=any_game.GAME,
    read_row=np.int64,  # 0 if only the moves are noted
    bookkeeping=np.int64,
    **dict.fromkeys(("match_at", "position_at", "opening_at", "before_at", "trial_at"), np.int64),
    notes_at=np.int64,
    capacity=np.int64,  # the length of each column of the notes
    count=np.int64,  # Past the capacity, moves are only counted.
    dice_seed=np.int64,
    seats=np.int64,
    round_fact=np.int64,
)
_NOTER = layout(entry=np.int64, memory=np.int64, transcript_at=np.int64)


@kernel_per_game
def _bookkeeping_kernel(move_code: Any, score_so_far: Any) -> Callable[..., int]:
    def look_up(setup: Struct, position: Struct, which: int, value: int) -> int:
        if which == _SCORE_SO_FAR:
            return score_so_far(setup, position, value)
        first, second = move_code(setup, position, value)
        return second if which else first

    return look_up


@inline
def _note_turn(transcript: Struct, row: int, move: int) -> None:
    game, position, size = transcript.game, transcript.before_at, transcript.capacity
    match = struct_at(MATCH, transcript.match_at)
    notes = struct_at(_NUMBERS, transcript.notes_at).at
    match.thinking = NOBODY  # The policy is not to blame if a fact fails.
    copy_position(game, transcript.trial_at, position)
    # Facts are only true of legal moves, and the loop is about to refuse any other.
    if not any_game.apply(game, transcript.trial_at, move):
        return
    move ^= any_game.canonicalize(game, position, move)
    goes_on = row > 0 and notes[GAME * size + row - 1] == match.game
    notes[GAME * size + row], notes[SEAT * size + row] = match.game, to_move(game, position)
    notes[DECISION * size + row] = notes[DECISION * size + row - 1] + 1 if goes_on else 1
    for which in range(2):
        code = call(transcript.bookkeeping, (game.setup, position, which, move))
        notes[(CODE + which) * size + row] = code
    facts_at = transcript.notes_at + 8 * (FIRST_FACT * size + row)
    call(transcript.read_row, (game.setup, position, move, facts_at, 8 * size))


@kernel
def _choose_and_note(setup: int, position: int, noter: Struct) -> int:
    transcript = struct_at(_TRANSCRIPT, noter.transcript_at)
    copy_position(transcript.game, transcript.before_at, position)
    move, row = call(noter.entry, (setup, position, noter.memory)), transcript.count
    transcript.count += 1
    if row < transcript.capacity:
        if transcript.read_row:
            _note_turn(transcript, row, move)
        else:
            struct_at(_NUMBERS, transcript.notes_at).at[row] = move
    return move


@inline
def _round_of(transcript: Struct) -> int:
    if transcript.round_fact == _NO_FACT:
        return 1
    return any_game.fact(transcript.game, transcript.position_at, NO_MOVE, transcript.round_fact)


@inline
def _end_round(transcript: Struct, position: int, number: int, rows: np.ndarray, row: int) -> int:
    """Add a row for each seat, if there is room. It has the score so far in place of points."""
    game = transcript.game
    for seat in range(transcript.seats if row + transcript.seats <= rows.shape[1] else 0):
        if to_move(game, position) == OVER:
            points = any_game.score(game, position, seat)
        else:
            points = call(transcript.bookkeeping, (game.setup, position, _SCORE_SO_FAR, seat))
        rows[GAME, row + seat] = struct_at(MATCH, transcript.match_at).game
        rows[SEAT, row + seat], rows[ROUND, row + seat] = seat, number
        rows[POINTS, row + seat] = points
    return row + transcript.seats


@kernel
def _list_rounds(transcript: Struct, start: int, stop: int, rows: np.ndarray) -> int:
    """A step's points go to the round in which it began.

    But if a game starts before round 1 and a roll takes it there, its rounds open with a roll, and
    that roll's points go to the round that it opens.
    """
    game, position, before = transcript.game, transcript.position_at, transcript.before_at
    moves, made, row = struct_at(_NUMBERS, transcript.notes_at).at, 0, 0
    for index in range(start, stop):
        struct_at(MATCH, transcript.match_at).game, dice_key = (
            index,
            draw(transcript.dice_seed, index),
        )
        copy_position(game, position, transcript.opening_at)
        current, seat = _round_of(transcript), to_move(game, position)
        is_first_step, opens_with_roll = True, False
        while seat != OVER:
            is_roll = seat == CHANCE
            if is_roll:
                copy_position(game, before, position)
                any_game.roll(game, position, dice_key)
            else:
                any_game.apply(game, position, moves[made])
                made += 1
            number, seat = _round_of(transcript), to_move(game, position)
            if number != current:
                if is_first_step and is_roll and current < 1:
                    opens_with_roll, current = True, number
                elif opens_with_roll and is_roll:
                    row, current = _end_round(transcript, before, current, rows, row), number
                elif seat != OVER:
                    row, current = _end_round(transcript, position, current, rows, row), number
            is_first_step = False
        row = _end_round(transcript, position, current, rows, row)
    return row


class Transcriber:
    """For one thread. Its arrays have a line for each column, and last until the next call."""

    def __init__(self, match: Match) -> None:
        game, mechanics, transcript = match.game, match.game.mechanics, new_struct(_TRANSCRIPT)
        self._match, self._transcript, self._notes = match, transcript, np.empty((0, 0))
        match.bots = [self._noting(bot) for bot in match.bots]
        self._positions = {
            name: match.latest.position.copy() for name in ("opening_at", "before_at", "trial_at")
        }
        for name, position in self._positions.items():
            transcript[name] = address(position)
        self._kinds = mechanics.SETUP, mechanics.POSITION, types.int64, types.int64
        book = game.notation.bookkeeping
        look_up = _bookkeeping_kernel(book.move_code, book.score_so_far)
        transcript["bookkeeping"] = entry_address(look_up, *self._kinds)
        transcript["match_at"], transcript["dice_seed"] = address(match.struct), match.dice_seed
        has_rounds = "round" in game.facts and not game.facts["round"].of_move
        transcript["round_fact"] = list(game.facts).index("round") if has_rounds else _NO_FACT
        transcript["seats"] = len(match.table.seats)

    def turns(self, start: int, stop: int) -> np.ndarray:
        facts = self._match.game.facts
        self._transcript["read_row"] = entry_address(facts.row_reader, *self._kinds, types.int64)
        return self._play(start, stop, FIRST_FACT + len(facts), None)

    def rounds(self, start: int, stop: int) -> np.ndarray:
        """In the order of game, seat and round."""
        match = self._match
        self._transcript["read_row"] = 0
        moves = self._play(start, stop, 1, match.game.facts.reader)
        self._transcript["position_at"] = address(match.latest.position)
        count, rows = (moves.size + stop - start) * len(match.table.seats), np.empty((0, 0))
        while rows.shape[1] < count:
            rows = np.empty((POINTS + 1, count), np.int64)
            with match.blaming():
                count = _list_rounds(self._transcript, start, stop, rows)
        rows = rows[:, np.lexsort((rows[SEAT, :count], rows[GAME, :count]))]
        goes_on = ~np.diff(rows[[GAME, SEAT]]).any(axis=0)
        rows[POINTS, 1:] -= rows[POINTS, :-1] * goes_on
        return rows

    def _noting(self, bot: Bot) -> Bot:
        noter = new_struct(_NOTER)
        noter["entry"], noter["memory"] = bot.entry, bot.memory_address
        noter["transcript_at"] = address(self._transcript)
        return bot_for_any_game(_choose_and_note, _NOTER, noter, keep_alive=bot)

    def _play(self, start: int, stop: int, columns: int, reader: Any) -> np.ndarray:
        """The notes of these games. Each table compiles only the reader of facts that it needs."""
        match, transcript = self._match, self._transcript
        transcript["game"] = any_game.function_table(match.game.mechanics, reader, False)
        transcript["game"]["setup"] = address(match.latest.setup)
        capacity = self._notes.shape[1] or _USUAL_ROWS
        while True:
            if self._notes.shape != (columns, capacity):
                self._notes = np.empty((columns, capacity), np.int64)
            transcript["notes_at"], transcript["capacity"] = self._notes.ctypes.data, capacity
            transcript["count"] = 0
            match.play(start, stop)
            if transcript["count"] <= capacity:
                return self._notes[:, : transcript["count"]]
            capacity = 2 * int(transcript["count"]) + 8
