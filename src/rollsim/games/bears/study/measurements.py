"""All that the study measures, and whether its verdicts survive other readings of the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rollsim.analysis.claims import UNRESOLVED
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.study import parts, questions
from rollsim.games.bears.study.questions import DESIGNER_CLAIMS, QUESTIONS, DesignerClaim, Question
from rollsim.games.bears.study.scope import RuleSet
from rollsim.games.bears.study.trials import Trial, Trials, TrialSchedule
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
        if "min_set" in changes:  # or these would override it
            own = {name: v for name, v in own.items() if name not in ("min_match", "min_run")}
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
    Variation("reversed color values", {"color_values": {c: 5 - n for n, c in enumerate(COLORS)}}),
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


class Mark:
    """How one line's verdicts fared in the trials of each variation, which is given by name."""

    def __init__(self, line: Judged, base: Trials, varied: Mapping[str, Trials]) -> None:
        before = {verdict.rule_set: verdict for verdict in line.verdicts(base)}
        clear = {name: each for name, each in before.items() if each.word != UNRESOLVED}
        self.is_settled = clear == before
        self.by_variation: dict[str, str] = {}  # where the question arises
        self.flips: list[Flip] = []
        # Among so many retests some would flip by chance, so a flip needs wider intervals.
        family = len(varied) * len(before)
        for variation, trials in varied.items():
            if after := [each for each in line.verdicts(trials) if each.rule_set in before]:
                strict = {name: [t.widened(family) for t in own] for name, own in trials.items()}
                flips = [
                    Flip(variation, old, new)
                    for new in line.verdicts(strict)
                    if (old := clear.get(new.rule_set)) and new.word not in (old.word, UNRESOLVED)
                ]
                holds = all(each.word == before[each.rule_set].word != UNRESOLVED for each in after)
                self.by_variation[variation] = FLIPS if flips else HOLDS if holds else UNRESOLVED
                self.flips += flips
        words = {*self.by_variation.values(), HOLDS if self.is_settled else UNRESOLVED}
        self.word = next(word for word in (FLIPS, UNRESOLVED, HOLDS) if word in words)

    @property
    def text(self) -> str:
        causes = [name for name, word in self.by_variation.items() if word == self.word]
        if self.word == HOLDS or not (self.is_settled or self.flips):
            return self.word
        if len(causes) <= _MOST_NAMED[self.word]:
            return f"{self.word} under {listed(causes, 'or')}"
        return f"{self.word} under {len(causes)} of the {len(self.by_variation)} changes tried"


class Measurements:
    """Plays the trials under the rules as given, and under each variation that changes them."""

    def __init__(self, schedule: TrialSchedule) -> None:
        self.scope = scope = schedule.scope
        self.counts, self.games = scope.counts, schedule.games
        self.trials = schedule.run(scope.rule_sets, parts.DUELS)
        self.names = list(self.trials)
        self.by_count = [item for players in self.counts for item in self.at(players).items()]
        self.variations, varied = [], {}
        for variation in VARIATIONS:
            affected = [each for each in scope.rule_sets if variation.changes(each, scope.counts)]
            if changed := list(map(variation.applied, affected)):
                fewer = replace(schedule, variation=variation.name)
                trials = fewer.run(changed, [parts.SKILL, parts.CLAIMS, parts.LEANINGS])
                # A strategy that does not surely beat the all-round field cannot be found dominant.
                contested = {n: t for n, t in trials.items() if questions.beats_every_field_met(t)}
                fewer.add(parts.OTHER_FIELDS, contested)
                self.variations.append(variation)
                varied[variation.name] = self.trials | trials
        # By the key of each line that has a verdict.
        self.marks = {x.key: Mark(x, self.trials, varied) for x in LINES if x.verdicts(self.trials)}

    def at(self, players: int) -> dict[str, Trial]:
        return {name: own[self.counts.index(players)] for name, own in self.trials.items()}
