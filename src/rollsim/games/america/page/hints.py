"""A hint on the map: the best turn, and what each place would cost."""

import numpy as np

from rollsim.coach.choices import Choice
from rollsim.coach.judging import Judge
from rollsim.coach.verdicts import best_known, instant_verdict, rolled_out
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import local
from rollsim.games.america.coach.choices import SheetChoice
from rollsim.games.america.coach.history import SheetHistory
from rollsim.games.america.coach.judge import SCALE, SheetJudge
from rollsim.games.america.notation.moves import filled_states
from rollsim.games.america.page.hand import Taps
from rollsim.games.america.policies.expert.player import value_of
from rollsim.games.america.policies.expert.search_state import try_move
from rollsim.games.america.rules.position import GUARD, GUARD_SECOND, POSITION
from rollsim.games.america.rules.stepping import Step, after_steps
from rollsim.web.board import Json


def best_and_costs(history: SheetHistory, judge: Judge, taps: Taps) -> tuple[Choice, Json]:
    """Each place costs its Xs behind the best turn, with the best use of what is left to play."""
    assert isinstance(judge, SheetJudge)
    offers = {state: _fewest_guards(moves) for state, moves in taps.offers.items()}
    moves = np.array(sorted({move for each in offers.values() for move in each}), np.int64)
    values, best = np.zeros(len(moves)), best_known(judge, history.now)
    _value_each(taps.setup, taps.position, judge.evaluator.new_search_state(), moves, values)
    costs = dict(zip(moves.tolist(), (values - best.value).clip(0).tolist(), strict=True))
    prices = {move: _priced(cost, cost >= SCALE.least) for move, cost in costs.items()}
    measured = (each for each in rolled_out(judge, history.now) if isinstance(each, SheetChoice))
    for die, move in {step for choice in measured for step in choice.turn.steps}:
        if die == taps.die and move in prices:
            verdict = instant_verdict(judge, history.choice(history.moves_for([(die, move)])))
            prices[move] = _priced(max(verdict.gap.mean, 0), verdict.is_mistake)
    return best, {
        str(state): min((prices[move] for move in each), key=lambda price: price["cost"])
        for state, each in offers.items()
    }


def steps_to_follow(hinted: Choice, state: int) -> list[Step]:
    """The hint's step that fills this state, after any that must go before it."""
    assert isinstance(hinted, SheetChoice)
    turn = hinted.turn
    found = [step for step in turn.steps if state in filled_states(step[1])]
    if found and found[0] != turn.steps[0]:
        try:
            after_steps(turn.setup, turn.before, turn.steps[::-1])
        except ValueError:
            return list(turn.steps)
    return found


def _priced(cost: float, is_charged: bool) -> Json:
    return {"cost": cost, "grade": SCALE.grade(cost) if is_charged else ""}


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
