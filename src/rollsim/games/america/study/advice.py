"""Common advice about the game: each claim, its fixed test, and the verdict of one run.

Most tests are forks: a branch that follows the advice, and one that does not.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from rollsim.analysis.claims import UNRESOLVED, Claim, Judgment
from rollsim.analysis.studies import Schedule
from rollsim.compiled.bits import as_int64, members
from rollsim.compiled.jit import Struct, kernel
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies import power_conditions as menus
from rollsim.games.america.rules import mechanics, stepping
from rollsim.games.america.rules.position import CROSS, WRITE
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.study.evidence import Evidence, from_round
from rollsim.games.america.study.forks import Forker, ForkResult, both_ways, fork_sums, forked
from rollsim.games.america.study.scope import DUEL, EXPERT, GUARDS, HEURISTIC, PROBES, WHEN_STUCK
from rollsim.games.america.study.wording import MATTERS, SINGULAR, rounds_text, saves_or_costs, xs
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.stats.outcomes import Row
from rollsim.text.words import counted, listed

_PER_FORK = "Xs saved by the first of the two choices, each time"
_DUEL = "Expert plays heuristic, a simpler program. A coin toss would give each 50%."
_MOST_NAMED = 3
_CLAIMS = 10  # the intervals of so many hold all at once

_in_xs = partial(Claim, metric=_PER_FORK, threshold=MATTERS, unit=" Xs")
_tactic = partial(_in_xs, is_tactic=True)
_in_wins = partial(Claim, unit="%", scale=100, digits=1)

WILD_DUPE = _tactic(
    "dupe_on_wild",
    "A dupe is best on the wild die.",
    "When the wild die comes up, expert dupes it, or else dupes the other die in its own region.",
)
RESCUE_ONLY = _in_xs(
    "powers_avoid_x",
    "Powers are for avoiding an X.",
    "When expert wants a guard or color change for a die that fits anyway, it holds back, or else "
    "spends it.",
    threshold=-MATTERS,
)
UNUSED = _in_xs(
    "unused_power",
    "An unused power is wasted.",
    "Expert plays with all its powers, or with one fewer of one kind, as if it kept that one.",
    metric="Xs a game saved by the last power of the kind that saves least",
)
ONE_NUMBER = _tactic(
    "one_number_state",
    "Leaving a state that only one number fits is a mistake.",
    "When there is a choice, expert takes its best place that leaves no new such state, or else "
    "its best that does.",
)
NEIGHBORS = _in_xs(
    "x_helps_neighbors",
    "An X helps its neighbors.",
    "A state with a blank neighbor gets an X, or else the number that expert would write there.",
    metric="fewer Xs at the end among that state's neighbors",
)
LUCK = _in_wins("mostly_luck", "The game is mostly luck.", _DUEL, "games won by heuristic", 0.25)
SKILL = _in_wins("mostly_skill", "The game is mostly skill.", _DUEL, "games won by expert", 0.75)
EXTREMES = _tactic(
    "extremes_on_edges",
    "1s and 6s belong in states with few neighbors.",
    "Of the states where a 1 or 6 fits, expert takes one with the fewest neighbors, or else one "
    "with the most.",
)
ISLANDS = _tactic(
    "keep_islands",
    "Keep the states with no neighbors for 1s and 6s.",
    "When a 2, 3, 4 or 5 could go in a state with no neighbors, expert writes it elsewhere, or "
    "else there.",
)
SAVE_GUARDS = _tactic(
    "save_guards",
    "Save guards for the last rounds.",
    "Expert guards a stuck die only in the last quarter of the game, or else from the start.",
    metric="Xs a game saved by waiting",
)
WHOLE_SHEET = "x_on_whole_sheet"  # labels the forks of NEIGHBORS, scored on the whole sheet

# The sheet that follows the advice and the sheet that does not; None where it does not apply.
Pair = tuple[Struct, Struct] | None

_CROSS_ONE_IN = 12
_force = kernel(mechanics.apply_move)


def judge_claims(evidence: Evidence, schedule: Schedule) -> list[Judgment]:
    table = evidence.subject.table
    sums = schedule.tally(PROBES, fork_advice, table(EXPERT))
    duels = schedule.play(DUEL, {0: table(EXPERT, HEURISTIC)}).outcomes
    wins = duels.estimate(Row(0, EXPERT), "win_rate").trusted(duels.games(0))
    losses = wins.complement()
    action = "When expert wants a guard or a color change though the die fits, holding back"
    thrift = _by_forks(sums, RESCUE_ONLY, action)
    if evidence.card and thrift.effect.sign < 0:
        thrift = thrift.adding("The pocket card, by contrast, averages over all dice that fit.")
    nearby = _by_forks(sums, NEIGHBORS, "Among the neighbors, an X in place of a number")
    if (cost := forked(sums, WHOLE_SHEET, _CLAIMS).estimate.scaled(-1)).sign > 0:
        nearby = nearby.adding(f"Counting the X itself, the sheet ends {xs(cost)} worse.")
    upsets = f"The simpler program, heuristic, beats expert in {losses.percent()} of games."
    return [
        _by_forks(sums, WILD_DUPE, "Duping the wild die in place of the other"),
        thrift,
        _unused(evidence),
        _by_forks(sums, ONE_NUMBER, "Avoiding such a state"),
        nearby,
        LUCK.judge(losses, upsets),
        SKILL.judge(wins, f"Expert beats heuristic in {wins.percent()} of games."),
        _by_forks(sums, EXTREMES, "Choosing the fewest neighbors over the most"),
        _islands(sums, evidence.rules["map"]),
        _save_guards(evidence),
    ]


def _by_forks(sums: Tallies, claim: Claim, action: str) -> Judgment:
    found = forked(sums, claim.key, _CLAIMS)
    if not found.forks:
        return claim.judge(UNKNOWN, "The choice never came up in these games.")
    effect = saves_or_costs(found.estimate, "each time")
    judgment = claim.judge(found.estimate, f"{action} {effect}.")
    if judgment.verdict == UNRESOLVED and found.estimate.sign:
        return judgment.adding(f"Our test asks for a saving clearly {claim.threshold_text}.")
    return judgment


def _unused(evidence: Evidence) -> Judgment:
    last = {each: evidence.worth_of(each, evidence.rules[each]) for each in evidence.subject.powers}
    if not last:
        return UNUSED.judge(UNKNOWN, "These rules give no powers.")
    weakest = min(last, key=lambda power: last[power].mean)
    # If every interval holds, the least of the true values lies between these.
    bounds = min(each.low for each in last.values()), min(each.high for each in last.values())
    least = Estimate(last[weakest].mean, *bounds)
    subject = f"The last {SINGULAR[weakest]}, the power that did least here,"
    return UNUSED.judge(least, f"{subject} {saves_or_costs(least, 'a game')}.")


def _islands(sums: Tallies, sheet_map: SheetMap) -> Judgment:
    pairs = zip(sheet_map.labels, sheet_map.neighbors, strict=True)
    names = [label for label, neighbors in pairs if not neighbors]
    if not names:
        return ISLANDS.judge(UNKNOWN, "Every state on this map has a neighbor.")
    which = listed(names) if len(names) <= _MOST_NAMED else f"the {counted(len(names), 'island')}"
    claim = replace(ISLANDS, statement=f"Keep {which} for 1s and 6s.")
    return _by_forks(sums, claim, "Writing a 2, 3, 4 or 5 elsewhere")


def _save_guards(evidence: Evidence) -> Judgment:
    rules = evidence.rules
    first = evidence.starts[-max(len(evidence.starts) // 4, 1)]
    if not rules[GUARDS] or first == 1:
        return SAVE_GUARDS.judge(UNKNOWN, "These rules give no guard to save for a later round.")
    saving = evidence.ladder_saving(from_round(GUARDS, first), WHEN_STUCK)
    late = rounds_text(range(first, rules["rounds"] + 1))
    remark = f"Guarding a stuck die only in {late} {saves_or_costs(saving, 'a game')}."
    return SAVE_GUARDS.judge(saving, remark)


def fork_advice(table: Table, seed: int, start: int, stop: int) -> Tallies:
    forker, results = Forker(table, seed), []
    slots = len(_PROBES) + 1
    for game in range(start, stop):
        for turn, rolled in enumerate(forker.turns(game)):
            for fork, (claim, (probe, one_in)) in enumerate(_PROBES.items(), slots * turn + 1):
                if forker.is_picked(game, fork, one_in) and (pair := probe(forker, rolled)):
                    results.append((claim.key, game, forker.saving(*pair, game, fork)))
            if forker.is_picked(game, slots * turn, _CROSS_ONE_IN):
                results += _cross_instead(forker, rolled, game, slots * turn)
    return fork_sums(results)


def _dupe_the_wild(forker: Forker, rolled: Struct) -> Pair:
    for position in both_ways(rolled):
        if forker.die(position).is_wild:
            wild = forker.best(position, menus.WITH_DUPE, ~menus.WITH_DUPE)
            in_own_region = menus.WITH_DUPE & ~menus.WITH_COLOR_CHANGE
            colored = forker.best(position, ~menus.WITH_DUPE, in_own_region)
            return (wild.after, colored.after) if wild and colored else None
    return None


def _rescue_only(forker: Forker, rolled: Struct) -> Pair:
    """Where expert would spend a guard or a color change on a die that fits anyway."""
    plain = ~(menus.WITH_GUARD | menus.WITH_COLOR_CHANGE)
    allowed = [plain if forker.die(each).fits else menus.ANY_MOVE for each in both_ways(rolled)]
    free, thrifty = forker.best(rolled), forker.best(rolled, *allowed)
    if free and thrifty and (free.after["left"] != thrifty.after["left"]).any():
        return thrifty.after, free.after
    return None


def _placements(forker: Forker, position: Struct) -> dict[int, Struct]:
    states = members(forker.die(position).fits)
    return {state: stepping.after_move(forker.setup, position, WRITE | state) for state in states}


def _best_of_each(forker: Forker, heeding: list[Struct], ignoring: list[Struct]) -> Pair:
    if not (heeding and ignoring):
        return None
    return min(heeding, key=forker.value), min(ignoring, key=forker.value)


def one_number_states(position: Struct) -> int:
    """The blank states where exactly one number fits, as bits."""
    some = several = 0
    for accepts in position["accepts"][1:7].tolist():
        several |= some & accepts
        some |= accepts
    return int(position["blank"]) & some & ~several


def _leave_room(forker: Forker, rolled: Struct) -> Pair:
    position = forker.before_last_die(rolled)
    before, sheets = one_number_states(position), _placements(forker, position).values()
    roomy = [sheet for sheet in sheets if not one_number_states(sheet) & ~before]
    tight = [sheet for sheet in sheets if one_number_states(sheet) & ~before]
    return _best_of_each(forker, roomy, tight)


def _by_neighbors(forker: Forker, position: Struct) -> dict[int, list[Struct]]:
    """The sheets that a plain placement leads to, by its state's neighbors on the map."""
    groups: dict[int, list[Struct]] = {}
    for state, sheet in _placements(forker, position).items():
        groups.setdefault(len(forker.rules["map"].neighbors[state]), []).append(sheet)
    return groups


