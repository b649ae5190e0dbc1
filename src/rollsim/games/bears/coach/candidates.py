"""The moves of a position that are worth a look."""

from typing import Any

import yaml

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.games.bears.notation.moves import die_names, take_entry
from rollsim.games.bears.policies import expert
from rollsim.games.bears.policies.deciding import ANY_MOVE
from rollsim.games.bears.policies.shortlist import SHORTLIST
from rollsim.games.bears.rules.stepping import State

_MAX_CANDIDATES = 24
_SIFTING_BUDGET = 100_000  # only sets how carefully the heuristic ranks
_list_moves = kernel(expert.list_moves)


def ranked_moves(state: State, search: Struct) -> dict[int, int]:
    """The moves that a search would consider, best first, with the heuristic's worth of each."""
    position, listed = state.position.copy(), new_struct(SHORTLIST)
    position["stream"] = 0
    _list_moves(state.setup, search, position, listed, ANY_MOVE)
    return {int(listed["moves"][n]): int(listed["worths"][n]) for n in range(listed["count"])}


def shortlist(state: State, limit: int) -> list[tuple[str, int]]:
    """Distinct legal moves, the heuristic's favorite first, each with its line of a record."""
    search = expert.make_search(state.setup, _SIFTING_BUDGET)
    search["takes"] = search["effort"]["finalists"] = _MAX_CANDIDATES
    found: dict[str, int] = {}
    for move in ranked_moves(state, search):
        found.setdefault(line_of(state, move), move)
    return list(found.items())[:limit]


def line_of(state: State, move: int) -> str:
    entry = entry_of(state, move)
    return str(yaml.dump(entry, default_flow_style=True, sort_keys=False, width=999)).strip()


def entry_of(state: State, move: int) -> dict[str, Any]:
    """The keys that a move adds to a record's turn."""
    if state.take_is_due:
        return take_entry(state.setup, move)
    return {"reroll": die_names(state.setup, state.kinds(move))}
