"""Conditions such as `round >= 5 and stuck`, and sums such as `fits - kills`, as data."""

from collections.abc import Iterator
from dataclasses import dataclass, field

LESS, EQUAL, GREATER = 1, 2, 4
OPERATORS = {
    "<": LESS,
    "<=": LESS | EQUAL,
    "==": EQUAL,
    "!=": LESS | GREATER,
    ">=": GREATER | EQUAL,
    ">": GREATER,
}


@dataclass(frozen=True)
class Sum:
    terms: tuple[tuple[str, int], ...] = ()  # each fact once, with its weight
    constant: int = 0

    def plus(self, other: "Sum", sign: int = 1) -> "Sum":
        weights = dict(self.terms)
        for name, weight in other.terms:
            weights[name] = weights.get(name, 0) + sign * weight
        return Sum(tuple(weights.items()), self.constant + sign * other.constant)


@dataclass(frozen=True)
class Comparison:
    left: Sum
    operator: str  # empty for a value that stands alone, which holds unless it is 0
    right: Sum = Sum()


@dataclass(frozen=True)
class Among:
    """A fact such as `state` is one of these. What the words mean depends on the rules."""

    fact: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Not:
    part: "Tree"


@dataclass(frozen=True)
class Joined:
    word: str  # "and" or "or"
    parts: tuple["Tree", ...]
    texts: tuple[str, ...] = ()  # of the parts, where each was typed on its own


Tree = Comparison | Among | Not | Joined


@dataclass(frozen=True)
class Condition:
    text: str
    tree: Tree | None = None  # None for always, never and auto
    place: str = field(default="", compare=False)  # where it was typed

    def as_setting(self) -> str:
        return self.text

    @property
    def facts(self) -> Iterator[str]:
        for test in tests_in(self.tree):
            yield from (
                [test.fact] if isinstance(test, Among) else dict(test.left.plus(test.right).terms)
            )

    @property
    def parts(self) -> list["Condition"]:
        """What `and` joins at its top; else itself."""
        if isinstance(self.tree, Joined) and self.tree.word == "and" and self.tree.texts:
            pairs = zip(self.tree.texts, self.tree.parts, strict=True)
            return [Condition(text, part, self.place) for text, part in pairs]
        return [self]


ALWAYS, NEVER, AUTOMATIC = Condition("always"), Condition("never"), Condition("auto")


def tests_in(tree: Tree | None) -> Iterator[Comparison | Among]:
    if isinstance(tree, Not):
        yield from tests_in(tree.part)
    elif isinstance(tree, Joined):
        for part in tree.parts:
            yield from tests_in(part)
    elif tree:
        yield tree
