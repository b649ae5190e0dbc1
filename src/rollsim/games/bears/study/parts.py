"""The parts of the study: who meets whom in each, and for what multiple of `games`."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations

from rollsim.engine.table import Player, Rules
from rollsim.games.bears.study import bots
from rollsim.games.bears.study.bots import Bot

Pairing = tuple[Bot | Player, Bot]  # one of the first, and the second in every other seat
Pairings = Callable[[Rules, int, Sequence[Player]], Iterable[Pairing]]  # rules, players, guests


@dataclass(frozen=True)
class Part:
    """Multiples are for each table: under the rules as given, and with an assumed rule varied."""

    key: str
    title: str
    pairings: Pairings = field(compare=False)
    multiple: float
    multiple_if_varied: float = 0

    def games(self, games: int, is_varied: bool = False) -> int:
        multiple = self.multiple_if_varied if is_varied else self.multiple
        return math.ceil(round(games * multiple, 6))


def _always(*pairings: Pairing) -> Pairings:
    return lambda _rules, _players, _guests: pairings


def _guests(_rules: Rules, _players: int, guests: Sequence[Player]) -> Iterable[Pairing]:
    return [(guest, bots.GREEDY) for guest in guests]


def _leanings(rules: Rules, _players: int, _guests: Sequence[Player]) -> Iterable[Pairing]:
    return [(leaning, bots.ALL_ROUND) for leaning in bots.leanings(rules)]


def _other_fields(rules: Rules, players: int, _guests: Sequence[Player]) -> Iterable[Pairing]:
    leanings = bots.leanings(rules)
    if players == 2:  # one table tells both players' shares
        return combinations(leanings, 2)
    return [*permutations(leanings, 2), *((bots.ALL_ROUND, leaning) for leaning in leanings)]


def _other_tactics(rules: Rules, _players: int, _guests: Sequence[Player]) -> Iterable[Pairing]:
    return [(lacking, bots.HEURISTIC) for lacking in bots.other_tactics(rules)]


_CLAIMED = ((lacking, bots.HEURISTIC) for lacking in bots.CLAIMED_TACTICS)

EQUALS = Part("equals", "Games among equals", _always(), 3, 1)
LOWER_RUNGS = Part("lower_rungs", "Skill: lower rungs", _always(*bots.LOWER_RUNGS), 0.5)
SKILL = Part("skill", "Skill: expert among greedy", _always(bots.SKILL_RUNG), 0.2, 0.04)
TOP_RUNG = Part("top_rung", "Skill: expert among heuristic", _always(bots.TOP_RUNG), 0.125)
GUESTS = Part("guests", "Skill: the experiment's own policies", _guests, 0.125)
LEANINGS = Part("strategies", "Strategies among all-round players", _leanings, 0.5, 0.15)
OTHER_FIELDS = Part("other_fields", "Strategies among one another", _other_fields, 0.2, 0.15)
CLAIMS = Part("claims", "Tactics that the designer names", _always(*_CLAIMED), 1, 0.25)
OTHER_TACTICS = Part("other_tactics", "Other tactics", _other_tactics, 0.5)

LADDER = (LOWER_RUNGS, SKILL, TOP_RUNG, GUESTS)
STRATEGIES = (LEANINGS, OTHER_FIELDS)
DUELS = (*LADDER, *STRATEGIES, CLAIMS, OTHER_TACTICS)
PARTS = (EQUALS, *DUELS)
