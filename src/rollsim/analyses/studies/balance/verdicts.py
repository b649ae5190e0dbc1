"""Every verdict is a word with a margin: an estimate that is above zero if the word is true."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from rollsim.analyses.studies.balance.trials import CARELESS, CHAMPION, RANDOM, Trial
from rollsim.stats.fairness import unfairness
from rollsim.stats.intervals import Estimate, average, difference

TOLERANCE = 0.02  # how far a fair share of the wins may lie from an equal one
DOMINANT_LOSS = 0.05  # A dominant strategy loses less than this part of what random play loses.

BETTER, MORE_SKILL = "better_balanced", "skill_mistakes"  # These compare rule sets.
SEATS, PLACES = "seat_fairness", "position_fairness"
SKILL_PAYS, DOMINANT = "skill_pays", "dominant_strategy"
FAIR, UNFAIR, YES, NO, NEITHER, UNRESOLVED = "fair", "unfair", "yes", "no", "", "unresolved"
FAULTS = {PLACES: UNFAIR, SEATS: UNFAIR, DOMINANT: YES, SKILL_PAYS: NO}
WINS_BY = {PLACES: "places", SEATS: "seats"}  # the totals on which each is judged

Subject = tuple[str, str]  # a topic, and a rule set's name unless the topic compares them
Margins = dict[Subject, dict[str, Estimate]]  # and then by word


def by_name(trials: Iterable[Trial]) -> dict[str, list[Trial]]:
    return {name: list(own) for name, own in groupby(trials, lambda trial: trial.name)}


def all_of(margins: Iterable[Estimate]) -> Estimate:
    return Estimate(*np.min([(m.mean, m.low, m.high) for m in margins], axis=0).tolist())


def any_of(margins: Iterable[Estimate]) -> Estimate:
    return all_of(each.scaled(-1) for each in margins).scaled(-1)


def sure_word(words: dict[str, Estimate], widening: float = 1) -> str | None:
    return next((w for w, m in words.items() if m.mean > widening * (m.mean - m.low)), None)


def fairness(*tables: Sequence[Estimate]) -> dict[str, Estimate]:
    """Fair if every share at every table is within the tolerance."""
    excess = any_of(unfairness(shares).shifted(-TOLERANCE) for shares in tables)
    return _either(UNFAIR, FAIR, excess)


def fair_word(shares: Sequence[Estimate]) -> str:
    return sure_word(fairness(shares)) or UNRESOLVED


def dominance(trial: Trial) -> Estimate:
    allowed = trial.loss(RANDOM).scaled(DOMINANT_LOSS)
    return all_of([difference(allowed, trial.loss(CHAMPION)), _skill(trial)])


def _skill(trial: Trial) -> Estimate:
    """Random play must lose more than a trifle."""
    whole = 1 if trial.count > 1 else max(trial.moments("score").variance(0) ** 0.5, 1)
    return trial.loss(RANDOM).shifted(-TOLERANCE * whole)


def _either(true: str, false: str, margin: Estimate) -> dict[str, Estimate]:
    return {true: margin, false: margin.scaled(-1)}


def margins_of(trials: Sequence[Trial], bar: float = TOLERANCE) -> Margins:
    """To be ahead in fairness, a rule set must lead by more than the bar."""
    sets, found = by_name(trials), Margins()
    for name, own in sets.items():
        for topic, by in WINS_BY.items():
            if tables := [shares for trial in own if (shares := trial.wins(by))]:
                found[topic, name] = fairness(*tables)
        found[SKILL_PAYS, name] = _either(YES, NO, any_of(map(_skill, own)))
        if CHAMPION in own[0].losses:
            found[DOMINANT, name] = _either(YES, NO, any_of(map(dominance, own)))
    # Rule sets are compared only if they were played at the same counts.
    if len(sets) > 1 and len({tuple(t.count for t in own) for own in sets.values()}) == 1:
        rivals = {name: [other for other in sets if other != name] for name in sets}
        best = {a: all_of(_better(found, sets[a], sets[b], bar) for b in rivals[a]) for a in sets}
        found[BETTER, ""] = best | {NEITHER: any_of(best.values()).scaled(-1)}
        if all(trial.count > 1 for trial in trials):  # Scores are not compared across rules.
            cost = {name: average([t.loss(CARELESS) for t in sets[name]]) for name in sets}
            most = {a: all_of(difference(cost[a], cost[b]) for b in rivals[a]) for a in sets}
            found[MORE_SKILL, ""] = most
    return found


def _better(found: Margins, own: list[Trial], other: list[Trial], bar: float) -> Estimate:
    """Ahead on one fault, and clearly behind on none.

    A lead in fairness must show on average, but one player count is enough to forfeit it.
    """
    leads = list(_fairness_leads(own, other))
    behind = [each.scaled(-1).shifted(-TOLERANCE) for by_count in leads for each in by_count]
    if any(each.sign > 0 for each in [*behind, *_faults_lacked(found, other, own)]):
        return Estimate(-1, -1, -1)
    ahead = [average(by_count).shifted(-bar) for by_count in leads]
    return any_of([*ahead, *_faults_lacked(found, own, other)])


def _fairness_leads(own: list[Trial], other: list[Trial]) -> Iterator[list[Estimate]]:
    for by in WINS_BY.values():
        pairs = [(a.wins(by), b.wins(by)) for a, b in zip(own, other, strict=True) if a.wins(by)]
        if pairs:
            yield [difference(unfairness(theirs), unfairness(ours)) for ours, theirs in pairs]


def _faults_lacked(found: Margins, own: list[Trial], other: list[Trial]) -> Iterator[Estimate]:
    for topic in SKILL_PAYS, DOMINANT:
        if (topic, own[0].name) in found:
            theirs, ours = (found[topic, each[0].name][FAULTS[topic]] for each in (other, own))
            yield all_of([theirs, ours.scaled(-1)])
