"""A line of advice, in a form that is easy to change and to put in words."""

from typing import NamedTuple

from rollsim.inputs.conditions import Sum

# ONLY makes a kind of move whenever its condition holds, and never otherwise. AVOID holds unless
# its condition does. The others are the habits of those names, and need their condition, if any.
ONLY, AVOID, PREFER, LEAST, MOST = "only", "avoid", "prefer", "least", "most"
TRUE, FALSE = "", "not"  # the relations of a fact that stands alone


class Check(NamedTuple):
    """A sum of facts, with their weights, and what it is compared with."""

    terms: tuple[tuple[str, int], ...]
    relation: str = TRUE
    value: int | str = 0

    @property
    def fact(self) -> str:
        return self.terms[0][0]

    @property
    def size(self) -> int:
        return sum(abs(weight) for _, weight in self.terms)

    @property
    def text(self) -> str:
        signed = (
            f"{'+' if w > 0 else '-'} {name}" for name, w in self.terms for _ in range(abs(w))
        )
        total = " ".join(signed).removeprefix("+ ")
        if self.relation in (TRUE, FALSE):
            return f"{self.relation} {total}".strip()
        return f"{total} {self.relation} {self.value}"

    def plus(self, other: "Check", sign: int) -> "Check":
        """With the other's facts added or subtracted, unless that would cancel its first."""
        terms = Sum(self.terms).plus(Sum(other.terms), sign).terms
        return self._replace(terms=tuple(t for t in terms if t[1])) if terms[0][1] > 0 else self


def check(fact: str, relation: str = TRUE, value: int | str = 0) -> Check:
    return Check(((fact, 1),), relation, value)


class Tip(NamedTuple):
    verb: str
    head: Check  # the kind of move, or the sum that moves are ranked by
    cases: tuple[tuple[Check, ...], ...] = ()  # Its condition is that all the checks of one hold.

    @property
    def ranks(self) -> bool:
        return self.verb in (LEAST, MOST)

    @property
    def checks(self) -> list[Check]:
        return [each for case in self.cases for each in case]

    @property
    def size(self) -> int:
        """How much there is to remember. A line of its own counts as two more facts."""
        return 2 + self.head.size + sum(each.size for each in self.checks)

    @property
    def has_sum(self) -> bool:
        return any(each.size > 1 for each in (self.head, *self.checks))

    @property
    def condition(self) -> str:
        return " or ".join(" and ".join(each.text for each in case) for case in self.cases)

    @property
    def trigger(self) -> Check | None:
        """The F of a line 'avoid this unless not F', which is plainer as 'avoid this if F'."""
        is_twice_denied = self.verb == AVOID and [c.relation for c in self.checks] == [FALSE]
        return check(self.checks[0].fact) if is_twice_denied else None

    @property
    def habit(self) -> dict[str, str]:
        head, condition = self.head.text, self.condition
        if not condition:
            return {AVOID if self.verb == ONLY else self.verb: head}
        if self.ranks:
            return {self.verb: head, "when": condition}
        if self.verb == ONLY:
            return {PREFER: f"{head} and ({condition}) or not {head} and not ({condition})"}
        if trigger := self.trigger:
            return {AVOID: f"{head} and {trigger.text}"}
        return {self.verb: f"{head} and {'not ' if self.verb == AVOID else ''}({condition})"}


Tips = tuple[Tip, ...]


def is_plain(tips: Tips) -> bool:
    """A person can follow it without adding anything up."""
    return not any(tip.has_sum for tip in tips)


def habits_of(tips: Tips) -> list[dict[str, str]]:
    return [tip.habit for tip in tips]
