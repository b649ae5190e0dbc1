"""The game loop: a policy in each seat, and every move checked."""

import numpy as np

from rollsim.compiled.bits import select
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import call_policy, clear_struct, layout, local
from rollsim.games.bears.rules.mechanics import (
    LEGAL,
    animal_points,
    apply_take,
    bonus_points,
    finish_round,
    in_opening,
    opening_dice,
    reroll_fault,
    roll,
    round_is_over,
    round_score,
    start_round,
    take_fault,
    win_share,
)
from rollsim.games.bears.rules.options import MAX_PLAYERS
from rollsim.games.bears.rules.position import MAX_TURNS, POSITION
from rollsim.games.bears.rules.sets import SURVEY, count_sets, survey_sets

REROLL, TAKE = range(2)  # the two decisions, in the order of a Brain's entries
SOURCES = ("matching sets", "running sets", "color bonus", "animals")
# What is noted about each seat's round: its points from each source, and then these.
MATCHING, RUNNING, BONUS, ANIMALS, TURNS, CHOICES, REROLLS, SETS_OPEN = range(8)
FACT_COUNT = 8

# Policies at work. After an exception or an illegal move, this says where it happened.
MATCH = layout(
    position=POSITION,
    entries=(np.int64, MAX_PLAYERS),
    memories=(np.int64, MAX_PLAYERS),
    seating=(np.int64, MAX_PLAYERS),  # the player in each seat
    game=np.int64,
    move=np.int64,
    counts_choices=np.bool_,
    # Of the latest round.
    facts=(np.int64, (MAX_PLAYERS, FACT_COUNT)),
    moves=(np.int64, (MAX_TURNS, 2)),
)

# Sums over games. Wins are in units of WIN; each has a sum and a sum of squares by game.
SUMS = layout(
    points=(np.int64, (MAX_PLAYERS, len(SOURCES))),  # by player
    seat_wins=(np.int64, (MAX_PLAYERS, 2)),
    position_wins=(np.int64, (MAX_PLAYERS, 2)),  # of rounds, by order of play within them
    round_lengths=(np.int64, MAX_TURNS + 1),
    turns=(np.int64, 2),
)
_GAME = layout(
    round_scores=(np.int64, MAX_PLAYERS), position_wins=(np.int64, MAX_PLAYERS), turns=np.int64
)


class IllegalMoveError(Exception):
    """The match's `move` is illegal in its `position`."""


@inline
def _ask(setup: Struct, match: Struct, decision: int) -> int:
    position = match.position
    player = match.seating[position.seat]
    move = call_policy(match.entries[player], match.memories[player], setup, position)
    match.move = match.moves[position.turn, decision] = move
    return move


@routine
def _note_choices(setup: Struct, match: Struct) -> None:
    position, survey = match.position, local(SURVEY)
    survey_sets(setup, position, survey)
    sets = count_sets(survey)
    match.facts[position.seat, SETS_OPEN] += sets
    match.facts[position.seat, CHOICES] += sets + (not setup.must_take) > 1
    match.facts[position.seat, REROLLS] += position.turn >= setup.opening and setup.max_reroll > 0


@inline
def _is_running(take: int) -> bool:
    """Whether a set holds different faces."""
    faces = 0
    for face in range(6):
        faces += take >> 5 * face & 31 != 0
    return faces > 1


@routine
def play_round(setup: Struct, match: Struct, dice_key: int, policy_key: int) -> None:
    """Play from the match's position, whatever it is, until its round is over."""
    position = match.position
    round_key = draw(dice_key, position.round)
    while position.rolled or not round_is_over(setup, position):
        seat = position.seat
        # A stream for each turn: what one policy draws cannot shift another's choices.
        position.stream = draw(policy_key, position.round * MAX_TURNS + position.turn)
        if not position.rolled:
            if in_opening(setup, position):
                dice = opening_dice(setup, position.turn)
            else:
                dice = _ask(setup, match, REROLL)
                if reroll_fault(setup, position, dice) != LEGAL:
                    raise IllegalMoveError
            roll(position, dice, round_key)
        if match.counts_choices:
            _note_choices(setup, match)
        take = _ask(setup, match, TAKE)
        if take_fault(setup, position, take) != LEGAL:
            raise IllegalMoveError
        before = position.points[seat]
        apply_take(setup, position, take)
        source = select(_is_running(take), RUNNING, MATCHING)
        match.facts[seat, source] += position.points[seat] - before
        match.facts[seat, TURNS] += 1


@inline
def _tally_round(setup: Struct, match: Struct, game: Struct, sums: Struct) -> None:
    position = match.position
    for seat in range(setup.players):
        match.facts[seat, BONUS] = bonus_points(setup, position, seat)
        match.facts[seat, ANIMALS] = animal_points(setup, position, seat)
        game.round_scores[seat] = round_score(setup, position, seat)
        for source in range(len(SOURCES)):
            sums.points[match.seating[seat], source] += match.facts[seat, source]
    for order in range(setup.players):
        seat = (position.round + order) % setup.players
        game.position_wins[order] += win_share(setup, game.round_scores, seat)
    sums.round_lengths[position.turn] += 1
    game.turns += position.turn


@inline
def _tally_game(setup: Struct, position: Struct, game: Struct, sums: Struct) -> None:
    for n in range(setup.players):
        share = win_share(setup, position.totals, n)
        sums.seat_wins[n, 0] += share
        sums.seat_wins[n, 1] += share**2
        sums.position_wins[n, 0] += game.position_wins[n]
        sums.position_wins[n, 1] += game.position_wins[n] ** 2
    sums.turns[0] += game.turns
    sums.turns[1] += game.turns**2


@inline
def _keep_round(match: Struct, offset: int, facts: np.ndarray, moves: np.ndarray) -> None:
    index = match.position.round
    if len(facts):
        for seat in range(facts.shape[2]):
            for fact in range(FACT_COUNT):
                facts[offset, index, seat, fact] = match.facts[seat, fact]
    if len(moves):
        for turn in range(match.position.turn):
            for decision in range(2):
                moves[offset, index, turn, decision] = match.moves[turn, decision]


@kernel
def play_games(
    setup: Struct,
    match: Struct,
    seatings: np.ndarray,
    dice_seed: int,
    policy_seed: int,
    start: int,
    scores: np.ndarray,
    sums: Struct,
    facts: np.ndarray,
    moves: np.ndarray,
) -> None:
    """Play as many games as `scores` holds, from index `start`.

    `facts` (by game, round, seat and fact) and `moves` (by game, round, turn and decision) are
    filled unless they are empty.
    """
    position, game = match.position, local(_GAME)
    match.counts_choices = len(facts) > 0
    for offset in range(scores.shape[1]):
        match.game = start + offset
        for seat in range(setup.players):
            match.seating[seat] = seatings[match.game % len(seatings), seat]
        clear_struct(game)
        clear_struct(position)
        start_round(setup, position)
        while position.round < setup.rounds:
            for seat in range(MAX_PLAYERS):
                for fact in range(FACT_COUNT):
                    match.facts[seat, fact] = 0
            play_round(setup, match, draw(dice_seed, match.game), draw(policy_seed, match.game))
            _tally_round(setup, match, game, sums)
            _keep_round(match, offset, facts, moves)
            finish_round(setup, position)
        _tally_game(setup, position, game, sums)
        for seat in range(setup.players):
            scores[seat, offset] = position.totals[seat]
