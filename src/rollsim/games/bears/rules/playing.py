"""Ranges of games at a table: their scores, their facts round by round, or their moves."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.engine.game import Played
from rollsim.engine.table import Player, Table
from rollsim.engine.user_code.hooks import crashed, moved_illegally
from rollsim.games.bears.notation.faults import explain_move
from rollsim.games.bears.policies.catalog import make_brain
from rollsim.games.bears.rules import engine
from rollsim.games.bears.rules.position import MAX_TURNS, make_setup

NOT_WANTED = np.zeros((0, 0, 0, 0), np.int64)
_MATCH, _SUMS = engine.MATCH.dtype, engine.SUMS.dtype  # slow to look up for each call


@dataclass(frozen=True)
class Facts:
    """What happened in a range of games. Arrays are int64, by game, round and seat.

    Round r (from 0) is started by seat r % players.
    """

    seating: np.ndarray  # by game and seat only: an index into table.players
    scores: np.ndarray  # of each round alone
    points: np.ndarray  # the same with a last axis for engine.SOURCES
    turns: np.ndarray
    choices: np.ndarray  # turns with two or more legal sets; a free pass counts as one
    rerolls: np.ndarray  # turns with a choice of dice to re-roll
    sets_open: np.ndarray  # the legal sets, summed over the seat's turns


@contextmanager
def seated(players: Sequence[Player], setup: Struct) -> Iterator[Struct]:
    """A MATCH of these players. A policy's failure inside becomes an error that names it."""
    match = np.zeros(1, _MATCH)[0]
    brains = [make_brain(player, setup) for player in players]
    for index, brain in enumerate(brains):
        match["entries"][index] = brain.entry
        match["memories"][index] = brain.memory_address
    try:
        yield match
    except Exception as error:
        position, game = match["position"], int(match["game"])
        player = players[match["seating"][position["seat"]]]
        if isinstance(error, engine.IllegalMoveError):
            when = f"round {position['round'] + 1}, turn {position['turn'] + 1}"
            why = explain_move(setup, position, int(match["move"]))
            raise moved_illegally(player, game, when, why) from None
        if player.code is None:
            raise
        raise crashed(player, game, error) from None


def _play(
    table: Table,
    seed: int,
    start: int,
    stop: int,
    facts: np.ndarray = NOT_WANTED,
    moves: np.ndarray = NOT_WANTED,
) -> Played:
    setup, sums = make_setup(table.rules, len(table.seats)), np.zeros(1, _SUMS)[0]
    scores = np.empty((len(table.seats), stop - start), np.int64)
    seeds = seed_for(seed, "dice"), seed_for(seed, "policy")
    with seated(table.players, setup) as match:
        engine.play_games(setup, match, table.seatings, *seeds, start, scores, sums, facts, moves)
    return Played(scores, scores, {name: np.array(sums[name]) for name in sums.dtype.names})


def play(table: Table, seed: int, start: int, stop: int) -> Played:
    return _play(table, seed, start, stop)


def play_facts(table: Table, seed: int, start: int, stop: int) -> Facts:
    """The same games as `play`, round by round."""
    shape = stop - start, table.rules["rounds"], len(table.seats), engine.FACT_COUNT
    facts = np.zeros(shape, np.int64)
    _play(table, seed, start, stop, facts=facts)
    points = facts[..., : len(engine.SOURCES)]
    return Facts(
        seating=table.seatings[np.arange(start, stop) % len(table.seatings)],
        scores=points.sum(axis=-1),
        points=points,
        turns=facts[..., engine.TURNS],
        choices=facts[..., engine.CHOICES],
        rerolls=facts[..., engine.REROLLS],
        sets_open=facts[..., engine.SETS_OPEN],
    )


def play_moves(table: Table, seed: int, index: int) -> np.ndarray:
    """One game's moves by round, turn and decision."""
    moves = np.zeros((1, table.rules["rounds"], MAX_TURNS, 2), np.int64)
    _play(table, seed, index, index + 1, moves=moves)
    return moves[0]
