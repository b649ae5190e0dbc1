"""`optimal`: exact best play, in a game that is small enough to solve."""

from rollsim.compiled.structs import Bot
from rollsim.engine.game import Game, Policy
from rollsim.engine.table import Player, Rules, Table
from rollsim.errors import MissingModelError
from rollsim.players.lookahead import lookahead_bot
from rollsim.players.solver.solution import Solution
from rollsim.players.solver.solving import TooLargeError
from rollsim.players.solver.store import solution_of


def solved(game: Game, rules: Rules, seats: int, threads: int | None = None) -> Solution:
    try:
        return solution_of(game, rules, seats, threads=threads)
    except TooLargeError as error:
        raise MissingModelError(
            f"{game.title} is too large to solve: {error}. The policy 'expert' plays larger games, "
            "but may need a model."
        ) from None


def _bot(game: Game, _player: Player, table: Table) -> Bot:
    solution = solved(game, table.rules, len(table.seats))
    return lookahead_bot(solution.evaluator(), game.lower_is_better)


OPTIMAL = Policy(
    "exact best play; it solves the game on first use, if that is small enough",
    _bot,
    takes_habits=True,
    prepare=solved,
)
