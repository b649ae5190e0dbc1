"""The parts of the study: who meets whom in each, and for what multiple of `games`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise, permutations, product
from statistics import mean
from typing import Any

from rollsim.analyses.studies.schedule import Part
from rollsim.engine.table import Player, Rules
from rollsim.experiment.players import built_in_player
from rollsim.games.bears.rules.options import HOLLANDICA, NAME
from rollsim.plugins.registry import find_game

# Budgets are fixed here, so that the time that a study takes does not follow the defaults.
LADDER_BUDGET, SKILL_BUDGET = 1200, 200
SEARCH_BUDGETS = 500, 1000, 2000, 4000
MISTAKE_RATES = 0.1, 0.3
_MOST_PER_DIE, _MOST_PER_ANIMAL = 30, 50  # weights that still fit the length of a habit


@dataclass(frozen=True)
class Contender:
    """A built-in policy with some parameters changed."""

    name: str
    policy: str
    params: Mapping[str, Any] = field(default_factory=dict, compare=False)
    about: str = ""

    def player(self, rules: Rules) -> Player:
        return built_in_player(find_game(NAME), rules, self.policy, **self.params)

    def suits(self, rules: Rules) -> bool:
        return rules["variant"] == HOLLANDICA or {"color_bonus", "columns"}.isdisjoint(self.params)


RANDOM, GREEDY, HEURISTIC = (Contender(name, name) for name in ("random", "greedy", "heuristic"))
EXPERT = Contender("expert", "expert", {"budget": LADDER_BUDGET})
QUICK_EXPERT = Contender("expert", "expert", {"budget": SKILL_BUDGET})
BEST_SIMPLE = Contender("the best simple player", "")  # stands for the best of `simple_players`
_SEARCHES = [
    Contender(f"search at {each:,}", "search", {"budget": each}) for each in SEARCH_BUDGETS
]
_ERRING = [
    Contender(
        f"expert with {rate:.0%} mistakes", "expert", {"budget": SKILL_BUDGET, "mistakes": rate}
    )
    for rate in MISTAKE_RATES
]
ALL_ROUND = Contender("all-round", "heuristic", about="heuristic as it is")
ONE_IDEA = (
    Contender("animals", "heuristic", {"animals": 3}, "counts the Best Animal Set threefold"),
    Contender(
        "high colors", "heuristic", {"high_colors": 2}, "triples the gap from low to high dice"
    ),
    Contender("color bonus", "heuristic", {"color_bonus": 3}, "counts the color bonus threefold"),
    Contender("denial", "heuristic", {"denial": 3}, "counts what it leaves to opponents threefold"),
)
# Each is named for the tactic that it lacks.
NO_REROLL = Contender("choosing re-rolls", "heuristic", {"reroll": 0})
NO_ANIMAL_DENIAL = Contender("denying animals", "heuristic", {"animal_denial": 0})
NO_ANIMALS = Contender("fighting for the Best Animal Set", "heuristic", {"animals": 0})
NO_SAVING = Contender("saving high columns", "heuristic", {"columns": 0})
_NO_DENIAL = Contender("denying any dice", "heuristic", {"denial": 0})
_NO_BONUS = Contender("collecting for the color bonus", "heuristic", {"color_bonus": 0})


def simple_players(rules: Rules) -> list[Contender]:
    """`greedy`, and playbooks like it that also like large sets, or like animals more."""
    die = mean(rules.get("column_values") or rules["color_values"].values())
    sizes = {min(round(die * each), _MOST_PER_DIE) for each in (0, 0.4, 1, 2, 4)}
    herds = {min(round(rules["animal_points"] * each), _MOST_PER_ANIMAL) for each in (1, 1.5)}
    bots = [Contender("greedy", "greedy", about="greedy itself")]
    for size, herd in product(sorted(sizes), sorted(herds)):
        worth = " + ".join(["points", *["size"] * size, *["herd_gain"] * herd])
        take = {"most": worth, "when": "not rerolling"}
        about = f"points, plus {size} for each die and {herd} for each animal gained"
        habits = [{"prefer": "keeps_best"}, take, {"most": "size"}]
        bots.append(Contender("simple", "playbook", {"habits": habits}, about))
    return bots


@dataclass(frozen=True, kw_only=True)
class BalancePart(Part):
    """Multiples are for each table: under the rules as given, and under other rules."""

    key: str
    if_varied: float = 0
    matchups: tuple[
        tuple[Contender, Contender], ...
    ] = ()  # one of the first, and the second in other seats

    def under(self, variation: str) -> Part:
        return Part(f"{self.title}, with {variation}", self.if_varied) if variation else self


def _part(key: str, title: str, given: float, varied: float, *pairs: Any) -> BalancePart:
    return BalancePart(title, given, key=key, if_varied=varied, matchups=pairs)


def _without(*bots: Contender) -> list[tuple[Contender, Contender]]:
    return [(bot, HEURISTIC) for bot in bots]


EQUALS = _part("equals", "Games among equals", 3, 0.3)
TUNING = _part("tuning", "Tuning the simple player", 0.5, 0.03)
SIMPLE = _part("simple", "Expert among simple players", 1, 0.05, (QUICK_EXPERT, BEST_SIMPLE))
SEARCH = _part("search", "Doubling search's budget", 0.12, 0.003, *pairwise(_SEARCHES[::-1]))
MISTAKES = _part("mistakes", "Expert's mistakes", 0.3, 0.01, *product(_ERRING, [QUICK_EXPERT]))
LOWER_RUNGS = _part("lower_rungs", "Lower rungs", 0.5, 0, (GREEDY, RANDOM), (HEURISTIC, GREEDY))
SKILL = _part("skill", "Expert among greedy", 0.1, 0.01, (EXPERT, GREEDY))
TOP_RUNG = _part("top_rung", "Expert among heuristic", 0.1, 0, (EXPERT, HEURISTIC))
GUESTS = _part("guests", "The experiment's own policies", 0.125, 0)
LEANINGS = _part("strategies", "Strategies", 0.5, 0.06, *product(ONE_IDEA, [ALL_ROUND]))
_FIELDS = *permutations(ONE_IDEA, 2), *product([ALL_ROUND], ONE_IDEA)
OTHER_FIELDS = _part("other_fields", "Strategies among one another", 0.2, 0.06, *_FIELDS)
_NAMED = _without(NO_REROLL, NO_ANIMAL_DENIAL, NO_ANIMALS)
CLAIMS = _part("claims", "Tactics that the designer names", 1, 0.12, *_NAMED)
COLUMNS = _part("columns", "Saving high columns", 4, 0.5, *_without(NO_SAVING))
OTHER_TACTICS = _part("other_tactics", "Other tactics", 0.5, 0, *_without(_NO_DENIAL, _NO_BONUS))
CURE_FIT = BalancePart("Single rounds, to find a cure", 20, "", 40_000, 300_000, key="cure_fit")
CURE_CHECK = BalancePart("Checking the cure", 8, fewest=4000, key="cure_check")

MEASURES = (SIMPLE, SEARCH, MISTAKES)  # of skill
LADDER = (LOWER_RUNGS, SKILL, TOP_RUNG, GUESTS)
STRATEGIES = (LEANINGS, OTHER_FIELDS)
TACTICS = (CLAIMS, OTHER_TACTICS, COLUMNS)
DUELS = (*MEASURES, *LADDER, *STRATEGIES, *TACTICS)
PARTS = (EQUALS, TUNING, *DUELS, CURE_FIT, CURE_CHECK)
