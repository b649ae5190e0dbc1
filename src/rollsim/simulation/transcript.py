"""What happened in a range of games, by round or by decision, as arrays.

The games are played once with their moves logged. The rules alone then make those moves again, so
any policy will do.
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
from rollsim.engine.loop import MATCH
from rollsim.engine.protocol import (
    CHANCE,
    NO_MOVE,
    OVER,
    bot_for_any_game,
    kernel_per_game,
)
from rollsim.engine.stepping import Stepper
from rollsim.simulation.match import Match

# The columns of `rounds` and of `turns`. Games and seats count from 0.
GAME, SEAT, ROUND, POINTS = range(4)
DECISION, CODE, MORE_CODE, FIRST_FACT = range(2, 6)
_USUAL_MOVES = 1 << 17
_SCORE_SO_FAR, _NO_FACT = 2, -1

_MOVES = layout(moves=(np.int64, 1 << 27))  # as many are there as `capacity` says
_LOG = layout(moves_at=np.int64, capacity=np.int64, count=np.int64)
_LOGGER = layout(entry=np.int64, memory=np.int64, log_at=np.int64)
_REPLAY = layout(
    game=any_game.GAME,
    read_row=np.int64,
    bookkeeping=np.int64,
    **dict.fromkeys(
        ("match_at", "position_at", "opening_at", "canonical_at", "moves_at"), np.int64
    ),
    dice_seed=np.int64,
    seats=np.int64,
    round_fact=np.int64,
)


@kernel_per_game
def _bookkeeping_kernel(move_code: Any, score_so_far: Any) -> Callable[..., int]:
    def look_up(setup: Struct, position: Struct, which: int, value: int) -> int:
        if which == _SCORE_SO_FAR:
            return score_so_far(setup, position, value)
        first, second = move_code(setup, position, value)
        return second if which else first

    return look_up


@kernel
def _choose_and_log(setup: int, position: int, logger: Struct) -> int:
    move, log = call(logger.entry, (setup, position, logger.memory)), struct_at(_LOG, logger.log_at)
    if log.count < log.capacity:
        struct_at(_MOVES, log.moves_at).moves[log.count] = move
    log.count += 1
    return move


@inline
def _begin(replay: Struct, index: int) -> int:
    """Set up a game again, and give the key of its dice."""
    struct_at(MATCH, replay.match_at).game = index
    copy_position(replay.game, replay.position_at, replay.opening_at)
    return draw(replay.dice_seed, index)


@kernel
def _list_turns(replay: Struct, start: int, stop: int, rows: np.ndarray) -> int:
    game, position, canonical, row = replay.game, replay.position_at, replay.canonical_at, 0
    moves = struct_at(_MOVES, replay.moves_at).moves
    for index in range(start, stop):
        first, dice_key = row, _begin(replay, index)
        while True:
            seat = to_move(game, position)
            if seat == OVER:
                break
            if seat == CHANCE:
                any_game.roll(game, position, dice_key)
                continue
            copy_position(game, canonical, position)
            move = moves[row] ^ any_game.canonicalize(game, canonical, moves[row])
            rows[GAME, row], rows[SEAT, row], rows[DECISION, row] = index, seat, row - first + 1
            for which in range(2):
                rows[CODE + which, row] = call(
                    replay.bookkeeping, (game.setup, canonical, which, move)
                )
            facts_at = rows.ctypes.data + FIRST_FACT * rows.strides[0] + row * rows.strides[1]
            call(replay.read_row, (game.setup, canonical, move, facts_at, rows.strides[0]))
            any_game.apply(game, position, moves[row])
            row += 1
    return row


@inline
def _round_of(replay: Struct) -> int:
    if replay.round_fact == _NO_FACT:
        return 1
    return any_game.fact(replay.game, replay.position_at, NO_MOVE, replay.round_fact)


@inline
def _end_round(replay: Struct, position: int, number: int, rows: np.ndarray, row: int) -> int:
    """Add a row for each seat, if there is room. It has the score so far in place of points."""
    game = replay.game
    for seat in range(replay.seats if row + replay.seats <= rows.shape[1] else 0):
        if to_move(game, position) == OVER:
            points = any_game.score(game, position, seat)
        else:
            points = call(replay.bookkeeping, (game.setup, position, _SCORE_SO_FAR, seat))
        rows[GAME, row + seat] = struct_at(MATCH, replay.match_at).game
        rows[SEAT, row + seat], rows[ROUND, row + seat] = seat, number
        rows[POINTS, row + seat] = points
    return row + replay.seats


@kernel
def _list_rounds(replay: Struct, start: int, stop: int, rows: np.ndarray) -> int:
    """A step's points go to the round in which it began.

    But if a game starts before round 1 and a roll takes it there, its rounds open with a roll, and
    that roll's points go to the round that it opens.
    """
    game, position, before = replay.game, replay.position_at, replay.canonical_at
    moves, made, row = struct_at(_MOVES, replay.moves_at).moves, 0, 0
    for index in range(start, stop):
        dice_key = _begin(replay, index)
        current, seat = _round_of(replay), to_move(game, position)
        is_first_step, opens_with_roll = True, False
        while seat != OVER:
            is_roll = seat == CHANCE
            if is_roll:
                copy_position(game, before, position)
                any_game.roll(game, position, dice_key)
            else:
                any_game.apply(game, position, moves[made])
                made += 1
            number, seat = _round_of(replay), to_move(game, position)
            if number != current:
                if is_first_step and is_roll and current < 1:
                    opens_with_roll, current = True, number
                elif opens_with_roll and is_roll:
                    row, current = _end_round(replay, before, current, rows, row), number
                elif seat != OVER:
                    row, current = _end_round(replay, position, current, rows, row), number
            is_first_step = False
        row = _end_round(replay, position, current, rows, row)
    return row


class Transcriber:
    """For one thread. Its arrays have a line for each column."""

    def __init__(self, match: Match) -> None:
        self._match, self._log = match, new_struct(_LOG)
        self._moves = np.empty(_USUAL_MOVES, np.int64)
        match.bots = [self._logging(bot) for bot in match.bots]
        game, mechanics, replay = match.game, match.game.mechanics, new_struct(_REPLAY)
        with match.blaming():
            opening = Stepper(mechanics, match.latest.setup, new_struct(mechanics.POSITION)).start()
        self._replay, self._positions = replay, (opening.position, opening.position.copy())
        replay["opening_at"], replay["canonical_at"] = map(address, self._positions)
        self._kinds = mechanics.SETUP, mechanics.POSITION, types.int64, types.int64
        book = game.notation.bookkeeping
        look_up = _bookkeeping_kernel(book.move_code, book.score_so_far)
        replay["bookkeeping"] = entry_address(look_up, *self._kinds)
        replay["match_at"], replay["dice_seed"] = address(match.struct), match.dice_seed
        has_rounds = "round" in game.facts and not game.facts["round"].of_move
        replay["round_fact"] = list(game.facts).index("round") if has_rounds else _NO_FACT
        replay["seats"] = len(match.table.seats)

    def turns(self, start: int, stop: int) -> np.ndarray:
        facts = self._match.game.facts
        self._use_rules(None)
        self._replay["read_row"] = entry_address(facts.row_reader, *self._kinds, types.int64)
        shape = FIRST_FACT + len(facts), self._play(start, stop)
        return self._rows(_list_turns, start, stop, shape)

    def rounds(self, start: int, stop: int) -> np.ndarray:
        """In the order of game, seat and round."""
        self._use_rules(self._match.game.facts.reader)
        likely = (self._play(start, stop) + stop - start) * len(self._match.table.seats)
        rows = self._rows(_list_rounds, start, stop, (POINTS + 1, likely))
        rows = rows[:, np.lexsort((rows[SEAT], rows[GAME]))]
        goes_on = ~np.diff(rows[[GAME, SEAT]]).any(axis=0)
        rows[POINTS, 1:] -= rows[POINTS, :-1] * goes_on
        return rows

    def _use_rules(self, reader: Any) -> None:
        """Each table compiles only the reader of facts that it needs."""
        game = any_game.function_table(self._match.game.mechanics, reader, lists_moves=False)
        game["setup"] = address(self._match.latest.setup)
        self._replay["game"] = game

    def _logging(self, bot: Bot) -> Bot:
        logger = new_struct(_LOGGER)
        logger["entry"], logger["memory"] = bot.entry, bot.memory_address
        logger["log_at"] = address(self._log)
        return bot_for_any_game(_choose_and_log, _LOGGER, logger, keep_alive=bot)

    def _play(self, start: int, stop: int) -> int:
        """Log the games' moves, and count them."""
        log = self._log
        while True:
            log["moves_at"], log["capacity"] = self._moves.ctypes.data, len(self._moves)
            log["count"] = 0
            self._match.play(start, stop)
            if log["count"] <= len(self._moves):
                return int(log["count"])
            self._moves = np.empty(2 * log["count"], np.int64)

    def _rows(self, fill: Any, start: int, stop: int, shape: tuple[int, int]) -> np.ndarray:
        replay, rows = self._replay, np.empty(shape, np.int64)
        replay["position_at"] = address(self._match.latest.position)
        replay["moves_at"] = self._moves.ctypes.data
        with self._match.blaming():
            count = fill(replay, start, stop, rows)
        if count > shape[1]:
            return self._rows(fill, start, stop, (shape[0], count))
        return rows[:, :count]
