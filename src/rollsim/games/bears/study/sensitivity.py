"""Whether each verdict survives other readings of the assumed rules, taken one at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rollsim.analysis.claims import UNRESOLVED
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.study.designer import DESIGNER_CLAIMS, DesignerClaim
from rollsim.games.bears.study.questions import QUESTIONS, Question
from rollsim.games.bears.study.scope import RuleSet
from rollsim.games.bears.study.trials import Trials
from rollsim.games.bears.study.verdicts import Verdict
from rollsim.text.words import listed

Judged = Question | DesignerClaim
LINES: tuple[Judged, ...] = (*QUESTIONS, *DESIGNER_CLAIMS)

HOLDS, FLIPS = "holds", "flips"
_MOST_NAMED = {FLIPS: 3, UNRESOLVED: 2}


@dataclass(frozen=True)
class Variation:
    name: str  # follows "under" or "with"
    options: Mapping[str, Any]  # each is set where it applies
    rounds_each: int = 0  # if set, the rounds for every player

    def applied(self, rule_set: RuleSet) -> RuleSet:
        own = rule_set.options
        if self.rounds_each:
            rest = {name: value for name, value in own.items() if name != "rounds"}
            return replace(rule_set, options=rest, rounds_each=self.rounds_each)
        changes = {name: v for name, v in self.options.items() if name in own or name == "rounds"}
        return replace(rule_set, options=own | changes)

    def changes(self, rule_set: RuleSet, counts: Sequence[int]) -> bool:
        return any(self.applied(rule_set).rules(n) != rule_set.rules(n) for n in counts)


def _die_values(*values: int) -> dict[str, Any]:
    return {"color_values": dict(zip(COLORS, values, strict=True)), "column_values": list(values)}


# The defaults are here too, for experiments with house rules.
VARIATIONS = (
    Variation("the usual die values", _die_values(1, 2, 3, 4, 5)),
    Variation("equal die values", _die_values(3, 3, 3, 3, 3)),
    Variation("doubled die values", _die_values(2, 4, 6, 8, 10)),
    Variation(
        "reversed color values", {"color_values": _die_values(5, 4, 3, 2, 1)["color_values"]}
    ),
    Variation("sets of one die", {"min_set": 1}),
    Variation("sets of at least two", {"min_set": 2}),
    Variation("sets of at least three", {"min_set": 3}),
    Variation("forced taking", {"must_take": True}),
    Variation("free passing", {"must_take": False}),
    Variation("tied animals scoring", {"animal_tie": "all"}),
    Variation("tied animals scoring nothing", {"animal_tie": "none"}),
    Variation("a one-round game", {"rounds": 1}),
    Variation("a round for each player", {}, rounds_each=1),
    Variation("two rounds for each player", {}, rounds_each=2),
)


class Flip(NamedTuple):
    variation: str
    before: Verdict
    after: Verdict


@dataclass(frozen=True)
class Mark:
    """How one line's verdicts fared."""

    by_variation: dict[str, str]  # HOLDS, FLIPS or UNRESOLVED, where the question arises
    flips: list[Flip]
    is_settled: bool  # whether there was a clear verdict to begin with

    @property
    def word(self) -> str:
        words = {*self.by_variation.values(), HOLDS if self.is_settled else UNRESOLVED}
        return next(word for word in (FLIPS, UNRESOLVED, HOLDS) if word in words)

    @property
    def text(self) -> str:
        causes = [name for name, word in self.by_variation.items() if word == self.word]
        if self.word == HOLDS or not (self.is_settled or self.flips):
            return self.word
        if len(causes) <= _MOST_NAMED[self.word]:
            return f"{self.word} under {listed(causes, 'or')}"
        return f"{self.word} under {len(causes)} of the {len(self.by_variation)} changes tried"


def mark_of(line: Judged, base: Trials, varied: Mapping[str, Trials]) -> Mark | None:
    """None if the line has no verdict. `varied` is by the name of a variation."""
    before = {verdict.rule_set: verdict for verdict in line.verdicts(base)}
    if not before:
        return None
    by_variation, flips = {}, []
    for variation, trials in varied.items():
        after = [each for each in line.verdicts(trials) if each.rule_set in before]
        if not after:
            continue
        # Among so many retests some would flip by chance, so a flip needs wider intervals.
        family = len(varied) * len(before)
        strict = {name: [each.widened(family) for each in own] for name, own in trials.items()}
        changed = [
            Flip(variation, old, new)
            for new in line.verdicts(strict)
            if (old := before.get(new.rule_set))
            and old.word != new.word
            and UNRESOLVED not in (old.word, new.word)
        ]
        is_same = all(each.word == before[each.rule_set].word != UNRESOLVED for each in after)
        by_variation[variation] = FLIPS if changed else HOLDS if is_same else UNRESOLVED
        flips += changed
    return Mark(by_variation, flips, all(v.word != UNRESOLVED for v in before.values()))
