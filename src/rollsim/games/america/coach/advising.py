"""Advice on a position of Rolling America or Japan."""

from collections.abc import Iterable

import numpy as np

from rollsim.coach.advice import Advice, RankedMove, gap_text
from rollsim.coach.rollouts import gap_between, mean_over
from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.evaluator import WIDE_BUDGET, Choice, Evaluator
from rollsim.games.america.coach.position_text import position_lines
from rollsim.games.america.coach.reasons import explain
from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.notation.moves import move_text, turn_text
from rollsim.games.america.notation.records import Situation
from rollsim.games.america.policies.power_conditions import ANY_MOVE, NO_POWER, WITH_GUARD
from rollsim.games.america.rules.options import caveats
from rollsim.games.america.rules.stepping import score_of

ROLLOUT_TURNS = 72_000  # turns played for one piece of advice
_FAVORITES = 3


def shortlist(evaluator: Evaluator, position: Struct) -> list[Choice]:
    """The evaluator's favorites, then its best with no power, with no guard and with a guard."""

    def best(die_menu: int, other_menu: int, count: int = 1) -> list[Choice]:
        return _distinct(evaluator.choices(position, WIDE_BUDGET, (die_menu, other_menu)))[:count]

    guarded = best(WITH_GUARD, ANY_MOVE) + (best(ANY_MOVE, WITH_GUARD) if position["other"] else [])
    choices = [
        *best(ANY_MOVE, ANY_MOVE, _FAVORITES),
        *best(NO_POWER, NO_POWER),
        *best(ANY_MOVE & ~WITH_GUARD, ANY_MOVE & ~WITH_GUARD),
        *sorted(guarded, key=lambda each: each.value)[:1],
    ]
    # Of equal choices, the one that keeps more powers wins the tie-break.
    return _distinct(sorted(choices, key=lambda each: (each.value, -each.sheet["left"].sum())))


def _distinct(choices: Iterable[Choice]) -> list[Choice]:
    """The first of any choices that leave the same future: blanks, what fits there, and powers."""
    kept: dict[tuple[int, ...], Choice] = {}
    for choice in choices:
        sheet = choice.sheet
        fits = sheet["accepts"][1:7] & sheet["blank"]
        kept.setdefault((score_of(sheet), sheet["blank"], *fits, *sheet["left"]), choice)
    return list(kept.values())


def advise(situation: Situation, evaluator: Evaluator) -> Advice:
    sheet_map = situation.rules["map"]
    choices = shortlist(evaluator, situation.position)
    _, outcomes = play_out(evaluator, [each.sheet for each in choices], ROLLOUT_TURNS, "advice")
    order, count = np.argsort(outcomes.mean(axis=1), kind="stable"), outcomes.shape[1]
    choices, outcomes = [choices[row] for row in order], outcomes[order]
    moves = [
        RankedMove(
            move=[move_text(sheet_map, *step) for step in choice.steps],
            text=turn_text(sheet_map, choice.steps),
            expected=mean_over(outcomes[row]),
            gap=gap_between(outcomes, row, 0),
        )
        for row, choice in enumerate(choices)
    ]
    method = (
        f"From each of the evaluator's shortlist, expert played on to the end {count:,} times, "
        "with the same dice for every move. Intervals are 95%."
    )
    return Advice(
        picture=position_lines(situation.rules, situation.position),
        moves=moves,
        columns={
            "Spends": [choice.spends for choice in choices],
            "Final Xs": [gap_text(move.expected) for move in moves],
            "Gap": ["", *(gap_text(move.gap) for move in moves[1:])],
        },
        explanation=explain(sheet_map, choices, moves, outcomes, list(order).index(0)),
        method=method if count > 1 else "This is the last turn, so the scores are exact.",
        rollouts=count if count > 1 else 0,
        warnings=[*situation.doubts, *caveats(situation.rules)],
    )
