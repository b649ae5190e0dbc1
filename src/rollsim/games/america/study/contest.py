"""Choosing the guard rule: a shortlist fitted to forked positions, then heats and a final.

A rule's cost is the sum, over the dice of a game, of how much worse its choice is than the better
of guarding and holding. That depends on the guards left, so their distribution is carried along
die by die: a rule that fires early has none left for later.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rollsim.analysis.studies import Part, Schedule
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies.power_conditions import NO_POWER, WITH_GUARD
from rollsim.games.america.rules.position import TURNS_PER_ROUND
from rollsim.games.america.study import scope
from rollsim.games.america.study.forks import GAIN_UNIT, Forker, both_ways
from rollsim.games.america.study.scope import EXPERT, Subject, periods, stock_levels
from rollsim.stats.intervals import Estimate

MOST_BLANKS, MOST_FITS, MOST_CHANGES = 7, 3, 2  # larger counts are not told apart from these
DICE, GAIN, FORGONE, SPENT = range(4)  # the sums kept for each situation

_TERM_PRICE = 0.005  # in Xs: of rules that are about as good, the shorter is listed first
_LEAST_NOVELTY = 0.1  # the share of its guards that a listed rule must use unlike each earlier one
_MOST_EXAMINED = 2000
_SHORTLIST = 10
_FINALISTS = 4


class Situations(NamedTuple):
    """What a rule may look at when a die is resolved, as parallel arrays."""

    period: np.ndarray
    stock: np.ndarray  # guards left, from 0 for one
    edge: np.ndarray  # 0 for a 1 or 6, 1 for a 2 or 5, 2 for a 3 or 4
    wild: np.ndarray
    blanks: np.ndarray
    fits: np.ndarray
    changes: np.ndarray


def situation_shape(rules: Rules) -> tuple[int, ...]:
    counts = MOST_BLANKS + 1, MOST_FITS + 1, MOST_CHANGES + 1
    return len(periods(rules)), stock_levels(rules), 3, 2, *counts


class Rule(NamedTuple):
    """One term, or several joined."""

    condition: str  # a valid `guard_when`
    words: str  # follows "Use a guard when"


# Ways to join terms, simplest first: as a condition, and in words.
SHAPES = (
    ("{0}", "{0}"),
    ("{0} and {1}", "{0} and {1}"),
    ("{0} or {1}", "{0}, or when {1}"),
    ("{0} and {1} and {2}", "{0}, and {1}, and {2}"),
    ("{0} and ({1} or {2})", "{0}, but only if {1} or if {2}"),
    ("{0} or ({1} and {2})", "{0}, and also when both {1} and {2}"),
)
STUCK_RULE = Rule("stuck", "the number fits nowhere in its region")


def terms_for(rules: Rules, seen: Situations) -> dict[Rule, np.ndarray]:
    """Every term on offer, with the situations in which it is true."""
    terms = {
        STUCK_RULE: (seen.blanks > 0) & (seen.fits == 0),
        Rule("fits <= 1", "the number fits in at most one state of its region"): seen.fits <= 1,
        Rule("fits <= 2", "the number fits in at most two states of its region"): seen.fits <= 2,
        Rule("number in [1, 6]", "the die shows a 1 or a 6"): seen.edge == 0,
        Rule("number not in [3, 4]", "the die shows a 1, 2, 5 or 6"): seen.edge < 2,
        Rule("wild", "the die is the wild one"): seen.wild == 1,
        Rule("not wild", "the die is not the wild one"): seen.wild == 0,
    }
    for index, span in enumerate(periods(rules)[1:], 1):
        first = span[0]
        later = f"it is round {first}" + (" or later" if first < rules["rounds"] else "")
        earlier = f"it is round {first - 1}" + (" or earlier" if first > 2 else "")
        terms[Rule(f"round >= {first}", later)] = seen.period >= index
        terms[Rule(f"round <= {first - 1}", earlier)] = seen.period < index
    for count in range(2, stock_levels(rules) + 1):
        words = f"you have at least {count} guards left"
        terms[Rule(f"guards_left >= {count}", words)] = seen.stock + 1 >= count
    for count in range(2, MOST_BLANKS + 1):
        more = f"the region has at least {count} blank states"
        fewer = f"the region has fewer than {count} blank states"
        terms[Rule(f"region_blanks >= {count}", more)] = seen.blanks >= count
        terms[Rule(f"region_blanks < {count}", fewer)] = seen.blanks < count
    if rules["color_changes"] > 0:
        terms[Rule("color_changes_left == 0", "you have no color change left")] = seen.changes == 0
    if rules["color_changes"] > 1:
        words = "you have at most one color change left"
        terms[Rule("color_changes_left <= 1", words)] = seen.changes <= 1
    return terms


class Contest:
    """Fits a shortlist of rules, and plays its heats and final."""

    def __init__(self, subject: Subject, schedule: Schedule) -> None:
        def play(part: Part, rules: list[Rule]) -> dict[Rule, Estimate]:
            tables = {rule: subject.table(EXPERT, guard_when=rule.condition) for rule in rules}
            return schedule.play(part, tables).behind_best(rules)

        survey = schedule.tally(scope.SURVEY, survey_forks, subject.table(EXPERT))["situations"]
        fitted, self.considered = shortlist(subject.rules, survey, _SHORTLIST)
        self.heats = list(play(scope.HEATS, list(dict.fromkeys([*fitted, STUCK_RULE]))))
        # Each loser of the final comes with its Xs above the winner's.
        (self.winner, _), *self.losers = play(scope.FINAL, self.heats[:_FINALISTS]).items()
        self.close_rivals = [rule for rule, gap in self.losers if not gap.sign]


def survey_forks(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """For every die of the sampled games: what guarding gains, in expert's judgment."""
    forker = Forker(table, seed)
    sums = np.zeros((*situation_shape(table.rules), 4), np.int64)
    highest = np.array(situation_shape(table.rules)) - 1
    for game in range(start, stop):
        for rolled in forker.turns(game, forker.assigned_guards(game)):
            for position in both_ways(rolled):
                die, (guards, _, changes) = forker.die(position), position["left"].tolist()
                blanks, fits = die.blanks.bit_count(), die.fits.bit_count()
                seen = forker.period(position), guards - 1, die.edge, die.is_wild
                situation = np.minimum((*seen, blanks, fits, changes), highest)
                gain, spent = _gain(forker, position)
                sums[*situation] += (1, gain, max(gain, 0), spent)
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
    lengths = np.array([condition.count("{") for condition, _ in SHAPES])[candidates[:, 0]]
    costs = _costs(rules, seen, sums, truth, candidates) + _TERM_PRICE * lengths
    chosen: dict[Rule, np.ndarray] = {}
    for index in np.argsort(costs, kind="stable")[:_MOST_EXAMINED]:
        shape, *members = candidates[index]
        a, b, c = truth[members]
        spends = (a, a & b, a | b, a & b & c, a & (b | c), a | (b & c))[shape] * sums[:, SPENT]
        if spends.any() and all(
            abs(spends - earlier).sum() > _LEAST_NOVELTY * np.maximum(spends, earlier).sum()
            for earlier in chosen.values()
        ):
            conditions, phrases = zip(*(terms[member] for member in members), strict=True)
            condition, words = SHAPES[shape]
            chosen[Rule(condition.format(*conditions), words.format(*phrases))] = spends
        if len(chosen) == size:
            break
    return list(chosen), len(candidates)


