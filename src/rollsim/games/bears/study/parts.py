"""The parts of the study: who meets whom in each, and for what multiple of `games`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations, product
from typing import Any

from rollsim.analysis.studies import Part
from rollsim.engine.table import Player, Rules
from rollsim.experiment.players import built_in_player
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.rules.options import HOLLANDICA

LADDER_BUDGET = 1200  # fixed here, so that the time a study takes does not follow expert's default


@dataclass(frozen=True)
class Bot:
    """A built-in policy with some parameters changed."""

    name: str
    policy: str
    params: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""

    def player(self, rules: Rules) -> Player:
        return built_in_player(BEARS, rules, self.policy, **self.params)


RANDOM = Bot("random", "random", about="makes any legal move")
GREEDY = Bot("greedy", "greedy", about="takes the most points on offer and never looks ahead")
HEURISTIC = Bot("heuristic", "heuristic", about="also weighs animals, re-rolls and opponents")
EXPERT = Bot("expert", "expert", {"budget": LADDER_BUDGET}, "plays ahead to test its best moves")

ALL_ROUND = Bot("all-round", "heuristic", about="heuristic as it is")
_LEANINGS = (
    Bot("animals", "heuristic", {"animals": 3}, "counts the Best Animal Set threefold"),
    Bot("high colors", "heuristic", {"high_colors": 2}, "triples the gap from low to high dice"),
    Bot("color bonus", "heuristic", {"color_bonus": 3}, "counts the color bonus threefold"),
    Bot("denial", "heuristic", {"denial": 3}, "counts what it leaves to opponents threefold"),
)

# Each is named for the tactic that it lacks.
NO_REROLL = Bot("choosing re-rolls", "heuristic", {"reroll": 0})
NO_ANIMAL_DENIAL = Bot("denying animals", "heuristic", {"animal_denial": 0})
NO_ANIMALS = Bot("fighting for the Best Animal Set", "heuristic", {"animals": 0})
_OTHER_TACTICS = (
    Bot("denying any dice", "heuristic", {"denial": 0}),
    Bot("collecting for the color bonus", "heuristic", {"color_bonus": 0}),
    Bot("saving high columns", "heuristic", {"columns": 0}),
)
_HOLLANDICA_ONLY = {"color_bonus", "columns"}


@dataclass(frozen=True, kw_only=True)
class BalancePart(Part):
    """Multiples are for each table: under the rules as given, and with an assumed rule varied."""

    key: str
    if_varied: float = 0

    def under(self, variation: str) -> Part:
        return Part(f"{self.title}, with {variation}", self.if_varied) if variation else self


EQUALS = BalancePart("Games among equals", 3, if_varied=1, key="equals")
LOWER_RUNGS = BalancePart("Skill: lower rungs", 0.5, key="lower_rungs")
SKILL = BalancePart("Skill: expert among greedy", 0.2, if_varied=0.04, key="skill")
TOP_RUNG = BalancePart("Skill: expert among heuristic", 0.125, key="top_rung")
GUESTS = BalancePart("Skill: the experiment's own policies", 0.125, key="guests")
LEANINGS = BalancePart("Strategies among all-round players", 0.5, if_varied=0.15, key="strategies")
OTHER_FIELDS = BalancePart("Strategies among one another", 0.2, if_varied=0.15, key="other_fields")
CLAIMS = BalancePart("Tactics that the designer names", 1, if_varied=0.25, key="claims")
OTHER_TACTICS = BalancePart("Other tactics", 0.5, key="other_tactics")

LADDER = (LOWER_RUNGS, SKILL, TOP_RUNG, GUESTS)
STRATEGIES = (LEANINGS, OTHER_FIELDS)
DUELS = (*LADDER, *STRATEGIES, CLAIMS, OTHER_TACTICS)
PARTS = (EQUALS, *DUELS)

Matchup = tuple[Bot | Player, Bot]  # one of the first, and the second in every other seat


def matchups(part: Part, rules: Rules, players: int, guests: Sequence[Player]) -> Iterable[Matchup]:
    ideas = leanings(rules)
    fields = [*permutations(ideas, 2), *product([ALL_ROUND], ideas)]
    by_part: dict[Part, Iterable[Matchup]] = {
        LOWER_RUNGS: [(GREEDY, RANDOM), (HEURISTIC, GREEDY)],
        SKILL: [(EXPERT, GREEDY)],
        TOP_RUNG: [(EXPERT, HEURISTIC)],
        GUESTS: product(guests, [GREEDY]),
        LEANINGS: product(ideas, [ALL_ROUND]),
        # With two players, one table tells both shares.
        OTHER_FIELDS: combinations(ideas, 2) if players == 2 else fields,
        CLAIMS: product([NO_REROLL, NO_ANIMAL_DENIAL, NO_ANIMALS], [HEURISTIC]),
        OTHER_TACTICS: product(leanings(rules, _OTHER_TACTICS), [HEURISTIC]),
    }
    return by_part[part]


def leanings(rules: Rules, bots: tuple[Bot, ...] = _LEANINGS) -> list[Bot]:
    """The strategies that lean on one idea, or other such bots, that mean something here."""
    is_hollandica = rules["variant"] == HOLLANDICA
    return [bot for bot in bots if is_hollandica or _HOLLANDICA_ONLY.isdisjoint(bot.params)]
