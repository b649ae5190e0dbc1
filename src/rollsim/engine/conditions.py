"""Conditions as a table of steps that compiled code follows, so that none is ever compiled.

A step is one test. It leads to an earlier step, or to YES or NO.
"""

import numpy as np

from rollsim.compiled.bits import as_int64, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local
from rollsim.engine.any_game import fact
from rollsim.engine.facts import Vocabulary
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.inputs import condition_parser, conditions
from rollsim.inputs.conditions import OPERATORS
from rollsim.text.words import quote

NO, YES, AUTO = -1, -2, -3  # a keyword starts at its outcome
_KEYWORDS = {"never": NO, "always": YES, "auto": AUTO}

# A step's columns. It passes if its sum and 0 are in one of the orderings or, with _MEETS, if its
# fact and its constant share a bit. `_FAMILIES` are those that pass, where `_SCOPE` is _FAMILY.
_PASSED, _FAILED, _ORDERINGS, _CONSTANT, _SCOPE, _FAMILIES, _TERMS, _FACTS = range(8)
_WEIGHTS = _FACTS + condition_parser.MAX_TERMS
STEP_COLUMNS = _WEIGHTS + condition_parser.MAX_TERMS
_MEETS = 8
_POSITION, _FAMILY, _MOVE = range(3)

# A table is only as long as its conditions need. Any struct with such `rows` will do.
STEPS = layout(rows=(np.int64, (1 << 16, STEP_COLUMNS)))
_REACHED = layout(families=(np.int64, 2 * condition_parser.MAX_COMPARISONS + 1))


class StepTable:
    """Conditions in the facts of one game, under one set of rules."""

    def __init__(self, facts: Vocabulary, rules: Rules) -> None:
        self._facts, self._rules, self._order = facts, rules, list(facts)
        self._rows: list[list[int]] = []

    @property
    def array(self) -> np.ndarray:
        return np.array(self._rows, np.int64).reshape(-1, STEP_COLUMNS)

    def add(self, condition: conditions.Condition, passed: int = YES, failed: int = NO) -> int:
        """Where the condition starts. It leads on to `passed` or `failed`."""
        if condition.tree is None:
            return {YES: passed, NO: failed, AUTO: AUTO}[_KEYWORDS[condition.text]]
        try:
            return self._add(condition.tree, passed, failed)
        except InputError as error:
            raise InputError(f"{condition.place}: in {quote(condition.text)}: {error}") from None

    def _add(self, tree: conditions.Tree, passed: int, failed: int) -> int:
        if isinstance(tree, conditions.Not):
            return self._add(tree.part, failed, passed)
        if isinstance(tree, conditions.Joined):
            for part in reversed(tree.parts):
                start = self._add(part, passed, failed)
                passed, failed = (start, failed) if tree.word == "and" else (passed, start)
            return start
        self._rows.append([passed, failed, *self._test(tree)])
        return len(self._rows) - 1

    def _test(self, test: conditions.Comparison | conditions.Among) -> list[int]:
        if isinstance(test, conditions.Among):
            words = self._facts[test.fact].words
            assert words
            bits = sum({1 << words.bit(self._rules, word) for word in test.words})
            total, orderings = conditions.Sum(((test.fact, 1),), as_int64(bits)), _MEETS
        else:
            total, orderings = test.left.plus(test.right, -1), OPERATORS[test.operator or "!="]
        facts, weights = [self._facts[n] for n, _ in total.terms], [w for _, w in total.terms]
        scope, families = _MOVE if any(each.of_move for each in facts) else _POSITION, 0
        if facts and all(each.by_family for each in facts):
            sums = np.dot(weights, [each.by_family for each in facts]) + total.constant
            passing = [f for f, each in enumerate(sums) if _ordering(each) & orderings]
            scope, families = _FAMILY, sum(1 << family for family in passing)
        indices = [self._order.index(each.name) for each in facts]
        padding = [0] * (condition_parser.MAX_TERMS - len(facts))
        head = orderings, total.constant, scope, families, len(facts)
        return [*head, *indices, *padding, *weights, *padding]


@inline
def _ordering(number: int) -> int:
    return conditions.LESS if number < 0 else conditions.GREATER if number > 0 else conditions.EQUAL


@inline
def weighted_sum(game: Struct, position: int, move: int, steps: Struct, at: int) -> int:
    """A step's facts with their weights, and without its constant."""
    total = 0
    for term in range(steps.rows[at, _TERMS]):
        value = fact(game, position, move, steps.rows[at, _FACTS + term])
        total += steps.rows[at, _WEIGHTS + term] * value
    return total


@inline
def _passes(game: Struct, position: int, move: int, steps: Struct, at: int) -> bool:
    total = weighted_sum(game, position, move, steps, at)
    if steps.rows[at, _ORDERINGS] == _MEETS:
        return total & steps.rows[at, _CONSTANT] != 0
    return _ordering(total + steps.rows[at, _CONSTANT]) & steps.rows[at, _ORDERINGS] != 0


@routine
def outcome(game: Struct, position: int, move: int, steps: Struct, at: int) -> int:
    """YES, NO or AUTO, for the condition that starts `at`."""
    while at >= 0:
        at = steps.rows[at, _PASSED if _passes(game, position, move, steps, at) else _FAILED]
    return at


@inline
def holds(game: Struct, position: int, move: int, steps: Struct, at: int) -> bool:
    return outcome(game, position, move, steps, at) == YES


@routine
def prospects(
    game: Struct, position: int, families: int, steps: Struct, start: int
) -> tuple[int, int]:
    """Of these families, those where a move may pass, and those where one may fail.

    No move is looked at, so most of a long list never needs to be made.
    """
    yes, no = select(start == YES, families, 0), select(start == NO, families, 0)
    reached, last = local(_REACHED).families, start  # by how far a step is before the start
    reached[0], at = families, start
    while at >= max(last, 0):
        here = passing = failing = reached[start - at]
        if steps.rows[at, _SCOPE] == _FAMILY:
            passing = here & steps.rows[at, _FAMILIES]
            failing = here ^ passing
        elif steps.rows[at, _SCOPE] == _POSITION and here:
            passing = select(_passes(game, position, NO_MOVE, steps, at), here, 0)
            failing = here ^ passing
        for target, going in (steps.rows[at, _PASSED], passing), (steps.rows[at, _FAILED], failing):
            yes, no = yes | select(target == YES, going, 0), no | select(target == NO, going, 0)
            if target >= 0 and going:
                while last > target:
                    last -= 1
                    reached[start - last] = 0
                reached[start - target] |= going
        at -= 1
    return yes, no
