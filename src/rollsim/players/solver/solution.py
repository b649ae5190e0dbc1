"""A solved game as an evaluator."""

import numpy as np

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import layout, new_struct
from rollsim.engine.evaluator import CompiledEvaluator
from rollsim.engine.hashing import key_of
from rollsim.engine.protocol import OVER
from rollsim.engine.stepping import Stepper
from rollsim.players.solver.expansion import IDENTITY, tally_worth
from rollsim.players.solver.problem import Problem
from rollsim.players.solver.solving import solve_into
from rollsim.players.solver.table import EMPTY, TABLE, ValueTable, entry_for
from rollsim.text.notices import running_count

_SOLUTION = layout(table=TABLE, identity=IDENTITY)


class UnsolvedPositionError(Exception):
    """No game under these rules reaches the position."""


@kernel
def _look_up(evaluation: Struct, position: int, solution: Struct) -> int:
    identity = solution.identity
    entry = entry_for(solution.table, key_of(position, identity.scramblers_at, identity.words))
    if entry.key == EMPTY:
        raise UnsolvedPositionError
    evaluation.values[0] = identity.sign * (entry.value + tally_worth(identity, position))
    evaluation.values[1] = 1 - entry.value
    return 0


class Solution:
    """The value of every position of a game. Any thread may use it."""

    def __init__(self, problem: Problem, table: ValueTable) -> None:
        self.problem, self.table = problem, table

    @property
    def value(self) -> list[float]:
        """Of the whole game, by seat."""
        return list(self.evaluator().values(self.problem.opening.position).tolist())

    def evaluator(self) -> CompiledEvaluator:
        problem, memory = self.problem, new_struct(_SOLUTION)
        memory["table"], memory["identity"] = self.table.struct, problem.identity
        return CompiledEvaluator(problem.opening, problem.seats, _look_up, _SOLUTION, memory, self)

    def covering(self, position: Struct, limit: int) -> "Solution":
        """This one or, for a position that no game reaches, one that is solved from there.

        That may add up to `limit` positions, or as many as this one has.
        """
        opening = self.problem.opening
        is_over = Stepper(opening.mechanics, opening.setup, position).to_move == OVER
        if is_over or self.problem.key_of(position) in self.table:
            return self
        table = ValueTable(np.array(self.table.entries))
        most = table.count + max(limit, table.count)
        with running_count("Solving from this position", "positions") as report:
            solve_into(table, self.problem, position, most, report=report)
        return Solution(self.problem, table)
