"""Sequential halving (Karnin, Koren and Somekh, 2013): the best of some candidates, on a budget.

The work is split evenly among the rungs, and the worse half is dropped after each.
"""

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