def _extremes_on_edges(forker: Forker, rolled: Struct) -> Pair:
    position = forker.before_last_die(rolled)
    groups = _by_neighbors(forker, position) if forker.die(position).edge == 0 else {}
    if len(groups) < 2:
        return None
    return _best_of_each(forker, groups[min(groups)], groups[max(groups)])


def _keep_islands(forker: Forker, rolled: Struct) -> Pair:
    position = forker.before_last_die(rolled)
    groups = {} if forker.die(position).edge == 0 else _by_neighbors(forker, position)
    islands = groups.pop(0, [])
    return _best_of_each(forker, [sheet for group in groups.values() for sheet in group], islands)


def _cross_instead(forker: Forker, rolled: Struct, game: int, fork: int) -> Iterator[ForkResult]:
    """Put an X where expert would write a number, whether or not the rules allow it."""
    position = forker.before_last_die(rolled)
    if not (sheets := _placements(forker, position)):
        return
    state = min(sheets, key=lambda each: forker.value(sheets[each]))
    neighbors = as_int64(sum(1 << each for each in forker.rules["map"].neighbors[state]))
    if not neighbors & int(position["blank"]):
        return
    _force(forker.setup, position, CROSS | state)
    written, crossed = (forker.ending(s, game, fork).copy() for s in (sheets[state], position))
    nearby = [members((s["blank"] | s["crossed"]) & neighbors) for s in (written, crossed)]
    yield NEIGHBORS.key, game, len(nearby[0]) - len(nearby[1])
    yield WHOLE_SHEET, game, stepping.score_of(written) - stepping.score_of(crossed)


# Each probe, and the share of turns at which it is tried: one in so many.
_PROBES: dict[Claim, tuple[Callable[[Forker, Struct], Pair], int]] = {
    WILD_DUPE: (_dupe_the_wild, 4),
    RESCUE_ONLY: (_rescue_only, 1),
    ONE_NUMBER: (_leave_room, 3),
    EXTREMES: (_extremes_on_edges, 4),
    ISLANDS: (_keep_islands, 2),
}
