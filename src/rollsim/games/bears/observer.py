"""What Rolling Bears notes about each seat's round, and sums over games for its report."""

from typing import Any

import numpy as np

from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import clear_struct, layout, local, new_struct
from rollsim.engine.game import PLACE_WINS
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.games.bears.rules import mechanics, shapes
from rollsim.games.bears.rules.options import MAX_PLAYERS
from rollsim.games.bears.rules.position import MAX_TURNS
from rollsim.games.bears.rules.sets import SURVEY, count_sets, survey_sets

SOURCES = ("matching sets", "running sets", "color bonus", "animals", "position bonus")
# What is counted in each seat's round: its points from each source, and then these.
MATCHING, RUNNING, BONUS, ANIMALS, FOR_PLACE, TURNS, CHOICES, REROLLS, SETS_OPEN, PLACE = range(10)
COUNTS = 10

_ROUND = layout(counts=(np.int64, (MAX_PLAYERS, COUNTS)), scores=(np.int64, MAX_PLAYERS))
_GAME = layout(
    points=(np.int64, (MAX_PLAYERS, len(SOURCES))),  # by seat
    place_wins=(np.int64, MAX_PLAYERS),  # of rounds, by order of play within them, in units of WIN
    turns=np.int64,
    rounds=np.int64,
)
# Sums over games.
_SUMS = layout(
    points=(np.int64, (MAX_PLAYERS, len(SOURCES))),  # by player
    place_wins=(np.int64, (MAX_PLAYERS, MAX_PLAYERS + 1)),  # as PLACE_WINS describes
    round_lengths=(np.int64, MAX_TURNS + 1),
    turns=(np.int64, 2),  # and their squares
    rounds=(np.int64, 2),
    turns_times_rounds=np.int64,
)
_BOOK = layout(round=_ROUND, game=_GAME, sums=_SUMS, games=np.int64)
_NOT_KEPT = np.zeros((0, 0, 0, 0), np.int64)

Accumulator = tuple[Struct, np.ndarray]


def new_accumulator(kept: np.ndarray = _NOT_KEPT) -> Accumulator:
    """`kept`, unless it is empty, gets the counts by game, round and seat."""
    return new_struct(_BOOK), kept


def counting_rounds(table: Table, games: int) -> Accumulator:
    shape = games, table.rules["rounds"], len(table.seats), COUNTS
    return new_accumulator(np.zeros(shape, np.int64))


def round_counts(accumulator: Accumulator) -> dict[str, np.ndarray]:
    """Each is by game, round and seat, and is 0 in a round that was not played."""
    kept = accumulator[1]
    names = *SOURCES, "turns", "choices", "rerolls", "sets", "place"
    counts = dict(zip(names, np.moveaxis(kept, -1, 0), strict=True))
    rounds = counts["place"] == 1  # One seat of each round comes second.
    return counts | {"points": kept[..., : len(SOURCES)].sum(axis=-1), "rounds": rounds}


@inline
def after_roll(setup: Struct, position: Struct, accumulator: Accumulator) -> None:
    if len(accumulator[1]) and position.rolled:
        _count_choices(setup, position, accumulator[0].round)


@routine
def _count_choices(setup: Struct, position: Struct, round_: Struct) -> None:
    survey, counts = local(SURVEY), round_.counts[position.seat]
    survey_sets(setup, position, survey)
    sets = count_sets(survey)
    counts[SETS_OPEN] += sets
    counts[CHOICES] += sets + (not setup.must_take) > 1
    counts[REROLLS] += position.turn >= setup.opening and min(setup.max_reroll, position.pool) > 0


@inline
def after_move(
    setup: Struct, position: Struct, seat: int, move: int, accumulator: Accumulator
) -> None:
    if position.picked_up:
        return
    counts = accumulator[0].round.counts
    gained = position.points[seat] - counts[seat, MATCHING] - counts[seat, RUNNING]
    counts[seat, select(shapes.is_running(move), RUNNING, MATCHING)] += gained
    counts[seat, TURNS] += 1
    if mechanics.round_is_over(setup, position):
        _close_round(setup, position, accumulator[0], accumulator[1])


@routine
def _close_round(setup: Struct, position: Struct, book: Struct, kept: np.ndarray) -> None:
    counts, scores = book.round.counts, book.round.scores
    for seat in range(setup.players):
        counts[seat, BONUS] = mechanics.bonus_points(setup, position, seat)
        counts[seat, ANIMALS] = mechanics.animal_points(setup, position, seat)
        counts[seat, FOR_PLACE] = mechanics.position_points(setup, position, seat)
        counts[seat, PLACE] = mechanics.place_of(setup, position, seat)
        scores[seat] = mechanics.round_score(setup, position, seat)
        for source in range(len(SOURCES)):
            book.game.points[seat, source] += counts[seat, source]
        for count in range(COUNTS if len(kept) else 0):
            kept[book.games, position.round, seat, count] = counts[seat, count]
    for seat in range(setup.players):
        book.game.place_wins[counts[seat, PLACE]] += mechanics.win_share(setup, scores, seat)
    book.sums.round_lengths[position.turn] += 1
    book.game.turns += position.turn
    book.game.rounds += 1
    clear_struct(book.round)


@inline
def after_game(setup: Struct, _position: Struct, seating: Any, accumulator: Accumulator) -> None:
    game, sums = accumulator[0].game, accumulator[0].sums
    for n in range(setup.players):
        for source in range(len(SOURCES)):
            sums.points[seating[n], source] += game.points[n, source]
        for other in range(setup.players):
            sums.place_wins[n, other] += game.place_wins[n] * game.place_wins[other]
        sums.place_wins[n, setup.players] += game.place_wins[n]
    _add(sums.turns, game.turns)
    _add(sums.rounds, game.rounds)
    sums.turns_times_rounds += game.turns * game.rounds
    clear_struct(game)
    accumulator[0].games += 1


@inline
def _add(moments: np.ndarray, value: int) -> None:
    moments[0] += value
    moments[1] += value * value


def details(table: Table, accumulator: Accumulator) -> Totals:
    sums, players = accumulator[0]["sums"], len(table.seats)
    found = {name: np.array(sums[name]) for name in sums.dtype.names}
    return found | {PLACE_WINS: found["place_wins"][:players, : players + 1].copy()}
