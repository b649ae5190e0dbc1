"""The test that every game must pass, rollsim's own among them."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from rollsim.engine import protocol
from rollsim.engine.stepping import Stepper
from rollsim.engine.tally_check import TallyCheck, TallyError
from rollsim.errors import InputError
from rollsim.inputs.documents import from_python
from rollsim.plugins import registry
from rollsim.simulation.match import Match, records_of_game
from rollsim.system.threads import watched
from rollsim.workflows.loading import load_experiment

_MOVES_TRIED = 20  # in each position, evenly spread


def check_game(
    game: str | os.PathLike[str], *, rules: Mapping[str, Any] | None = None, games: int = 20
) -> None:
    """Play `games` games under each of a game's policies, with the fewest and the most players.

    A broken contract raises AssertionError, and an error in the game's code RollsimError.
    """
    if not isinstance(game, str | os.PathLike):
        raise InputError('check_game takes the name of a game or its file, as in "pig.py".')
    found = registry.read_game(from_python(os.fspath(game)))
    # Left to itself, a playbook with no habits might never end a game.
    params = {"search": {"budget": 200}, "playbook": {"mistakes": 0.9}}
    # A game file cannot bring a model with it, as rollsim's own games do.
    ready = [
        name
        for name, policy in found.policies.items()
        if not (policy.prepare or (policy.equip and found.code))
    ]
    policies = [{"policy": name, "params": params.get(name)} for name in ready]
    for players in sorted(set(found.player_range)) if found.seats_matter else [1]:
        given = {"game": found.name, "players": players, "rules": rules, "policies": policies}
        for cell in load_experiment(given).cells:
            match, place = Match(cell.table, 1, 2), f"{found.name}, {cell.table.title}"
            scores = watched(place, match.play, 0, games).scores
            for index in reversed(range(games)):
                for state, move in match.steps(index):
                    if move != protocol.NO_MOVE and (fault := _fault(match, state, move)):
                        raise AssertionError(f"{place}, game {index + 1}: {fault}")
                stepped = [match.latest.score(seat) for seat in range(players)]
                if not np.array_equal(stepped, scores[:, index]):
                    raise AssertionError(f"{place}: game {index + 1} differs when played again")
            _check_tallies(match, games)
            json.dumps(records_of_game(cell.table, 0, 0))


def _check_tallies(match: Match, games: int) -> None:
    table = match.table
    check = TallyCheck(match.game.opening(table.rules, len(table.seats)), len(table.seats))
    try:
        with match.game.blaming():
            for index in range(games):
                check.follow(match.steps(index))
    except TallyError as error:
        raise AssertionError(f"{table.game}: {error}") from None


def _fault(match: Match, state: Stepper, move: int) -> str:
    moves = state.legal_moves()
    if len(set(moves)) < len(moves):
        return f"the move {max(moves, key=moves.count)} is listed twice"
    with match.blaming():
        match.game.notation.describe(match.table, state)
        for each in move, *moves[:: len(moves) // _MOVES_TRIED + 1]:
            if not state.is_legal(each):
                return f"the move {each} is listed, but is not legal"
            match.game.facts.values_in(state, each)
    return ""
