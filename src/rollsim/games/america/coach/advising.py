"""Advice on a position of Rolling America or Japan."""

import numpy as np

from rollsim.coach.advice import Advice, RankedMove, gap_between, gap_text, mean_over
from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.describing import position_lines
from rollsim.games.america.coach.judge import Judge, Turn, distinct
from rollsim.games.america.coach.reasons import explain
from rollsim.games.america.notation.moves import move_text, turn_text
from rollsim.games.america.notation.narration import powers_spent
from rollsim.games.america.notation.positions import Situation
from rollsim.games.america.policies.power_conditions import ANY_MOVE, NO_POWER, WITH_GUARD
from rollsim.games.america.rules.options import caveats
from rollsim.report.content import Listing

ROLLOUT_TURNS = 72_000  # turns played for one piece of advice
_FAVORITES = 3
_ROLLOUT_RANGE = 30, 5_000


def shortlist(judge: Judge, position: Struct) -> list[Turn]:
    """The evaluator's favorites, then its best with no power, with no guard and with a guard."""
    guarded = judge.best_turns(position, WITH_GUARD, ANY_MOVE)[:1]
    if position["other"]:
        guarded += judge.best_turns(position, ANY_MOVE, WITH_GUARD)[:1]
    turns = [
        *judge.best_turns(position)[:_FAVORITES],
        *judge.best_turns(position, NO_POWER, NO_POWER)[:1],
        *judge.best_turns(position, ANY_MOVE & ~WITH_GUARD, ANY_MOVE & ~WITH_GUARD)[:1],
        *sorted(guarded, key=lambda turn: turn.value)[:1],
    ]
    # Of equal turns, the one that keeps more powers wins the tie-break.
    return distinct(sorted(turns, key=lambda turn: (turn.value, -turn.sheet["left"].sum())))


def advise(situation: Situation, judge: Judge) -> Advice:
    position, sheet_map = situation.position, situation.rules["map"]
    turns = shortlist(judge, position)
    favorite = turns[0]
    count = rollout_count(ROLLOUT_TURNS, len(turns), judge.turns_after(favorite.sheet))
    outcomes = judge.rollouts([turn.sheet for turn in turns], count, "advice").corrected
    order = np.argsort(outcomes.mean(axis=1), kind="stable")
    turns, outcomes = [turns[row] for row in order], outcomes[order]
    moves = [
        RankedMove(
            move=[move_text(sheet_map, *step) for step in turn.steps],
            text=turn_text(sheet_map, turn.steps),
            expected=mean_over(outcomes[row]),
            gap=gap_between(outcomes, row, 0),
        )
        for row, turn in enumerate(turns)
    ]
    rows = [
        [
            str(rank),
            move.text,
            powers_spent(position, turn.sheet),
            gap_text(move.expected),
            gap_text(move.gap) if rank > 1 else "",
        ]
        for rank, (move, turn) in enumerate(zip(moves, turns, strict=True), 1)
    ]
    favorite_rank = list(order).index(0)
    return Advice(
        picture=position_lines(situation.rules, position),
        moves=moves,
        listing=Listing(["", "Move", "Spends", "Final Xs", "Gap"], rows),
        explanation=explain(situation, turns, moves, outcomes, favorite_rank),
        method=_method(count),
        rollouts=count if count > 1 else 0,
        warnings=[*situation.doubts, *caveats(situation.rules)],
    )


def rollout_count(work: int, sheets: int, turns: int) -> int:
    """How often to play each sheet to the end. Once is enough where the game is over."""
    fewest, most = _ROLLOUT_RANGE
    return min(max(work // (sheets * turns), fewest), most) if turns else 1


def _method(count: int) -> str:
    if count == 1:
        return "This is the last turn, so the scores are exact."
    return (
        f"From each of the evaluator's shortlist, expert played on to the end {count:,} times, "
        "with the same dice for every move. Intervals are 95%."
    )
