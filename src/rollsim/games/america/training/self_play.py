"""Games that `expert` plays to learn from: positions between turns, each with a target value."""

import numpy as np

from rollsim.compiled.bits import count_bits
from rollsim.compiled.dice import draw, next_below, next_fraction
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import copy_struct, layout, local
from rollsim.games.america.policies.action_masks import ANY_MOVE, NO_POWER, WITH_GUARD
from rollsim.games.america.policies.baselines import choose_greedily, choose_randomly
from rollsim.games.america.policies.expert.player import think, value_of
from rollsim.games.america.policies.expert.search_state import play_turn
from rollsim.games.america.policies.luck import turn_luck
from rollsim.games.america.rules import mechanics, options
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import apply_move

# The target is the Xs still to come.
SAMPLE = layout(position=packed.POSITION, target=np.float64)

_WEAK_STARTS = 0.2  # the share of varied games that begin as `random` or `greedy` would
_EXPLORATION = 0.03  # the share of turns, in varied games, that are not played as seems best

_MAX_TURNS = packed.TURNS_PER_ROUND * options.MAX_ROUNDS
_STEPS = layout(
    best=(np.float64, _MAX_TURNS),  # the value of the best turn found
    luck=(np.float64, _MAX_TURNS),  # of its dice, which is taken off the targets
    followed=(np.int8, _MAX_TURNS),  # whether that turn was the one played
)


@kernel
def play_for_samples(
    setup: Struct,
    limits: np.ndarray,
    search: Struct,
    luck: Struct,
    seed: int,
    start: int,
    td_lambda: float,
    scores: np.ndarray,
    samples: np.ndarray,
) -> int:
    """Play as many games as `scores` holds, and give the number of samples made.

    Most games are varied: up to `limits` of each power, weak starts and exploration, so that values
    hold wherever a player may end up. Their score is given as -1.
    """
    position, steps = local(packed.POSITION), local(_STEPS)
    count = 0
    for game in range(len(scores)):
        key = draw(seed, start + game)
        mechanics.start_game(setup, position)
        position.stream = draw(key, -2)
        varied = next_fraction(position) < 0.7
        weak_turns = _vary_start(setup, limits, position) if varied else 0
        careless = next_below(position, 3) == 0
        while position.blank and not mechanics.is_over(setup, position):
            turn = position.turn
            copy_struct(samples[count + turn].position, position)
            mechanics.roll_turn(position, key)
            steps.best[turn] = value_of(setup, position, search)
            steps.luck[turn] = turn_luck(luck, setup, samples[count + turn].position, position)
            explores = varied and next_fraction(position) < _EXPLORATION
            steps.followed[turn] = turn >= weak_turns and not explores
            if turn < weak_turns:
                for _ in range(2):
                    if careless:
                        apply_move(setup, position, choose_randomly(setup, position, search))
                    else:
                        apply_move(setup, position, choose_greedily(setup, position, search))
            else:
                rank = _explore(setup, position, search) if explores else 0
                play_turn(setup, position, search.turns, rank)
        _set_targets(samples, count, position.turn, steps, td_lambda)
        count += position.turn
        scores[game] = -1 if varied else mechanics.final_score(position)
    return count


@inline
def _vary_start(setup: Struct, limits: np.ndarray, position: Struct) -> int:
    """Change some starting powers; give the number of turns to play weakly."""
    weak = next_fraction(position) < _WEAK_STARTS
    for power in range(3):
        if next_below(position, 6 if weak else 2) == 0:
            position.left[power] = next_below(position, limits[power] + 1)
    return 1 + next_below(position, 2 * setup.turns) if weak else 0


@inline
def _explore(setup: Struct, position: Struct, search: Struct) -> int:
    """Force a guard, withhold every power, or take a lesser turn; give the rank to play."""
    choice = next_below(position, 3)
    if choice == 0:
        return next_below(position, search.turns.count)
    masks = (WITH_GUARD, ANY_MOVE) if choice == 1 else (NO_POWER, NO_POWER)
    if not think(setup, position, search, *masks):
        think(setup, position, search, ANY_MOVE, ANY_MOVE)
    return 0


@inline
def _set_targets(
    samples: np.ndarray, first: int, turns: int, steps: Struct, td_lambda: float
) -> None:
    """The targets are those of TD(lambda), cut wherever the game left the best line."""
    later = steps.best[turns - 1]
    for turn in range(turns - 1, -1, -1):
        share = td_lambda if steps.followed[turn] else 0.0
        later = (1 - share) * steps.best[turn] + share * later - steps.luck[turn]
        sample = samples[first + turn]
        sample.target = later - count_bits(sample.position.crossed)
