"""Reading a condition or a sum of facts, as people type them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from rollsim.inputs import conditions
from rollsim.inputs.conditions import OPERATORS, Among, Condition, Joined, Not, Sum, Tree
from rollsim.inputs.node import Node
from rollsim.text.words import fold, match, quote, suggest

MAX_LENGTH = 1000
MAX_COMPARISONS = 128
MAX_NESTING = 20
MAX_TERMS = 6  # different facts in one comparison or sum

_KEYWORDS = {"auto": conditions.AUTOMATIC}
_KEYWORDS |= dict.fromkeys(("always", "true", "yes", "on"), conditions.ALWAYS)
_KEYWORDS |= dict.fromkeys(("never", "false", "no", "off"), conditions.NEVER)
_SYNONYMS = {"=": "==", "=>": ">=", "=<": "<=", "<>": "!=", "&&": "and", "||": "or", "!": "not"}
_SYNONYMS |= {"\u2265": ">=", "\u2264": "<=", "\u2260": "!=", "true": "1", "false": "0"}
_SYNONYMS |= {"\u2212": "-", "\u2013": "-"}
_TOKEN = re.compile(r"[^\W\d]\w*(?:-[^\W\d]\w*)*|-?[0-9][\w.]*|[<>=!]=|=[<>]|<>|&&|\|\||\S")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = "\"'`\u201c\u201d\u201e\u2018\u2019"


@dataclass(frozen=True)
class Names:
    """The facts that may be named."""

    valid: Collection[str]
    worded: Collection[str] = ()  # those of them that are compared with words, not numbers
    refused: Mapping[str, str] = field(default_factory=dict)  # others, each with the reason


def parse_condition(node: Node, names: Names, may_be_auto: bool = False) -> Condition:
    text = _tidied(node)
    keyword = _KEYWORDS.get(fold(text))
    if keyword and (may_be_auto or keyword != conditions.AUTOMATIC):
        return keyword
    tree = _Parser(node, text, names).condition()
    if len(list(conditions.tests_in(tree))) > MAX_COMPARISONS:
        raise node.error(f"'{node.key}' has too many comparisons. The limit is {MAX_COMPARISONS}.")
    return Condition(text, tree, node.place)


def parse_sum(node: Node, names: Names) -> Condition:
    """A sum of facts, held as the left side of a comparison that has no operator."""
    text = _tidied(node)
    return Condition(text, _Parser(node, text, names).whole_sum(), node.place)


def _tidied(node: Node) -> str:
    text = node.text()
    if len(text) > MAX_LENGTH:
        raise node.error(f"'{node.key}' is too long. The limit is {MAX_LENGTH:,} characters.")
    text = _COMMENT_LINE.sub("", text).strip() or text
    if text[0] in _QUOTES and text[-1] in _QUOTES:
        text = text[1:-1]
    return " ".join(text.split())


class _Parser:
    def __init__(self, node: Node, text: str, names: Names) -> None:
        self._node, self._text, self._names = node, text, names
        self._typed = list(_TOKEN.finditer(text))
        self._tokens = [_SYNONYMS.get(each[0].lower(), each[0].lower()) for each in self._typed]
        self._at = 0
        self._bare_numbers: list[str] = []

    def condition(self) -> Tree:
        tree = self._joined("or", 0)
        if self._peek():
            raise self._expected("'and', 'or' or a comparison")
        # Release 1.0.0 read these as Python does, and its results must replay as they were played.
        is_joined = "and" in self._tokens or "or" in self._tokens
        if self._bare_numbers and is_joined and not self._node.sources.is_stored:
            raise self._bare_number(self._bare_numbers[0])
        return tree

    def whole_sum(self) -> Tree:
        total = self._sum(0)
        if self._peek():
            raise self._expected("'+' or '-' (a condition belongs under 'prefer' or 'avoid')")
        if not total.terms:
            raise self._error("this is the same for every move. Name a fact.")
        return self._comparison(total, "", Sum())

    def _bare_number(self, number: str) -> Exception:
        meant = re.search(
            r"(\S+) ([=!])= (-?\d+(?: (?:and|or) -?\d+\b(?! [<>=!]| in | not ))+)",
            " ".join(token for token in self._tokens if token not in "()"),
        )
        example = next(iter(self._names.valid), "round")
        remedy = f"Compare it with a name, as in '{example} == {number}'."
        if meant:
            among = "in" if meant[2] == "=" else "not in"
            remedy = f"Did you mean '{meant[1]} {among} [{', '.join(meant[3].split()[::2])}]'?"
        truth = "true" if int(number.lstrip("-")) else "false"
        return self._error(f"{number} stands alone, so it would always be {truth}. {remedy}")

    def _joined(self, word: str, depth: int) -> Tree:
        """Parts joined by `or`, each of which is terms joined by `and`."""
        parts: list[Tree] = []
        texts = []
        while not parts or self._take(word):
            start = self._at
            parts.append(self._joined("and", depth) if word == "or" else self._term(depth))
            texts.append(self._text_from(start))
        return parts[0] if len(parts) == 1 else Joined(word, tuple(parts), tuple(texts))

    def _term(self, depth: int) -> Tree:
        self._check_depth(depth)
        if self._take("not"):
            return Not(self._term(depth + 1))
        if self._peek() in _BRACKETS and not self._opens_sum():
            closing = _BRACKETS[self._take(*_BRACKETS)]
            tree = self._joined("or", depth + 1)
            self._need(closing)
            return tree
        if fact := match(self._peek(), self._names.worded):
            self._at += 1
            return self._among(fact)
        start, left = self._at, self._sum(depth)
        if self._peek() in ("in", "not"):
            is_negated = self._take("not")
            tests = [self._comparison(left, "==", self._sum(depth)) for _ in self._listed()]
            tree = _all_or_any("or", tests)
            return Not(tree) if is_negated else tree
        tests = []
        while operator := self._take(*OPERATORS):
            right = self._sum(depth)
            tests.append(self._comparison(left, operator, right))
            left = right
        if not tests and self._text_from(start).lstrip("-").isdigit():
            self._bare_numbers.append(self._text_from(start))
        tests = tests or [self._comparison(left, "", Sum())]
        return _all_or_any("and", tests)

    def _opens_sum(self) -> bool:
        """Whether what follows this bracket's partner can only follow a number."""
        depth = 0
        for at, token in enumerate(self._tokens[self._at : -1], self._at):
            depth += (token in _BRACKETS) - (token in _BRACKETS.values())
            if depth == 0:
                following = self._tokens[at + 1]
                return following in (*OPERATORS, "+", "in", "not") or following.startswith("-")
        return False

    def _listed(self) -> Iterator[None]:
        """Stops before each item of `in [a, b]`, for the caller to read it."""
        self._need("in")
        closing = _BRACKETS[self._need(*_BRACKETS, what="a list such as [1, 6]")]
        yield
        while self._take(",") and self._peek() != closing:
            yield
        self._need(closing)

    def _among(self, fact: str) -> Tree:
        if self._peek() in ("in", "not"):
            is_negated = bool(self._take("not"))
            words = tuple(self._word(",") for _ in self._listed())
        else:
            is_negated = self._need("==", "!=", what="'==', '!=', 'in' or 'not in'") == "!="
            words = (self._word("and", "or"),)
        return Not(Among(fact, words)) if is_negated else Among(fact, words)

    def _word(self, *ends: str) -> str:
        """A name such as a state's, which may be quoted, hold spaces, or look like a keyword."""
        start, is_quoted = self._at, self._peek() in tuple(_QUOTES)
        if self._peek() in ("", ",", *_BRACKETS, *_BRACKETS.values()):
            raise self._expected("a name")
        self._at += 1
        ends = tuple(_QUOTES) if is_quoted else (*ends, *_BRACKETS.values())
        while self._peek() and self._peek() not in ends:
            self._at += 1
        if is_quoted:
            self._need(*_QUOTES, what="a closing quote")
        return self._text_from(start)[1:-1].strip() if is_quoted else self._text_from(start)

    def _comparison(self, left: Sum, operator: str, right: Sum) -> Tree:
        if len(left.plus(right).terms) > MAX_TERMS:
            raise self._error(f"it adds up too many facts. The limit is {MAX_TERMS}.")
        return conditions.Comparison(left, operator, right)

    def _sum(self, depth: int) -> Sum:
        total = self._operand(depth)
        # A negative number is one token, so `round -1` has no sign between its two.
        while (sign := self._take("+", "-")) or self._peek().startswith("-"):
            total = total.plus(self._operand(depth), -1 if sign == "-" else 1)
        return total

    def _operand(self, depth: int) -> Sum:
        self._check_depth(depth)
        token = self._peek()
        if re.fullmatch(r"-?[0-9]{1,9}", token):
            self._at += 1
            return Sum((), int(token))
        if self._take("-"):
            return Sum().plus(self._operand(depth + 1), -1)
        if self._take("("):
            total = self._sum(depth + 1)
            self._need(")")
            return total
        if not token[:1].isalpha() or token in ("and", "or", "not", "in"):
            raise self._expected("a name or a whole number")
        name = match(token, self._names.valid)
        if name is None or name in self._names.worded:
            raise self._error(self._misnamed(self._typed[self._at][0]))
        self._at += 1
        return Sum(((name, 1),))

    def _misnamed(self, word: str) -> str:
        names = self._names
        if name := match(word, names.worded):
            return f"{quote(name)} is not a number. Compare it with '==' or 'in [...]'."
        if name := match(word, names.refused):
            return f"{quote(name)} {names.refused[name]}"
        if "-" in word and all(match(part, names.valid) for part in word.split("-")):
            return f"unknown name {quote(word)}. A minus between names needs spaces."
        for fact in names.worded:
            if self._tokens[max(self._at - 4, 0) : self._at : 3] == [fact, "or"]:
                earlier = self._typed[self._at - 2][0]
                return f"unknown name {quote(word)}. Did you mean '{fact} in [{earlier}, {word}]'?"
        return f"unknown name {quote(word)}. {suggest(word, names.valid)} See 'rollsim list'."

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self._error(f"the nesting is too deep. The limit is {MAX_NESTING} levels.")

    def _text_from(self, start: int) -> str:
        return self._text[self._typed[start].start() : self._typed[self._at - 1].end()]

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
        found = quote(self._typed[self._at][0]) if self._peek() else "nothing"
        after = f" after {quote(self._typed[self._at - 1][0])}" if self._at else ""
        names = ", ".join(self._names.valid)
        return self._error(f"expected {what}{after}, but found {found}. Valid names: {names}.")

    def _error(self, message: str) -> Exception:
        return self._node.error(f"in {self._node.key} {quote(self._text)}: {message}")


def _all_or_any(word: str, tests: list[Tree]) -> Tree:
    """The tests that one piece of text stands for, such as `1 < round < 5`."""
    return tests[0] if len(tests) == 1 else Joined(word, tuple(tests))
