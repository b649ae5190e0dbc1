"""Choosing the guard rule: a shortlist fitted to forked positions, then heats and a final.

A rule's cost is the sum, over the dice of a game, of how much worse its choice is than the better
of guarding and holding. That depends on the guards left, so their distribution is carried along
die by die: a rule that fires early has none left for later.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rollsim.analysis.parts import Part, Schedule
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies.power_conditions import NO_POWER, WITH_GUARD
from rollsim.games.america.rules.position import TURNS_PER_ROUND
from rollsim.games.america.study.forks import Forker, both_ways
from rollsim.games.america.study.scope import EXPERT, FINAL, HEATS, SURVEY, Subject, periods
from rollsim.games.america.study.terms import (
    STUCK_RULE,
    Rule,
    Situations,
    make_rule,
    situation_of,
    situation_shape,
    terms_for,
)
from rollsim.stats.intervals import Estimate

GAIN_UNIT = 1000  # in one X
DICE, GAIN, FORGONE, SPENT = range(4)  # the sums kept for each situation

_TERM_PRICE = 0.005  # in Xs: of rules that are about as good, the shorter is listed first
_LEAST_NOVELTY = 0.1  # the share of its guards that a listed rule must use unlike each earlier one
_MOST_EXAMINED = 2000
_SHORTLIST = 10
_FINALISTS = 4

Candidate = tuple[int, int, int, int]  # a shape, and its terms; a short one repeats its last


@dataclass(frozen=True)
class Contest:
    considered: int
    shortlisted: int
    behind: dict[Rule, Estimate]  # each finalist's Xs above the winner's, best first

    @property
    def winner(self) -> Rule:
        return next(iter(self.behind))

    @property
    def close_rivals(self) -> list[Rule]:
        """The finalists that cannot be told from the winner."""
        return [rule for rule, gap in list(self.behind.items())[1:] if gap.sign == 0]


def choose_rule(subject: Subject, schedule: Schedule) -> Contest:
    def play(part: Part, rules: list[Rule]) -> dict[Rule, Estimate]:
        tables = {rule: subject.table(EXPERT, guard_when=rule.condition) for rule in rules}
        return schedule.play(part, tables).behind_best(rules)

    survey = schedule.tally(SURVEY, survey_forks, subject.table(EXPERT))["situations"]
    fitted, considered = shortlist(subject.rules, survey, _SHORTLIST)
    heats = play(HEATS, list(dict.fromkeys([*fitted, STUCK_RULE])))
    return Contest(considered, len(heats), play(FINAL, list(heats)[:_FINALISTS]))


def survey_forks(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """For every die of the sampled games: what guarding gains, in expert's judgment."""
    forker = Forker(table, seed)
    sums = np.zeros((*situation_shape(table.rules), 4), np.int64)
    for game in range(start, stop):
        for rolled in forker.turns(game, forker.assigned_guards(game)):
            for position in both_ways(rolled):
                gain, spent = _gain(forker, position)
                sums[situation_of(forker, position)] += (1, gain, max(gain, 0), spent)
    return {"situations": sums}


def _gain(forker: Forker, position: Struct) -> tuple[int, bool]:
    """What a true `guard_when` gains over a false one, and whether it spends a guard."""
    held, guarded = forker.best(position, ~WITH_GUARD), forker.best(position, WITH_GUARD)
    if held is None or guarded is None:
        return 0, False
    # In a full region a guard needs a color change too, and the die may be let go instead.
    skipped = None if forker.die(position).blanks else forker.best(position, NO_POWER)
    obeyed = skipped if skipped and skipped.value <= guarded.value else guarded
    return round((held.value - obeyed.value) * GAIN_UNIT), obeyed is guarded


