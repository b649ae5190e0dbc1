"""Why one move is worse than another, in words that can be checked on the table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from rollsim.engine.facts import Fact, Vocabulary
from rollsim.engine.table import Rules

MOST_REASONS = 3
_LEAST_SHARE = 0.2  # of the weightiest reason; a lighter one would only distract from it


@dataclass(frozen=True)
class Kind:
    """A kind of mistake."""

    name: str  # stable: recurring mistakes are grouped by it
    label: str

    def reason(
        self, weight: float, text: str, states: Iterable[str] = (), dice: Iterable[str] = ()
    ) -> "Reason":
        sentence = f"{text[0].upper()}{text[1:]}."
        return Reason(self.name, self.label, sentence, tuple(states), tuple(dice), weight)


@dataclass(frozen=True)
class Reason:
    """A sentence about the worse of two moves. It calls the other 'the better move'."""

    kind: str
    label: str  # the kind in a player's words, such as 'leaving a good set'
    text: str
    states: tuple[str, ...] = ()  # the places on a sheet that it is about, by code
    dice: tuple[str, ...] = ()  # the dice that it is about, as a record names them
    weight: float = field(default=0.0, compare=False)  # a rough guess, which only sets the order


def weightiest(reasons: Iterable[Reason]) -> list[Reason]:
    ranked = sorted(reasons, key=lambda reason: -reason.weight)[:MOST_REASONS]
    return [reason for reason in ranked if reason.weight >= _LEAST_SHARE * ranked[0].weight]


def differing_facts(
    facts: Vocabulary, rules: Rules, own: Mapping[str, int], better: Mapping[str, int]
) -> list[Reason]:
    """For a game with no reasons of its own: the facts in which two moves differ."""
    return weightiest(
        Kind(name, f"misjudging '{name}'").reason(
            1, _contrast(facts[name], rules, value, better[name])
        )
        for name, value in own.items()
        if value != better[name]
    )


def _contrast(fact: Fact, rules: Rules, own: int, better: int) -> str:
    subject = fact.phrase if fact.of_move else f"after this move, {fact.phrase}"
    if not fact.is_flag:
        values = fact.shown(rules, own), fact.shown(rules, better)
        return "{}: {}, against {} with the better move".format(subject, *values)
    holder, other = ("this move", "the better one") if own else ("the better move", "this one")
    if fact.phrase.lower().startswith("the move "):
        return f"{holder}{fact.phrase[len('the move') :]}, unlike {other}"
    return f"'{fact.phrase}' is true with {holder}, and not with {other}"