def _candidates(count: int) -> Iterator[tuple[int, int, int, int]]:
    """Each is a shape and its terms; a short one repeats its last."""
    for a in range(count):
        yield 0, a, a, a
    for a, b in combinations(range(count), 2):
        yield from ((1, a, b, b), (2, a, b, b))
    for a, b, c in combinations(range(count), 3):
        yield 3, a, b, c
        for shape in (4, 5):
            yield from ((shape, a, b, c), (shape, b, a, c), (shape, c, a, b))


def _where_fired(truth: np.ndarray, candidates: np.ndarray, weights: np.ndarray) -> np.ndarray:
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
    levels = stock_levels(rules)
    level_of = np.minimum(np.arange(rules["guards"]), levels - 1)
    holding = np.zeros((rules["guards"], len(candidates)))  # the chance of 1, 2... guards left
    holding[-1] = 1
    costs = np.zeros(len(candidates))
    for period, span in enumerate(periods(rules)):
        loss, spending = np.zeros((2, levels, len(candidates)))
        for level in range(levels):
            here = (seen.period == period) & (seen.stock == level)
            dice = max(sums[here, DICE].sum(), 1)
            fired = partial(_where_fired, truth[:, here], candidates)
            lost = sums[here, FORGONE].sum() - fired(sums[here, GAIN])
            loss[level] = lost / (dice * GAIN_UNIT)
            spending[level] = fired(sums[here, SPENT]) / dice
        loss, spending = loss[level_of], spending[level_of]
        for _ in range(2 * TURNS_PER_ROUND * len(span)):
            costs += (holding * loss).sum(axis=0)
            leaving = holding * spending
            holding -= leaving
            holding[:-1] += leaving[1:]
    return costs
