"""Solving from a position, within limits."""

from collections.abc import Callable

from rollsim.compiled.jit import Struct
from rollsim.engine.chance import MAX_DICE
from rollsim.engine.tally_check import TallyError
from rollsim.errors import InputError
from rollsim.players.solver import expansion, status
from rollsim.players.solver.problem import Problem
from rollsim.players.solver.size import fewest_positions
from rollsim.players.solver.table import ValueTable
from rollsim.players.solver.walker import Walker
from rollsim.system.threads import ThreadPool, core_count, result_of

MAX_POSITIONS = 50_000_000
_STEPS_PER_POSITION = 50  # moves and throws, as a share of the limit on positions
# A game that has taken this many steps, or much memory, is sized up, and then gets a second walk.
_SMALL_GAME_STEPS = 40_000_000


class TooLargeError(InputError):
    """Its text says in what way."""


class EndlessPlayError(InputError):
    def __str__(self) -> str:
        return (
            "from some position, best play never ends the game: a player does better, or no "
            "worse, by going round in a circle. Give the rules an end, such as a limit on turns."
        )


def solve_into(
    solved: ValueTable,
    problem: Problem,
    position: Struct,
    limit: int = MAX_POSITIONS,
    threads: int | None = None,
    report: Callable[[int], None] = lambda _positions: None,
) -> None:
    """Add the value of a position that is not over, and of all that can follow it.

    Two walks take the edges in opposite orders, and share what they found after each batch. They
    do so on any number of threads, so that the values are always the same to the last bit.
    """
    walkers = [Walker(problem, position)]
    with ThreadPool(min(threads or core_count(), 2)) as pool:
        while True:
            batches = [pool.submit(each.walk_a_batch, solved) for each in walkers]
            results = [result_of(each) for each in batches]
            for walker in walkers:
                solved.add(walker.found)
            if status.FALSE_TALLY in results:
                tallies = problem.game.mechanics.TALLIES
                raise TallyError(tallies, "the rules or the score look at it")
            if status.DONE in results:
                return
            count = solved.count + walkers[0].waiting_count
            steps = sum(each.steps for each in walkers)
            _require_within(limit, count, steps, results)
            report(count)
            if len(walkers) == 1 and (steps > _SMALL_GAME_STEPS or walkers[0].is_large):
                _require_within(limit, fewest_positions(problem) / 2, steps, [])
                walkers.append(Walker(problem, position, goes_backward=True))


def _require_within(limit: int, positions: float, steps: int, results: list[int]) -> None:
    if status.ENDLESS in results:
        raise EndlessPlayError
    if positions > limit:
        raise TooLargeError(f"it has more than {limit:,} positions")
    if steps > limit * _STEPS_PER_POSITION:
        raise TooLargeError(f"it has more than {limit * _STEPS_PER_POSITION:,} moves and rolls")
    causes = {
        status.TOO_MANY_MOVES: "a position has more moves than can be listed",
        status.TOO_MANY_THROWS: (
            f"one roll can use more than {MAX_DICE} dice, or fall in more than "
            f"{expansion.MAX_THROWS:,} ways. It may help to let 'roll' throw fewer dice, and "
            "'to_move' give CHANCE again for the rest"
        ),
        status.OUT_OF_MEMORY: "too many of its positions depend on one another to fit in memory",
    }
    if cause := next(filter(None, map(causes.get, results)), None):
        raise TooLargeError(cause)
