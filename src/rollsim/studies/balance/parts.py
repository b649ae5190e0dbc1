"""The parts of the study: who meets whom in each, and for what multiple of `games`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations

from rollsim.core.table import Player, Rules
from rollsim.studies.balance import bots
from rollsim.studies.balance.bots import Bot

Pairing = tuple[Bot | Player, Bot]  # one of the first, and the second in every other seat
Pairings = Callable[[Rules, int, Sequence[Player]], Iterable[Pairing]]  # rules, players, guests


@dataclass(frozen=True)
class Part:
    """Sizes are for each table: under the rules as given, and with an assumed rule varied."""

    key: str
    title: str
    pairings: Pairings
    size: Fraction
    size_if_varied: Fraction = Fraction(0)


def _always(*pairings: Pairing) -> Pairings:
    return lambda _rules, _players, _guests: pairings


def _guests(_rules: Rules, _players: int, guests: Sequence[Player]) -> Iterable[Pairing]:
    return [(guest, bots.GREEDY) for guest in guests]


def _strategies(rules: Rules, players: int, _guests: Sequence[Player]) -> Iterable[Pairing]:
    # Between two players, one table tells both sides' shares.
    strategies = [*bots.leanings(rules), bots.ALL_ROUND]
    return combinations(strategies, 2) if players == 2 else permutations(strategies, 2)


def _other_tactics(rules: Rules, _players: int, _guests: Sequence[Player]) -> Iterable[Pairing]:
    return [(lacking, bots.HEURISTIC) for lacking in bots.other_tactics(rules)]


EQUALS = Part("equals", "Games among equals", _always(), Fraction(4), Fraction(2))
LOWER_RUNGS = Part("lower_rungs", "Skill: lower rungs", _always(*bots.LOWER_RUNGS), Fraction(1, 2))
SKILL = Part(
    "skill", "Skill: expert among greedy", _always(bots.SKILL_RUNG), Fraction(1, 8), Fraction(1, 20)
)
TOP_RUNG = Part("top_rung", "Skill: expert among heuristic", _always(bots.TOP_RUNG), Fraction(1, 8))
GUESTS = Part("guests", "Skill: the experiment's own policies", _guests, Fraction(1, 8))
STRATEGIES = Part("strategies", "Strategies", _strategies, Fraction(1, 4), Fraction(1, 4))
CLAIMS = Part(
    "claims",
    "Tactics that the designer names",
    _always(*((lacking, bots.HEURISTIC) for lacking in bots.CLAIMED_TACTICS)),
    Fraction(2),
    Fraction(1),
)
OTHER_TACTICS = Part("other_tactics", "Other tactics", _other_tactics, Fraction(1, 2))

LADDER = (LOWER_RUNGS, SKILL, TOP_RUNG, GUESTS)
PARTS = (EQUALS, *LADDER, STRATEGIES, CLAIMS, OTHER_TACTICS)
