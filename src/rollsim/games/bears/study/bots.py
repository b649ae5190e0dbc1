"""Who plays in the study: the rungs of the ladder, the strategies and the tactics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rollsim.engine.table import Rules
from rollsim.games.bears.rules.options import HOLLANDICA

LADDER_BUDGET = 1200  # fixed here, so that the time a study takes does not follow expert's default


@dataclass(frozen=True)
class Bot:
    """A built-in policy with some parameters changed."""

    name: str
    policy: str
    params: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""


RANDOM = Bot("random", "random", about="makes any legal move")
GREEDY = Bot("greedy", "greedy", about="takes the most points on offer and never looks ahead")
HEURISTIC = Bot("heuristic", "heuristic", about="also weighs animals, re-rolls and opponents")
EXPERT = Bot("expert", "expert", {"budget": LADDER_BUDGET}, "plays ahead to test its best moves")

# One of the first among a field of the second.
LOWER_RUNGS = ((GREEDY, RANDOM), (HEURISTIC, GREEDY))
SKILL_RUNG = (EXPERT, GREEDY)
TOP_RUNG = (EXPERT, HEURISTIC)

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
CLAIMED_TACTICS = (NO_REROLL, NO_ANIMAL_DENIAL, NO_ANIMALS)
_OTHER_TACTICS = (
    Bot("denying any dice", "heuristic", {"denial": 0}),
    Bot("collecting for the color bonus", "heuristic", {"color_bonus": 0}),
    Bot("saving high columns", "heuristic", {"columns": 0}),
)

_HOLLANDICA_ONLY = {"color_bonus", "columns"}


def _applying(bots: tuple[Bot, ...], rules: Rules) -> list[Bot]:
    is_hollandica = rules["variant"] == HOLLANDICA
    return [bot for bot in bots if is_hollandica or _HOLLANDICA_ONLY.isdisjoint(bot.params)]


def leanings(rules: Rules) -> list[Bot]:
    """The strategies that lean on one idea."""
    return _applying(_LEANINGS, rules)


def other_tactics(rules: Rules) -> list[Bot]:
    return _applying(_OTHER_TACTICS, rules)