def shortlist(rules: Rules, survey: np.ndarray, size: int) -> tuple[list[Rule], int]:
    """The most promising rules that differ in practice, and how many were considered."""
    where = np.nonzero(survey[..., DICE])
    seen, sums = Situations(*where), survey[where]
    offered = terms_for(rules, seen)
    terms, truth = list(offered), np.array(list(offered.values()))
    candidates = np.array(list(_candidates(len(terms))))
    lengths = np.array([1, 2, 2, 3, 3, 3])[candidates[:, 0]]
    costs = _costs(rules, seen, sums, truth, candidates) + _TERM_PRICE * lengths
    chosen: dict[Rule, np.ndarray] = {}
    for index in np.argsort(costs, kind="stable")[:_MOST_EXAMINED]:
        shape, *members = candidates[index]
        spends = _fires(shape, *truth[members]) * sums[:, SPENT]
        if spends.any() and all(_is_novel(spends, earlier) for earlier in chosen.values()):
            chosen[make_rule(shape, [terms[member] for member in members])] = spends
        if len(chosen) == size:
            break
    return list(chosen), len(candidates)


def _candidates(count: int) -> Iterator[Candidate]:
    for a in range(count):
        yield 0, a, a, a
    for a, b in combinations(range(count), 2):
        yield from ((1, a, b, b), (2, a, b, b))
    for a, b, c in combinations(range(count), 3):
        yield 3, a, b, c
        for shape in (4, 5):
            yield from ((shape, a, b, c), (shape, b, a, c), (shape, c, a, b))


def _fires(shape: int, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return (a, a & b, a | b, a & b & c, a & (b | c), a | (b & c))[shape]


def _is_novel(spends: np.ndarray, earlier: np.ndarray) -> bool:
    return bool(abs(spends - earlier).sum() > _LEAST_NOVELTY * np.maximum(spends, earlier).sum())


def _where_fired(truth: np.ndarray, weights: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """For each candidate, the sum of the weights of the situations in which it is true."""
    # `all_of[a, b, c]` is the weight where all three terms hold, filled where a is the lowest.
    all_of = np.zeros((len(truth),) * 3, np.int64)
    for first, row in enumerate(truth):
        later = truth[first:, row].astype(np.int64)
        all_of[first, first:, first:] = (later * weights[row]) @ later.T
    shape, a, b, c = candidates.T

    def weight(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        low, high = np.minimum(x, y), np.maximum(x, y)
        return np.asarray(all_of[np.minimum(low, z), np.maximum(low, z), high])

    just_a, just_b = all_of[a, a, a], all_of[b, b, b]
    ab, ac, bc, abc = weight(a, b, b), weight(a, c, c), weight(b, c, c), weight(a, b, c)
    by_shape = (just_a, ab, just_a + just_b - ab, abc, ab + ac - abc, just_a + bc - abc)
    return np.asarray(np.choose(shape, by_shape))


def _costs(
    rules: Rules, seen: Situations, sums: np.ndarray, truth: np.ndarray, candidates: np.ndarray
) -> np.ndarray:
    """The Xs that each candidate is expected to lose against expert's own judgment."""
    levels = situation_shape(rules)[1]
    level_of = np.minimum(np.arange(rules["guards"]), levels - 1)
    holding = np.zeros((rules["guards"], len(candidates)))  # the chance of 1, 2... guards left
    holding[-1] = 1
    costs = np.zeros(len(candidates))
    for period, span in enumerate(periods(rules)):
        loss, spending = np.zeros((2, levels, len(candidates)))
        for level in range(levels):
            here = (seen.period == period) & (seen.stock == level)
            dice = max(sums[here, DICE].sum(), 1)
            gain, spent = (
                _where_fired(truth[:, here], sums[here, column], candidates)
                for column in (GAIN, SPENT)
            )
            loss[level] = (sums[here, FORGONE].sum() - gain) / (dice * GAIN_UNIT)
            spending[level] = spent / dice
        loss, spending = loss[level_of], spending[level_of]
        for _ in range(2 * TURNS_PER_ROUND * len(span)):
            costs += (holding * loss).sum(axis=0)
            leaving = holding * spending
            holding -= leaving
            holding[:-1] += leaving[1:]
    return costs
