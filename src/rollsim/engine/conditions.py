"""Conditions as a table of steps that compiled code follows, so that none is ever compiled.

A step is one test. It leads to an earlier step, or to YES or NO. `reading.py` follows the steps.
"""

from collections.abc import Iterable

import numpy as np

from rollsim.compiled.bits import as_int64
from rollsim.compiled.structs import layout
from rollsim.engine.facts import Vocabulary
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.inputs import conditions
from rollsim.inputs.condition_parser import MAX_TERMS
from rollsim.inputs.conditions import EQUAL, GREATER, LESS, OPERATORS
from rollsim.text.words import quote

NO, YES, AUTO = -1, -2, -3  # a keyword starts at its outcome
_KEYWORDS = {"never": NO, "always": YES, "auto": AUTO}
_LOWEST, _HIGHEST = -(2**63), 2**63 - 1

# A step weighs some facts, and passes if their sum is in a range: see `fact_reader.BATCH`.
STEP = layout(
    passed=np.int64,
    failed=np.int64,
    mask=np.int64,
    offset=np.int64,
    limit=np.int64,
    by_family=np.int64,  # whether a move's family settles it
    families=np.int64,  # those in which a move may pass
    move_facts=np.int64,
    position_terms=np.int64,  # These come first among the terms.
    terms=np.int64,
    facts=(np.int64, MAX_TERMS),
    weights=(np.int64, MAX_TERMS),
)
STEP_COLUMNS = STEP.size // 8


class StepTable:
    """Conditions in the facts of one game, under one set of rules."""

    def __init__(self, facts: Vocabulary, rules: Rules) -> None:
        self._facts, self._rules, self._order = facts, rules, list(facts)
        self._rows: list[list[int]] = []

    @property
    def array(self) -> np.ndarray:
        """Each row is a STEP."""
        return np.array(self._rows, np.int64).reshape(-1, STEP_COLUMNS)

    def add(self, condition: conditions.Condition, passed: int = YES, failed: int = NO) -> int:
        """Where the condition starts. It leads on to `passed` or `failed`."""
        if condition.tree is None:
            return {YES: passed, NO: failed, AUTO: AUTO}[_KEYWORDS[condition.text]]
        try:
            return self._add(condition.tree, passed, failed)
        except InputError as error:
            raise InputError(f"{condition.place}: in {quote(condition.text)}: {error}") from None

    def move_facts(self, names: Iterable[str]) -> int:
        """Those of these facts that are of a move, as bits, by their places modulo 64."""
        places = {self._order.index(name) % 64 for name in names if self._facts[name].of_move}
        return as_int64(sum(1 << place for place in places))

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
            mask = as_int64(sum({1 << words.bit(self._rules, word) for word in test.words}))
            total, orderings = conditions.Sum(((test.fact, 1),)), OPERATORS["!="]
        else:
            total, orderings = test.left.plus(test.right, -1), OPERATORS[test.operator or "!="]
            mask = -1
        weighty = [term for term in total.terms if term[1]]  # `kills - kills` has none
        terms = sorted(weighty, key=lambda term: self._facts[term[0]].of_move)
        facts, weights = [self._facts[name] for name, _ in terms], [weight for _, weight in terms]
        by_family, families = bool(facts) and all(each.by_family for each in facts), -1
        if by_family:
            sums = np.dot(weights, [each.by_family for each in facts]) + total.constant
            found = (LESS if each < 0 else GREATER if each > 0 else EQUAL for each in sums)
            families = sum(1 << family for family, each in enumerate(found) if each & orderings)
        indices = [self._order.index(each.name) for each in facts]
        padding = [0] * (MAX_TERMS - len(facts))
        move_facts = self.move_facts(name for name, _ in terms)
        head = mask, *_range(orderings, -total.constant), by_family, families, move_facts
        counts = sum(not each.of_move for each in facts), len(facts)
        return [*head, *counts, *indices, *padding, *weights, *padding]


def _range(orderings: int, number: int) -> tuple[int, int]:
    """The offset and the limit of the sums that stand so to a number. `!=` wraps around."""
    first, last = {
        LESS: (_LOWEST, number - 1),
        LESS | EQUAL: (_LOWEST, number),
        EQUAL: (number, number),
        LESS | GREATER: (number + 1, number - 1),
        GREATER | EQUAL: (number, _HIGHEST),
        GREATER: (number + 1, _HIGHEST),
    }[orderings]
    return as_int64(_LOWEST - first), as_int64(_LOWEST - first + last)
