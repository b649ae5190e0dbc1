"""From one rule set's trials to its answer to a question."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rollsim.analyses.studies.claims import UNRESOLVED
from rollsim.games.bears.study import parts, verdicts
from rollsim.games.bears.study.trials import BalanceTrial
from rollsim.games.bears.study.verdicts import FAIR, NO, UNFAIR, YES, BalanceVerdict
from rollsim.stats.intervals import Estimate, average, cautious_difference
from rollsim.text.words import listed

_BAR = verdicts.SHARE_TOLERANCE
ORDINALS = ("1st", "2nd", "3rd", "4th")


class RuleSetResult(NamedTuple):
    """One rule set's answer to a question. With no verdict, it is compared with the first's."""

    figure: Estimate
    label: str = ""
    verdict: BalanceVerdict | None = None


Measure = Callable[
    [Sequence[BalanceTrial]], RuleSetResult | None
]  # None where the question does not arise
_found = partial(BalanceVerdict, "")


def averaged(figure: Callable[[BalanceTrial], Estimate | None]) -> Measure:
    def measured(trials: Sequence[BalanceTrial]) -> RuleSetResult | None:
        figures = [each for trial in trials if (each := figure(trial))]
        return RuleSetResult(average(figures)) if figures else None

    return measured


def either_way(
    figure: Callable[[BalanceTrial], Estimate | None], bar: float, *ways: str
) -> Measure:
    """Yes if the figure is beyond the bar; `ways` are the words for above it and for below."""

    def measured(trials: Sequence[BalanceTrial]) -> RuleSetResult | None:
        if not (result := averaged(figure)(trials)):
            return None
        gaps = result.figure, result.figure.scaled(-1)
        said = {way: verdicts.all_above([gap], bar) for way, gap in zip(ways, gaps, strict=True)}
        way = "".join(way for way in ways if said[way] == YES)
        verdict = _found(verdicts.beyond(gaps[0], bar), direction=way, statements=said)
        return result._replace(verdict=verdict)

    return measured


def _with_players(counts: Sequence[int], among: int) -> str:
    return f" with {listed(map(str, counts), 'or')} players" if 0 < len(counts) < among else ""


def worst_place(
    trials: Sequence[BalanceTrial], by_seat: bool = False, names_last: bool = True
) -> RuleSetResult:
    """Fair only if so at every player count. The figure is the share furthest from equal."""
    shares = {t.players: t.equals.seats if by_seat else t.equals.positions for t in trials}
    places = [(n, *place) for n in shares for place in enumerate(shares[n])]
    count, place, share = max(places, key=lambda p: round(abs(p[2].mean - 1 / p[0]), 9))
    words = {n: verdicts.fairness(shares[n], _BAR) for n in shares}
    unfair = [n for n in words if words[n] == UNFAIR]
    word = UNFAIR if unfair else UNRESOLVED if UNRESOLVED in words.values() else FAIR
    answers = {UNFAIR: YES, FAIR: NO, UNRESOLVED: UNRESOLVED}
    said, last = {f"unfair with {n} players": answers[words[n]] for n in words}, []
    for n in unfair if names_last else ():
        is_least = verdicts.all_above(cautious_difference(x, shares[n][-1]) for x in shares[n][:-1])
        said[f"the last of {n} wins least"] = is_least
        if is_least == YES:
            last.append(n)
    way = f":{_with_players(last, len(unfair))} whoever moves last wins least" if last else ""
    verdict = _found(word, only=_with_players(unfair, len(words)), direction=way, statements=said)
    return RuleSetResult(share, f"{ORDINALS[place]} of {count}:", verdict)


def strategy_edges(trials: Sequence[BalanceTrial]) -> dict[str, dict[str, Estimate]]:
    """By strategy and field, over the player counts. One strategy's intervals hold all at once."""
    fields = sum(bot.suits(trials[0].rules) for bot in parts.ONE_IDEA)
    found: dict[str, dict[str, list[Estimate]]] = {}
    for trial in trials:
        for duel in trial.duels_of(*parts.STRATEGIES):
            row = found.setdefault(duel.one, {})
            row.setdefault(duel.field, []).append(trial.edge(duel, fields))
    return {one: {rest: average(row[rest]) for rest in row} for one, row in found.items()}


def dominance(trials: Sequence[BalanceTrial]) -> RuleSetResult:
    rows = {one: row for one, row in strategy_edges(trials).items() if one != parts.ALL_ROUND.name}
    said = {f"{one} dominates": verdicts.all_above(rows[one].values(), _BAR) for one in rows}
    word = next(word for word in (YES, UNRESOLVED, NO) if word in said.values())
    worst = {one: min(row.values(), key=lambda edge: edge.mean) for one, row in rows.items()}
    best = max(worst, key=lambda one: worst[one].mean)
    way = listed(one for one in rows if said[f"{one} dominates"] == YES)
    return RuleSetResult(worst[best], f"{best}:", _found(word, direction=way, statements=said))


def least_of(measures: Sequence[Measure]) -> Measure:
    """Yes if every figure is beyond the bar, and no if none is."""

    def measured(trials: Sequence[BalanceTrial]) -> RuleSetResult:
        gains = [result.figure for measure in measures if (result := measure(trials))]
        is_none = verdicts.all_above((gain.scaled(-1) for gain in gains), -_BAR)
        verdict = verdicts.first_true({YES: verdicts.all_above(gains, _BAR), NO: is_none})
        return RuleSetResult(min(gains, key=lambda gain: gain.mean), verdict=verdict)

    return measured
