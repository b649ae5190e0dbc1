"""What happened in a range of games, by round or by decision, as arrays.

The games are played once with their moves logged. The rules alone then make those moves again, so
any policy will do. This module is also the watcher that logs them.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import copy_struct, local, new_struct
from rollsim.engine import no_details
from rollsim.engine.facts import Vocabulary
from rollsim.engine.game import Game
from rollsim.engine.match import Match
from rollsim.engine.protocol import CHANCE, Mechanics, inline_per_game, kernel_per_game
from rollsim.engine.stepping import Stepper

# The columns of `rounds` and of `turns`. Games and seats count from 0.
GAME, SEAT, ROUND, POINTS = range(4)
DECISION, CODE, MORE_CODE, FIRST_FACT = range(2, 6)
_USUAL_MOVES = 1 << 17

after_roll, after_game, details = no_details.after_roll, no_details.after_game, no_details.details


@inline
def after_move(_setup: Struct, _position: Struct, _seat: int, move: int, log: np.ndarray) -> None:
    """The log's first entry counts the moves, even those for which it has no room."""
    log[0] += 1
    if log[0] < len(log):
        log[log[0]] = move


@inline
def _plain_code(_setup: Struct, _position: Struct, move: int) -> tuple[int, int]:
    return move, 0


@inline
def _only_round(_setup: Struct, _position: Struct) -> int:
    return 1


class Bookkeeping:
    """The module that `Game.bookkeeping` names may set any of these three."""

    def __init__(self, game: Game) -> None:
        own = vars(import_module(game.bookkeeping)) if game.bookkeeping else {}
        move_text: Any = game.move_text
        self.__name__ = game.bookkeeping or game.mechanics.__name__
        # Compiled: (setup, position, move) -> two integers, which settle how the move is written.
        self.move_code = own.get("move_code", _plain_code)
        # (table, those two) -> the move in the notation of records.
        self.code_text = own.get("code_text", lambda table, move, _: move_text(table, None, move))
        # Compiled: (setup, position, seat) -> the score from the rounds before this one.
        self.score_so_far = own.get("score_so_far", game.mechanics.score)


_books: dict[Mechanics, Bookkeeping] = {}


def bookkeeping_of(game: Game) -> Bookkeeping:
    return _books.setdefault(game.mechanics, Bookkeeping(game))


@inline_per_game
def _next_seat(game: Mechanics) -> Callable[..., int]:
    def next_seat(setup: Struct, position: Struct, dice_key: int) -> int:
        """Roll until a seat is to move, or the game is over."""
        seat = game.to_move(setup, position)
        while seat == CHANCE:
            game.roll(setup, position, dice_key)
            seat = game.to_move(setup, position)
        return seat

    return next_seat


@kernel_per_game
def _list_turns(game: Mechanics, facts: Vocabulary, book: Bookkeeping) -> Callable[..., int]:
    next_seat, value, move_code, kind = _next_seat(game), facts.value, book.move_code, game.POSITION

    def list_turns(
        setup: Struct, position: Struct, match: Struct, plan: Any, moves: Any, rows: np.ndarray
    ) -> int:
        opening, seed, start, stop, _ = plan
        faced, row = local(kind), 0
        for index in range(start, stop):
            match.game = index
            copy_struct(position, opening)
            first, dice_key = row, draw(seed, index)
            seat = next_seat(setup, position, dice_key)
            while seat >= 0:
                copy_struct(faced, position)
                move = moves[row] ^ game.face(faced, moves[row])
                rows[GAME, row], rows[SEAT, row], rows[DECISION, row] = index, seat, row - first + 1
                rows[CODE, row], rows[MORE_CODE, row] = move_code(setup, faced, move)
                for fact in range(len(rows) - FIRST_FACT):
                    rows[FIRST_FACT + fact, row] = value(setup, faced, move, fact)
                game.apply(setup, position, moves[row])
                seat, row = next_seat(setup, position, dice_key), row + 1
        return row

    return list_turns


@kernel_per_game
def _list_rounds(game: Mechanics, facts: Vocabulary, book: Bookkeeping) -> Callable[..., int]:
    next_seat, score_so_far = _next_seat(game), book.score_so_far
    fact = facts.get("round")
    round_of = fact.function if fact and not fact.of_move else _only_round

    def list_rounds(
        setup: Struct, position: Struct, match: Struct, plan: Any, moves: Any, rows: np.ndarray
    ) -> int:
        """In place of its points, a row gets the score after its round."""
        opening, seed, start, stop, seats = plan
        row = made = 0
        for index in range(start, stop):
            match.game = index
            copy_struct(position, opening)
            dice_key = draw(seed, index)
            is_over = next_seat(setup, position, dice_key) < 0
            current = 1 if is_over else round_of(setup, position)
            while True:
                if is_over or round_of(setup, position) != current:
                    for seat in range(seats):
                        rows[GAME, row], rows[SEAT, row], rows[ROUND, row] = index, seat, current
                        if is_over:
                            rows[POINTS, row] = game.score(setup, position, seat)
                        else:
                            rows[POINTS, row] = score_so_far(setup, position, seat)
                        row += 1
                    if is_over:
                        break
                    current = round_of(setup, position)
                game.apply(setup, position, moves[made])
                is_over, made = next_seat(setup, position, dice_key) < 0, made + 1
        return row

    return list_rounds


class Transcriber:
    """For one thread. Its arrays have a line for each column."""

    def __init__(self, match: Match) -> None:
        self._match, self._seats = match, len(match.table.seats)
        game = match.game = replace(match.game, watcher=sys.modules[__name__])
        self._modules = game.mechanics, game.facts, bookkeeping_of(game)
        self._log = np.empty(_USUAL_MOVES, np.int64)

    def turns(self, start: int, stop: int) -> np.ndarray:
        moves, columns = self._moves(start, stop), FIRST_FACT + len(self._match.game.facts)
        return self._replay(_list_turns, start, stop, moves, (columns, len(moves)))

    def rounds(self, start: int, stop: int) -> np.ndarray:
        """In the order of game, seat and round."""
        moves = self._moves(start, stop)
        most = (len(moves) + stop - start) * self._seats
        rows = self._replay(_list_rounds, start, stop, moves, (POINTS + 1, most))
        rows = rows[:, np.lexsort((rows[SEAT], rows[GAME]))]
        goes_on = ~np.diff(rows[[GAME, SEAT]]).any(axis=0)
        rows[POINTS, 1:] -= rows[POINTS, :-1] * goes_on
        return rows

    def _moves(self, start: int, stop: int) -> np.ndarray:
        while True:
            self._log[0] = 0
            self._match.play(start, stop, notes=self._log)
            if (count := self._log[0]) < len(self._log):
                return self._log[1 : count + 1]
            self._log = np.empty(2 * count, np.int64)

    def _replay(
        self, kernel: Any, start: int, stop: int, moves: np.ndarray, shape: tuple[int, int]
    ) -> np.ndarray:
        match, rows = self._match, np.empty(shape, np.int64)
        mechanics, setup = match.game.mechanics, match.latest.setup
        with match.blaming():
            opening = Stepper(mechanics, setup, new_struct(mechanics.POSITION)).start().position
            plan = opening, match.dice_seed, start, stop, self._seats
            position = match.latest.position
            count = kernel(*self._modules)(setup, position, match.struct, plan, moves, rows)
        return rows[:, :count]
