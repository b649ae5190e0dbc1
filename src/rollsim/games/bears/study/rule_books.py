"""Other readings of the assumed rules, one at a time and all at once."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rollsim.analyses.studies.schedule import Part
from rollsim.games.bears.rules.options import COLORS, MAX_ROUNDS, NEXT_STARTS
from rollsim.games.bears.study import parts, questions
from rollsim.games.bears.study.scope import RuleSet
from rollsim.games.bears.study.trials import Trials, TrialSchedule, stretched
from rollsim.games.bears.study.verdicts import YES

BOOKS = Part("Rule books", 0.0024, fewest=4, most=200)


@dataclass(frozen=True)
class Variation:
    name: str  # follows "under" or "with"
    options: Mapping[str, Any]  # each is set where it applies
    rounds_each: int = 0  # if set, the rounds for every player

    def applied(self, rule_set: RuleSet) -> RuleSet:
        own = rule_set.options
        changes = {k: v for k, v in self.options.items() if k in own or not k.endswith("_values")}
        # These would override what is changed.
        dropped = ["min_match", "min_run"] if "min_set" in changes else []
        if self.rounds_each:
            dropped.append("rounds")
        options = {name: value for name, value in own.items() if name not in dropped} | changes
        return RuleSet(rule_set.name, options, self.rounds_each or rule_set.rounds_each)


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


def _or_set(option: str, *values: Any) -> list[dict[str, Any]]:
    return [{}, *({option: value} for value in values)]


# A rule book takes one reading from each list, and the first is the one that we assume.
READINGS: tuple[Sequence[Mapping[str, Any]], ...] = (
    [{}, *(each.options for each in VARIATIONS[1:4])],
    _or_set("min_set", 1, 3),
    _or_set("min_match", 2, 3),
    _or_set("min_run", 2, 3),
    _or_set("must_take", False),
    _or_set("largest_set", True),
    _or_set("animal_tie", "none", "rank"),
    _or_set("round_ends", "first_miss"),
    _or_set("pool_floor", 4, 6),
    _or_set("next_start", *NEXT_STARTS[1:]),
    [*_or_set("rounds", 1, 3, 5), {"target_score": 100, "rounds": MAX_ROUNDS}],
)


def draw_books(count: int, seed: int, settled: Collection[str]) -> list[Variation]:
    """Each list is dealt like a pack of cards, so that its readings come about equally often."""
    if "min_set" in settled:
        settled = {*settled, "min_match", "min_run"}
    if {"min_match", "min_run"} & {*settled}:
        settled = {*settled, "min_set"}
    books: list[dict[str, Any]] = [{} for _ in range(count)]
    for number, readings in enumerate(READINGS):
        if not any(option in settled for each in readings for option in each):
            dealer = random.Random(seed + number)
            dealt = (each for _ in books for each in dealer.sample(readings, len(readings)))
            books = [{**book, **each} for book, each in zip(books, dealt, strict=False)]
    return [Variation(f"rule book {number}", book) for number, book in enumerate(books, 1)]


def retest(
    schedule: TrialSchedule, base: Trials, changes: Sequence[Variation]
) -> dict[str, Trials]:
    """By the name of each change. A rule set that it leaves alone keeps its trials."""
    scope, found = schedule.scope, {}
    for change in changes:
        fewer, is_book = replace(schedule, variation=change.name), change not in VARIATIONS
        changed = [
            new
            for old, new in zip(scope.rule_sets, map(change.applied, scope.rule_sets), strict=True)
            if any(new.rules(n) != old.rules(n) for n in scope.counts)
        ]
        duels = [*parts.MEASURES, parts.CLAIMS, parts.COLUMNS, parts.LEANINGS]
        trials = fewer.run(changed, duels if is_book else [*duels, parts.SKILL])
        # A strategy that does not beat the all-round field cannot be found dominant.
        for verdict in questions.DOMINANCE.verdicts(stretched(trials, 0)) if trials else ():
            if verdict.word == YES:
                fewer.add(parts.OTHER_FIELDS, trials[verdict.rule_set])
        if changed or is_book:
            found[change.name] = base | trials
    return found
