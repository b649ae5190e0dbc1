"""The turns of a position that are worth a look."""

from collections.abc import Iterable
from itertools import product

from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.evaluator import WIDE_BUDGET, ExpertEvaluator, TurnChoice
from rollsim.games.america.policies.action_masks import ANY_MOVE, NO_POWER, WITH_GUARD
from rollsim.games.america.rules.stepping import score_of

_FAVORITES = 3
_ALSO_TRIED = 8  # for a target: of the evaluator's next best, and as many ways to spend powers


def shortlist(evaluator: ExpertEvaluator, position: Struct) -> list[TurnChoice]:
    """The evaluator's favorites, then its best with no power, with no guard and with a guard."""

    def best(die_mask: int, other_mask: int, count: int = 1) -> list[TurnChoice]:
        return distinct(evaluator.choices(position, WIDE_BUDGET, (die_mask, other_mask)))[:count]

    guarded = best(WITH_GUARD, ANY_MOVE) + (best(ANY_MOVE, WITH_GUARD) if position["other"] else [])
    choices = [
        *best(ANY_MOVE, ANY_MOVE, _FAVORITES),
        *best(NO_POWER, NO_POWER),
        *best(ANY_MOVE & ~WITH_GUARD, ANY_MOVE & ~WITH_GUARD),
        *sorted(guarded, key=lambda each: each.value)[:1],
    ]
    return distinct(best_first(choices))


def gambles(evaluator: ExpertEvaluator, position: Struct) -> list[TurnChoice]:
    """Turns to try for a target: the next best, and the best for each way to spend powers.

    A gamble or a safe move may be far from the best on average. Spending powers now banks numbers,
    and keeping them bets on the dice.
    """
    spendings = [1 << spending for spending in range(ANY_MOVE.bit_length())]
    by_powers: dict[tuple[int, ...], TurnChoice] = {}
    for masks in product(spendings, spendings if position["other"] else [ANY_MOVE]):
        if choice := next(evaluator.choices(position, masks=masks), None):
            left = tuple(choice.sheet["left"])
            by_powers[left] = best_first([choice, by_powers.get(left, choice)])[0]
    next_best = distinct(evaluator.choices(position, WIDE_BUDGET))[: _FAVORITES + _ALSO_TRIED]
    return next_best + distinct(best_first(by_powers.values()), besides=next_best)[:_ALSO_TRIED]


def best_first(choices: Iterable[TurnChoice]) -> list[TurnChoice]:
    """Of equal choices, the one that keeps more powers wins the tie-break."""
    return sorted(choices, key=lambda each: (each.value, -each.sheet["left"].sum()))


def distinct(choices: Iterable[TurnChoice], besides: Iterable[TurnChoice] = ()) -> list[TurnChoice]:
    """Keep one of any choices that leave the same blank states, fits and powers."""
    known = {future_of(choice.sheet) for choice in besides}
    kept: dict[tuple[int, ...], TurnChoice] = {}
    for choice in choices:
        if (future := future_of(choice.sheet)) not in known:
            kept.setdefault(future, choice)
    return list(kept.values())


def future_of(sheet: Struct) -> tuple[int, ...]:
    fits = sheet["accepts"][1:7] & sheet["blank"]
    return score_of(sheet), sheet["blank"], *fits, *sheet["left"]
