"""The evaluator's quick word: what each place would cost, and what a move has cost."""

from collections.abc import Sequence

import numpy as np

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import local
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.coach.hint_text import described
from rollsim.games.america.coach.reasons import reasons_for
from rollsim.games.america.coach.reviewing import SCALE
from rollsim.games.america.page.board import sheet_view
from rollsim.games.america.page.hand import Taps
from rollsim.games.america.policies.expert.player import value_of
from rollsim.games.america.policies.expert.search_state import try_move
from rollsim.games.america.rules.position import GUARD, GUARD_SECOND, POSITION
from rollsim.games.america.rules.stepping import Step
from rollsim.web.site import Json


def hint(evaluator: ExpertEvaluator, taps: Taps) -> Json:
    """Each place costs its Xs behind the best turn, with the best use of what is left to play."""
    offers = {state: _fewest_guards(moves) for state, moves in taps.offers.items()}
    moves = np.array(sorted({move for each in offers.values() for move in each}), np.int64)
    values = np.zeros(len(moves))
    _value_each(taps.setup, taps.position, evaluator.new_search_state(), moves, values)
    value_by_move = dict(zip(moves.tolist(), values.tolist(), strict=True))
    best = evaluator.best(taps.position)
    if len(moves) and values.min() < best.value:  # The search over pairs is not exhaustive.
        best = evaluator.completed(taps.position, [(taps.die, int(moves[values.argmin()]))])
    costs = {state: min(map(value_by_move.__getitem__, offers[state])) for state in offers}
    return {
        "costs": {state: _priced(value - best.value) for state, value in costs.items()},
        "best": described(best),
        "sheet": sheet_view(best.map, best.sheet, best.steps),
    }


def verdict(evaluator: ExpertEvaluator, position: Struct, steps: Sequence[Step]) -> Json:
    """A turn's first die is judged together with the best use of its second."""
    played = evaluator.completed(position, steps)
    best = evaluator.best(position, played)
    cost = played.value - best.value
    grade = _priced(cost)["grade"]
    rest = played.entry[len(steps) :]
    return {
        "cost": SCALE.text(cost),
        "grade": grade,
        "played": ", ".join(played.entry[: len(steps)]),
        "followed_by": rest[0] if rest else None,
        "best": described(best),
        "reasons": [reason.text for reason in reasons_for(best, played)] if grade else [],
    }


def _priced(cost: float) -> Json:
    return {"cost": cost, "grade": SCALE.grade(cost) if cost >= SCALE.least else ""}


def _fewest_guards(moves: list[int]) -> list[int]:
    """A dupe's first copy is priced with no more guards than its second copy needs."""
    guards = [(move & (GUARD | GUARD_SECOND)).bit_count() for move in moves]
    fewest = min(guards)
    return [move for move, count in zip(moves, guards, strict=True) if count == fewest]


@kernel
def _value_each(
    setup: Struct, position: Struct, search: Struct, moves: np.ndarray, values: np.ndarray
) -> None:
    after = local(POSITION)
    for index in range(len(moves)):
        try_move(setup, position, moves[index], after)
        values[index] = value_of(setup, after, search)
