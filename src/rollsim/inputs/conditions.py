"""Conditions such as `round >= 5 and stuck`, parsed into comparisons that compiled code follows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout
from rollsim.inputs.node import Node
from rollsim.text.words import fold, match, quote, suggest

MAX_LENGTH = 1000
MAX_COMPARISONS = 128
MAX_NESTING = 20

# Where a comparison leads, if not to another one. A keyword starts at its outcome.
NO, YES, AUTO = -1, -2, -3

_KEYWORDS = {"auto": AUTO} | dict.fromkeys(("always", "true", "yes", "on"), YES)
_KEYWORDS |= dict.fromkeys(("never", "false", "no", "off"), NO)
_LESS, _EQUAL, _GREATER = 1, 2, 4
_OPERATORS = {
    "<": _LESS,
    "<=": _LESS | _EQUAL,
    "==": _EQUAL,
    "!=": _LESS | _GREATER,
    ">=": _GREATER | _EQUAL,
    ">": _GREATER,
}
_SYNONYMS = {"=": "==", "=>": ">=", "=<": "<=", "<>": "!=", "&&": "and", "||": "or", "!": "not"}
_SYNONYMS |= {"\u2265": ">=", "\u2264": "<=", "\u2260": "!=", "true": "1", "false": "0"}
_TOKEN = re.compile(r"[^\W\d]\w*(?:-[^\W\d]\w*)*|-?[0-9][\w.]*|[<>=!]=|=[<>]|<>|&&|\|\||\S")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = "\"'`\u201c\u201d\u201e\u2018\u2019"
_CONSTANT = -1  # in place of a variable's index

# A step is: left variable, right variable, constant added to the right, orderings that pass,
# next step if it passes, next step if not.
Step = tuple[int, ...]
CONDITION = layout(start=np.int64, steps=(np.int64, (MAX_COMPARISONS, 6)))


@dataclass(frozen=True)
class Condition:
    text: str
    start: int
    steps: tuple[Step, ...] = ()

    def as_setting(self) -> str:
        return self.text

    def store(self, record: Struct) -> None:
        """Fill a CONDITION record."""
        record["start"] = self.start
        record["steps"][: len(self.steps)] = np.reshape(self.steps, (-1, 6))


AUTOMATIC = Condition("auto", AUTO)


@inline
def outcome(condition: Struct, values: Any) -> int:
    """YES, NO or AUTO, given the variables' values in the order of their names."""
    at = condition.start
    while at >= 0:
        left, right = condition.steps[at, 0], condition.steps[at, 1]
        gap = -condition.steps[at, 2]
        gap += values[left] if left != _CONSTANT else 0
        gap -= values[right] if right != _CONSTANT else 0
        ordering = _LESS if gap < 0 else _GREATER if gap > 0 else _EQUAL
        at = condition.steps[at, 4 if ordering & condition.steps[at, 3] else 5]
    return at


def parse_condition(node: Node, names: Sequence[str]) -> Condition:
    text = node.text()
    if len(text) > MAX_LENGTH:
        raise node.error(f"'{node.key}' is too long. The limit is {MAX_LENGTH:,} characters.")
    text = _COMMENT_LINE.sub("", text).strip() or text
    if text[0] in _QUOTES and text[-1] in _QUOTES:
        text = text[1:-1]
    text = " ".join(text.split())
    if fold(text) in _KEYWORDS:
        start = _KEYWORDS[fold(text)]
        return Condition({YES: "always", NO: "never", AUTO: "auto"}[start], start)
    steps: list[Step] = []
    start = _emit(_Parser(node, text, names).parse(), YES, NO, steps)
    if len(steps) > MAX_COMPARISONS:
        raise node.error(f"'{node.key}' has too many comparisons. The limit is {MAX_COMPARISONS}.")
    return Condition(text, start, tuple(steps))


_Tree = tuple[str, Any]  # ("or" | "and", trees), ("not", tree) or ("test", the start of a step)
_Operand = tuple[int, int]  # a variable's index, and a constant


def _emit(tree: _Tree, passed: int, failed: int, steps: list[Step]) -> int:
    """Append a tree's steps, last first so that every jump's target is known; give its start."""
    kind, content = tree
    if kind == "test":
        steps.append((*content, passed, failed))
        return len(steps) - 1
    if kind == "not":
        return _emit(content, failed, passed, steps)
    for part in reversed(content):
        start = _emit(part, passed, failed, steps)
        passed, failed = (start, failed) if kind == "and" else (passed, start)
    return start


