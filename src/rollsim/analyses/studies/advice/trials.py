"""Many lists on the same dice. A list may never end a game, so these games have a limit.

A playbook takes the first move that its lines leave, but a person does not know which that is. So
every other game takes the last one, and a list gains nothing from the order of the game's moves.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from rollsim.compiled.dice import draw, seed_for
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import Bot, address, new_struct
from rollsim.engine import any_game
from rollsim.engine.conditions import StepTable
from rollsim.engine.facts import Vocabulary
from rollsim.engine.habits.lines import habit_params
from rollsim.engine.protocol import CHANCE, NO_MEMORY, OVER
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals
from rollsim.inputs.documents import from_python
from rollsim.players.obeying import obeying
from rollsim.plugins.registry import game_of
from rollsim.stats.wins import win_shares

RANDOM = "random"  # in place of a list


@dataclass(frozen=True)
class Trial:
    """A list is its habits as JSON, since thousands of parsed ones would be slow to hash."""

    table: Table  # It gives the rules and the number of seats.
    lists: tuple[str, ...]
    rival: str  # It takes the other seats.
    reference: str  # If there is one, the squares of each list's differences from it are summed.
    games: tuple[int, int]  # the range of their indices
    most_steps: int
    mixes_ties: bool


def trial_sums(trial: Trial, seed: int, start: int, stop: int) -> Totals:
    """The range is one of lists, not of games, so that each list is set up only once."""
    sums, rival = np.zeros((stop, 3), np.int64), _bot(trial.table, trial.rival)
    reference = _values(trial, trial.reference, rival, seed)[0] if trial.reference else None
    for index in range(start, stop):
        values, unfinished = _values(trial, trial.lists[index], rival, seed)
        squares = 0 if reference is None else np.square(values - reference, dtype=float).sum()
        sums[index] = values.sum(), unfinished, int(min(squares, 2.0**62))
    return {"sums": sums}


def _values(trial: Trial, habits: str, rival: Bot, seed: int) -> tuple[np.ndarray, int]:
    """Its score or its share of the win in each game, so that more is better."""
    game, seats, bot = game_of(trial.table), len(trial.table.seats), _bot(trial.table, habits)
    contrary = _bot(trial.table, habits, takes_last=True) if trial.mixes_ties else bot
    games = np.arange(*trial.games)
    results = np.zeros((len(games), seats), np.int64)
    bots = np.array(
        [[each.entry, each.memory_address] for each in (bot, contrary, rival)], np.int64
    )
    with game.blaming():
        opening = game.opening(trial.table.rules, seats)
        functions, position = any_game.function_table(game.mechanics), opening.position.copy()
        functions["setup"] = address(opening.setup)
        places = address(opening.position), address(position)
        seeds = seed_for(seed, "dice"), seed_for(seed, "policy")
        unfinished = _play(functions, *places, bots, *seeds, games[0], trial.most_steps, results)
    if seats > 1:
        return win_shares(results)[np.arange(len(games)), games % seats], unfinished
    return results[:, 0] * (-1 if game.lower_is_better else 1), unfinished


def _bot(table: Table, habits: str, takes_last: bool = False) -> Bot:
    game = game_of(table)
    if habits == RANDOM:
        return game.random_bot(table)
    lines = tuple(_line(game.facts, *habit.items()) for habit in json.loads(habits))
    player = Player("playbook", "playbook", {"habits": lines, "mistakes": 0})
    own = Bot(0, new_struct(NO_MEMORY), NO_MEMORY, best_of=_last, serves_any_game=True)
    return obeying(
        game, player, table, own if takes_last else None, StepTable(game.facts, table.rules)
    )


@lru_cache(maxsize=4096)
def _line(facts: Vocabulary, *habit: tuple[str, str]) -> Any:
    return habit_params(facts)[0].parse(from_python([dict(habit)]))[0]


@kernel
def _last(_setup: int, _position: int, ranking: Struct) -> int:
    return ranking.moves.moves[ranking.moves.count - 1]


@kernel
def _play(
    game: Struct,
    opening: int,
    position: int,
    bots: np.ndarray,
    dice_seed: int,
    policy_seed: int,
    start: int,
    most_steps: int,
    results: np.ndarray,
) -> int:
    """Fill in the score, or each seat's utility at a table, and count the unfinished games."""
    seats, unfinished = results.shape[1], 0
    for offset in range(len(results)):
        index, steps = start + offset, 0
        dice_key, own_seat = draw(dice_seed, index), index % seats
        any_game.copy_position(game, position, opening)
        any_game.seed_policies(game, position, draw(policy_seed, index))
        seat = any_game.to_move(game, position)
        while seat != OVER and steps < most_steps:
            if seat == CHANCE:
                any_game.roll(game, position, dice_key)
            else:
                bot = index // seats % 2 if seat == own_seat else 2
                move = any_game.ask(bots[bot, 0], bots[bot, 1], game, position)
                any_game.apply(game, position, move)
            seat, steps = any_game.to_move(game, position), steps + 1
        if seat != OVER:
            unfinished += 1
        elif seats == 1:
            results[offset, 0] = any_game.score(game, position, 0)
        else:
            for each in range(seats):
                results[offset, each] = any_game.utility(game, position, each)
    return unfinished
