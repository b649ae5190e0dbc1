"""The game loop: a policy in each seat, and every move checked."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import copy_struct, layout, struct_at
from rollsim.engine import protocol
from rollsim.engine.protocol import CHANCE, MAX_SEATS, OVER, Mechanics

MAX_STEPS = 1_000_000  # moves and rolls in one game
NOBODY = ENDLESS = -1
INTERLEAVED = 64  # games at once
_CACHE_LINE = 64

# Policies at work. After an exception, this says where it happened.
MATCH = layout(
    entries=(np.int64, MAX_SEATS),  # by player
    memories=(np.int64, MAX_SEATS),
    seating=(np.int64, MAX_SEATS),  # the player in each seat
    game=np.int64,
    thinking=np.int64,  # the player whose policy is running, or NOBODY
    move=np.int64,
    sitting=np.int64,  # counts the calls from Python, as one game may be played twice
    branch=np.int64,  # 0, or the number of the fork's branch that is being played
)


class IllegalMoveError(Exception):
    """The match's `move` is illegal in the position."""


class EndlessGameError(Exception):
    """A game was not over after MAX_STEPS."""


@inline
def ask_by_address(entry: int, memory: int, setup: Struct, position: Struct) -> int:
    return call(entry, (setup, position, memory))


class OnlyPolicy:
    """Where all seats have one small policy, a loop of its own saves the calls by address."""

    def __init__(self, policy: Any, kind: Any) -> None:
        def ask(_entry: int, memory: int, setup: Struct, position: Struct) -> int:
            return policy(setup, position, struct_at(kind, memory))

        self.ask = inline(ask)


@protocol.inline_per_game
def play_out(game: Mechanics, observer: Any, *only: OnlyPolicy) -> Callable[..., int]:
    ask = only[0].ask if only else ask_by_address

    def play(setup: Struct, position: Struct, match: Struct, dice_key: int, sums: Any) -> int:
        """Play from any position to the end, and give the number of decisions, or ENDLESS."""
        decisions = steps = 0
        seat = game.to_move(setup, position)
        # Asked right after each step, `to_move` mostly follows from what the compiler just saw.
        while steps < MAX_STEPS:
            if seat >= 0:
                player = match.thinking = match.seating[seat & MAX_SEATS - 1] & MAX_SEATS - 1
                move = ask(match.entries[player], match.memories[player], setup, position)
                match.thinking = NOBODY
                if not game.apply(setup, position, move):
                    match.move = move
                    raise IllegalMoveError
                observer.after_move(setup, position, seat, move, sums)
                seat, decisions, steps = game.to_move(setup, position), decisions + 1, steps + 1
            if seat == CHANCE:
                game.roll(setup, position, dice_key)
                observer.after_roll(setup, position, sums)
                seat, steps = game.to_move(setup, position), steps + 1
            if seat == OVER:
                return decisions
        return ENDLESS

    return play


@protocol.kernel_per_game
def play_games(game: Mechanics, observer: Any, *only: OnlyPolicy) -> Callable[..., None]:
    play_one = play_out(game, observer, *only)

    def play(
        setup: Struct,
        origin: Struct,
        position: Struct,
        match: Struct,
        seatings: np.ndarray,
        dice_seed: int,
        policy_seed: int,
        start: int,
        results: np.ndarray,
        sums: Any,
    ) -> None:
        """Fill `results` with scores, then utilities, by seat and game. All begin at `origin`."""
        seating = start % len(seatings)
        for offset in range(results.shape[2]):
            match.game = start + offset
            for seat in range(seatings.shape[1]):
                match.seating[seat] = seatings[seating, seat]
            seating = seating + 1 if seating + 1 < len(seatings) else 0
            copy_struct(position, origin)
            game.seed_policies(position, draw(policy_seed, match.game))
            if play_one(setup, position, match, draw(dice_seed, match.game), sums) == ENDLESS:
                raise EndlessGameError
            observer.after_game(setup, position, match.seating, sums)
            for seat in range(seatings.shape[1]):
                results[0, seat, offset] = game.score(setup, position, seat)
                results[1, seat, offset] = game.utility(setup, position, seat)

    return play


@cache
def lane_of(position: Any) -> Any:
    """One of the games that are interleaved. Each fills whole cache lines."""
    padding = np.int8, -(position.size + 8) % _CACHE_LINE
    return layout(position=position, dice_key=np.int64, padding=padding)


@protocol.kernel_per_game
def play_interleaved(game: Mechanics, observer: Any, *only: OnlyPolicy) -> Callable[..., None]:
    """For a game of one seat that always takes the same steps.

    A move must wait for the one before it. With a step in each game in turn, the processor works
    on several at once.
    """
    ask = only[0].ask if only else ask_by_address

    def play(
        setup: Struct,
        origin: Struct,
        lanes: np.ndarray,
        match: Struct,
        dice_seed: int,
        policy_seed: int,
        start: int,
        results: np.ndarray,
        sums: Any,
    ) -> None:
        """As `play_games`. Only with one lane does `match` say where an exception happened."""
        entry, memory = match.entries[0], match.memories[0]
        for offset in range(0, results.shape[2], len(lanes)):
            match.game = start + offset
            used = lanes[: results.shape[2] - offset]
            for number, lane in enumerate(used):
                copy_struct(lane.position, origin)
                game.seed_policies(lane.position, draw(policy_seed, match.game + number))
                lane.dice_key = draw(dice_seed, match.game + number)
            for _ in range(MAX_STEPS):
                seat = game.to_move(setup, used[0].position)
                if seat == OVER:
                    break
                if seat == CHANCE:
                    for lane in used:
                        game.roll(setup, lane.position, lane.dice_key)
                        observer.after_roll(setup, lane.position, sums)
                    continue
                match.thinking = 0
                for lane in used:
                    move = ask(entry, memory, setup, lane.position)
                    if not game.apply(setup, lane.position, move):
                        match.thinking, match.move = NOBODY, move
                        raise IllegalMoveError
                    observer.after_move(setup, lane.position, seat, move, sums)
                match.thinking = NOBODY
            for number, lane in enumerate(used):
                observer.after_game(setup, lane.position, match.seating, sums)
                results[0, 0, offset + number] = game.score(setup, lane.position, 0)
                results[1, 0, offset + number] = game.utility(setup, lane.position, 0)

    return play
