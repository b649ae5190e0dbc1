"""The values that a game's facts really take, and how long its games are."""

from collections import defaultdict

import numpy as np

from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals, histogram
from rollsim.simulation.match import matches

_MOVES_SEEN = 3  # of one decision: so many of the first, and so many spread over the list
# Weighing a decision takes about as long as weighing so many moves, and few lists weigh more.
_DECISION_WORK, _MOST_WORK = 8, 100


def survey(table: Table, seed: int, start: int, stop: int) -> Totals:
    """A histogram of each fact, of the games' steps, and of the work of following a list."""
    match, seen = next(matches(table, seed)), defaultdict(list)
    facts = match.game.facts
    for game in range(start, stop):
        steps = work = 0
        for state, chosen in match.steps(game):
            steps += 1
            if chosen == NO_MOVE:
                continue
            moves = state.legal_moves()
            work += _DECISION_WORK + min(len(moves), _MOST_WORK)
            sample = dict.fromkeys(moves[:_MOVES_SEEN] + moves[:: -(-len(moves) // _MOVES_SEEN)])
            for move in sample:
                for name, value in facts.values_in(state, move).items():
                    if move == moves[0] or facts[name].of_move:
                        seen[f"fact/{name}"].append(value)
        seen["steps"].append(steps)
        seen["work"].append(work)
    return {name: histogram(np.array(values, np.int64)) for name, values in seen.items()}
