"""What a coach needs in a position: the moves worth a look, and games played on from each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.engine.match import Match
from rollsim.engine.table import Player, Table
from rollsim.games.bears.notation.faults import explain_move
from rollsim.games.bears.notation.moves import die_name, take_entry
from rollsim.games.bears.policies import expert
from rollsim.games.bears.policies.catalog import POLICIES
from rollsim.games.bears.policies.shortlist import SHORTLIST
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.stepping import State

MAX_CANDIDATES = 24
_SIFTING_BUDGET = 100_000  # only sets how carefully the heuristic ranks


@dataclass(frozen=True)
class Candidate:
    move: int
    entry: dict[str, Any]  # the keys that it adds to a record's turn
    text: str  # the same as one line of YAML, such as "{reroll: [grey 1]}"


@dataclass(frozen=True)
class Rollouts:
    """Both arrays are int64, by seat and then rollout."""

    scores: np.ndarray  # final totals
    wins: np.ndarray  # in units of rules.WIN


@kernel
def _list_moves(setup: Struct, search: Struct, position: Struct, moves: Struct) -> None:
    expert.list_moves(setup, search, position, moves)


def describe(state: State, move: int) -> Candidate:
    """A move of the decision that is due, in record notation."""
    if not state.take_is_due:
        names = list(map(die_name, state.kinds(move)))
        return Candidate(move, {"reroll": names}, f"{{reroll: [{', '.join(names)}]}}")
    entry = take_entry(state.setup, move)
    columns = ", ".join(f"{color}: {value}" for color, value in entry.get("columns", {}).items())
    rest = f", columns: {{{columns}}}" if columns else ""
    return Candidate(move, entry, f"{{take: [{', '.join(entry['take'])}]{rest}}}")


def ranked_moves(state: State, search: Struct) -> dict[int, int]:
    """The moves that a search would consider, best first, with the heuristic's worth of each."""
    position, listed = state.position.copy(), new_struct(SHORTLIST)
    position["stream"] = 0
    _list_moves(state.setup, search, position, listed)
    return {int(listed["moves"][n]): int(listed["worths"][n]) for n in range(listed["count"])}


def shortlist(state: State, limit: int = 8) -> list[Candidate]:
    """Up to `limit` distinct legal moves, the heuristic's favorite first."""
    search = expert.make_search(state.setup, _SIFTING_BUDGET)
    search["takes"] = search["effort"]["finalists"] = MAX_CANDIDATES
    found: dict[str, Candidate] = {}
    for move in ranked_moves(state, search):
        candidate = describe(state, move)
        found.setdefault(candidate.text, candidate)
    return list(found.values())[:limit]


def rollouts(
    state: State, move: int, policy: str | Player, seed: int, start: int, stop: int
) -> Rollouts:
    """Make a move, then let a policy play every seat to the end of the game.

    Rollout n meets the same dice whatever the move. A name means a built-in at its defaults.
    """
    after = state.copy()
    if not after.apply(move):
        raise ValueError(explain_move(state.setup, state.position, move))
    if isinstance(policy, str):
        policy = Player(
            policy, policy, {each.name: each.default for each in POLICIES[policy].params}
        )
    table = Table("rolling-bears", state.rules, (policy,) * state.players)
    match = Match(table, seed_for(seed, "rollout/dice"), seed_for(seed, "rollout/policy"))
    scores = match.play(start, stop, after.position).scores
    winners = scores == scores.max(axis=0)
    return Rollouts(scores, WIN * winners // winners.sum(axis=0))
