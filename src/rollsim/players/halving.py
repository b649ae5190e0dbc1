"""Sequential halving (Karnin, Koren and Somekh, 2013): the best of some candidates, on a budget.

The work is split evenly among the rungs, and the worse half is dropped after each.
"""

from collections.abc import Callable
from typing import Any

from rollsim.compiled import top_k
from rollsim.compiled.jit import Struct, inline, routine


@inline
def survivors(count: int) -> int:
    return (count + 1) // 2


@inline
def rung_budget(count: int, budget: int) -> int:
    """The work for the next rung, given the candidates (two or more) and the work still left."""
    rungs = 0
    while count > 1:
        count, rungs = survivors(count), rungs + 1
    return max(budget // rungs, 1)


@routine
def reorder(candidates: Struct) -> None:
    """Put the `count` candidates' `moves` in order of their `worths`. Equals keep their order."""
    worths, moves = candidates.worths, candidates.moves
    for place in range(1, candidates.count):
        top_k.insert((worths, moves), place, (worths[place], moves[place]), top_k.HIGHEST_FIRST)


@inline
def _never_decided(_context: Any, _candidates: Struct) -> bool:
    return False


def sequential_halving(
    try_each: Callable[[Any, Struct], int],
    end_rung: Callable[[Any, Struct], bool] = _never_decided,
) -> Callable[[Any, Struct, int], int]:
    """Make the compiled `best(context, candidates, budget)`, which gives the winning move.

    Both functions are called with the context and the candidates still alive. `try_each` tries
    each of them once, and gives the work that it took. `end_rung` may revise their worths before
    they are ranked, and gives True if more work would not pay.
    """

    @inline
    def best(context: Any, candidates: Struct, budget: int) -> int:
        while candidates.count > 1 and budget > 0:
            for_later = budget - rung_budget(candidates.count, budget)
            while budget > for_later:
                budget -= try_each(context, candidates)
            is_decided = end_rung(context, candidates)
            reorder(candidates)
            candidates.count = 1 if is_decided else survivors(candidates.count)
        return candidates.moves[0]

    return best