def _test(left: _Operand, operator: str, right: _Operand) -> _Tree:
    return "test", (left[0], right[0], right[1] - left[1], _OPERATORS[operator])


class _Parser:
    def __init__(self, node: Node, text: str, names: Sequence[str]) -> None:
        self._node, self._text, self._names = node, text, list(names)
        self._typed = _TOKEN.findall(text)
        self._tokens = [_SYNONYMS.get(token.lower(), token.lower()) for token in self._typed]
        self._at = 0
        self._bare_numbers: list[str] = []

    def parse(self) -> _Tree:
        tree = self._joined("or", 0)
        if self._peek():
            raise self._expected("'and', 'or' or a comparison")
        # Release 1.0.0 read these as Python does, and its results must replay as they were played.
        is_joined = "and" in self._tokens or "or" in self._tokens
        if self._bare_numbers and is_joined and not self._node.sources.is_stored:
            raise self._bare_number(self._bare_numbers[0])
        return tree

    def _bare_number(self, number: str) -> Exception:
        meant = re.search(
            r"(\S+) ([=!])= (-?\d+(?: (?:and|or) -?\d+\b(?! [<>=!]| in | not ))+)",
            " ".join(token for token in self._tokens if token not in "()"),
        )
        remedy = f"Compare it with a name, as in '{self._names[0]} == {number}'."
        if meant:
            among = "in" if meant[2] == "=" else "not in"
            remedy = f"Did you mean '{meant[1]} {among} [{', '.join(meant[3].split()[::2])}]'?"
        truth = "true" if int(number) else "false"
        return self._error(f"{number} stands alone, so it would always be {truth}. {remedy}")

    def _joined(self, word: str, depth: int) -> _Tree:
        """Parts joined by `or`, each of which is terms joined by `and`."""
        parts: list[_Tree] = []
        while not parts or self._take(word):
            parts.append(self._joined("and", depth) if word == "or" else self._term(depth))
        return word, parts

    def _term(self, depth: int) -> _Tree:
        if depth > MAX_NESTING:
            raise self._error(f"the nesting is too deep. The limit is {MAX_NESTING} levels.")
        if self._take("not"):
            return "not", self._term(depth + 1)
        if opening := self._take(*_BRACKETS):
            tree = self._joined("or", depth + 1)
            self._need(_BRACKETS[opening])
            return tree
        left = self._operand()
        if self._peek() in ("in", "not"):
            return ("not", self._membership(left)) if self._take("not") else self._membership(left)
        tests = []
        while operator := self._take(*_OPERATORS):
            right = self._operand()
            tests.append(_test(left, operator, right))
            left = right
        if not tests and self._typed[self._at - 1].lstrip("-").isdigit():
            self._bare_numbers.append(self._typed[self._at - 1])
        return "and", tests or [_test(left, "!=", (_CONSTANT, 0))]

    def _membership(self, left: _Operand) -> _Tree:
        self._need("in")
        opening = self._need(*_BRACKETS, what="a list such as [1, 6]")
        tests = [_test(left, "==", self._operand())]
        while self._take(",") and self._peek() != _BRACKETS[opening]:
            tests.append(_test(left, "==", self._operand()))
        self._need(_BRACKETS[opening])
        return "or", tests

    def _operand(self) -> _Operand:
        token = self._peek()
        if re.fullmatch(r"-?[0-9]{1,9}", token):
            self._at += 1
            return _CONSTANT, int(token)
        if not token[:1].isalpha() or token in ("and", "or", "not", "in"):
            raise self._expected("a name or a whole number")
        name = match(token, self._names)
        if name is None:
            typed = self._typed[self._at]
            raise self._error(f"unknown name {quote(typed)}. {suggest(token, self._names)}")
        self._at += 1
        return self._names.index(name), 0

    def _peek(self) -> str:
        return self._tokens[self._at] if self._at < len(self._tokens) else ""

    def _take(self, *wanted: str) -> str:
        token = self._peek()
        if token not in wanted:
            return ""
        self._at += 1
        return token

    def _need(self, *wanted: str, what: str = "") -> str:
        if self._peek() not in wanted:
            raise self._expected(what or f"'{wanted[0]}'")
        return self._take(*wanted)

    def _expected(self, what: str) -> Exception:
        found = quote(self._typed[self._at]) if self._peek() else "nothing"
        after = f" after {quote(self._typed[self._at - 1])}" if self._at else ""
        names = ", ".join(self._names)
        return self._error(f"expected {what}{after}, but found {found}. Valid names: {names}.")

    def _error(self, message: str) -> Exception:
        return self._node.error(f"in {self._node.key} {quote(self._text)}: {message}")
