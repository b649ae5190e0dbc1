"""What a game may tell the balance study. All of it is data, and all of it is optional."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Settings = Mapping[str, Any]  # options or parameters, as a user would type them
SKILL, LUCK = "skill", "luck"


@dataclass(frozen=True)
class Style:
    """A built-in policy with some parameters. It is left out under rules that make them idle."""

    name: str
    policy: str
    params: Settings = field(default_factory=dict)


@dataclass(frozen=True)
class DesignerClaim:
    key: str  # its name in findings.json
    statement: str
    measure: str  # SKILL, LUCK or the name of a tactic
    under: Settings = field(default_factory=dict)  # picks the rule sets of which it speaks
    than: Settings = field(default_factory=dict)  # picks the one that they are said to surpass


@dataclass(frozen=True)
class Assumption:
    """A guess at the rules. Each other reading has its words, and the options that it sets."""

    question: str
    readings: Mapping[str, Settings]


@dataclass(frozen=True)
class PlaceBonus:
    """What a cure may change: an option that lists each place's extra points in a round."""

    option: str
    most: int
    # Where whole points are too coarse, each of these is tried: (option, step, words for a value).
    nudges: Sequence[tuple[str, int, str]] = ()


@dataclass(frozen=True)
class Guide:
    """One of a game's `tools`."""

    variant: str = ""  # a required option, whose value names a rule set
    strong: Style | None = None  # in place of the strongest player, if that one is too slow
    long_game: tuple[str, Settings] | None = None  # its words and its options
    strategies: Sequence[Style] = ()  # each pushes one idea
    tactics: Sequence[Style] = ()  # each is named for the tactic that it lacks
    claims: Sequence[DesignerClaim] = ()
    assumptions: Sequence[Assumption] = ()  # in place of the options' own alternatives
    # The rest needs an observer with `counting_rounds` and `round_counts`.
    cure: PlaceBonus | None = None
    # For findings.json: ratios of two of those counts, by a name such as "per_round.turns".
    ratios: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # More lines of its `table`: a question, and the measurement to average over player counts.
    lines: Mapping[str, tuple[str, str]] = field(default_factory=dict)
