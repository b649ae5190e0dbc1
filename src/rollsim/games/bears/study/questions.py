"""The questions that the study asks, each with a test that is fixed before a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from rollsim.analysis.claims import UNRESOLVED
from rollsim.games.bears.study import parts, verdicts
from rollsim.games.bears.study.parts import BalancePart
from rollsim.games.bears.study.trials import Trial, Trials
from rollsim.games.bears.study.verdicts import ALIKE, FAIR, MORE, NO, UNFAIR, YES, Verdict
from rollsim.stats.intervals import ZERO, Estimate, average, cautious_difference, difference
from rollsim.text.words import listed

_BAR = verdicts.SHARE_TOLERANCE
ORDINALS = ("1st", "2nd", "3rd", "4th")


class Reading(NamedTuple):
    """One rule set's answer to a question. With no verdict, it is compared with the first's."""

    figure: Estimate
    label: str = ""
    verdict: Verdict | None = None


Reader = Callable[[Sequence[Trial]], Reading | None]  # None where the question does not arise
_found = partial(Verdict, "")


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    metric: str
    reading: Reader
    # What the answer says, by verdict. A comparison's LESS is told as the other side's MORE.
    sentences: Mapping[str, str] = field(default_factory=dict)
    tolerance: float = _BAR
    style: str = "gap"  # in wins per 100 games; or "share", or "count"
    played_by: str = "heuristic in every seat"
    agreeing: Sequence["Question"] = ()  # if any, its verdict is the one that they all give

    def verdicts(self, trials: Trials) -> list[Verdict]:
        if self.agreeing:
            return [
                Verdict(one.rule_set, one.word if is_agreed else UNRESOLVED, one.against)
                for one, *rest in zip(*(x.verdicts(trials) for x in self.agreeing), strict=True)
                for is_agreed in [all(other.word == one.word for other in rest)]
            ]
        readings = {name: self.reading(own) for name, own in trials.items()}
        first, found = next(iter(trials)), []
        for name, reading in readings.items():
            if reading and reading.verdict:
                found.append(reading.verdict._replace(rule_set=name))
            elif reading and name != first and (baseline := readings[first]):
                is_twin = [t.rules for t in trials[name]] == [t.rules for t in trials[first]]
                gap = ZERO if is_twin else difference(reading.figure, baseline.figure)
                found.append(Verdict(name, verdicts.compared(gap, self.tolerance), first, gap))
        return found


def _averaged(figure: Callable[[Trial], Estimate | None]) -> Reader:
    def read(trials: Sequence[Trial]) -> Reading | None:
        figures = [each for trial in trials if (each := figure(trial))]
        return Reading(average(figures)) if figures else None

    return read


def _either_way(figure: Callable[[Trial], Estimate | None], bar: float, *ways: str) -> Reader:
    """Yes if the figure is beyond the bar; `ways` are the words for above it and for below."""

    def read(trials: Sequence[Trial]) -> Reading | None:
        if not (reading := _averaged(figure)(trials)):
            return None
        gaps = reading.figure, reading.figure.scaled(-1)
        said = {way: verdicts.all_above([gap], bar) for way, gap in zip(ways, gaps, strict=True)}
        way = "".join(way for way in ways if said[way] == YES)
        verdict = _found(verdicts.beyond(gaps[0], bar), direction=way, statements=said)
        return reading._replace(verdict=verdict)

    return read


def _with_players(counts: Sequence[int], among: int) -> str:
    return f" with {listed(map(str, counts), 'or')} players" * (0 < len(counts) < among)


def _worst_place(
    trials: Sequence[Trial], by_seat: bool = False, names_last: bool = True
) -> Reading:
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
        last += [n] * (is_least == YES)
    way = f":{_with_players(last, len(unfair))} whoever moves last wins least" * bool(last)
    verdict = _found(word, only=_with_players(unfair, len(words)), direction=way, statements=said)
    return Reading(share, f"{ORDINALS[place]} of {count}:", verdict)


def strategy_edges(trials: Sequence[Trial]) -> dict[str, dict[str, Estimate]]:
    """By strategy and field, over the player counts. One strategy's intervals hold all at once."""
    fields = sum(bot.suits(trials[0].rules) for bot in parts.ONE_IDEA)
    found: dict[str, dict[str, list[Estimate]]] = {}
    for trial in trials:
        for duel in trial.duels_of(*parts.STRATEGIES):
            row = found.setdefault(duel.one, {})
            row.setdefault(duel.field, []).append(trial.edge(duel, fields))
    return {one: {rest: average(row[rest]) for rest in row} for one, row in found.items()}


def dominance(trials: Sequence[Trial]) -> Reading:
    rows = {one: row for one, row in strategy_edges(trials).items() if one != parts.ALL_ROUND.name}
    said = {f"{one} dominates": verdicts.all_above(rows[one].values(), _BAR) for one in rows}
    word = next(word for word in (YES, UNRESOLVED, NO) if word in said.values())
    worst = {one: min(row.values(), key=lambda edge: edge.mean) for one, row in rows.items()}
    best = max(worst, key=lambda one: worst[one].mean)
    way = listed(one for one in rows if said[f"{one} dominates"] == YES)
    return Reading(worst[best], f"{best}:", _found(word, direction=way, statements=said))


def _skill_pays(trials: Sequence[Trial]) -> Reading:
    gains = [reading.figure for each in MEASURES if (reading := each.reading(trials))]
    is_none = all(gain.high < _BAR for gain in gains)
    word = YES if verdicts.all_above(gains, _BAR) == YES else NO if is_none else UNRESOLVED
    return Reading(min(gains, key=lambda gain: gain.mean), verdict=_found(word))


def _skill(key: str, text: str, metric: str, part: BalancePart, bar: float = _BAR) -> Question:
    one, rest = part.matchups[0]
    reading = _averaged(lambda trial: trial.skill(part) if part in trial.duels else None)
    played_by = f"one {one.policy} among {rest.policy or 'simple'} players"
    return Question(key, text, metric, reading, tolerance=bar, played_by=played_by)


MEASURES = (
    _skill(
        "skill_simple",
        "Skill against simple players",
        "extra wins in 100 for one expert among the best simple players",
        parts.SIMPLE,
    ),
    _skill(
        "skill_search",
        "Skill in searching deeper",
        "extra wins in 100 for twice the others' budget",
        parts.SEARCH,
    ),
    _skill(
        "skill_mistakes",
        "Skill in avoiding mistakes",
        "wins in 100 that an expert's mistakes cost it",
        parts.MISTAKES,
    ),
)
_ALL_THREE = "the players of the three measures"
SKILL_PAYS = Question(
    "skill_pays",
    "Does skill pay?",
    "the smallest of the three measures",
    _skill_pays,
    {
        YES: "Skill pays{where}, by all three of our measures.",
        NO: "Skill pays little or nothing{where}, by all three of our measures.",
        UNRESOLVED: "Our three measures do not all show that skill pays{where}.",
    },
    played_by=_ALL_THREE,
)
SKILL_AGREED = Question(
    "skill_agreed",
    "Where does skill pay more?",
    "what all three measures agree on",
    lambda _: None,
    {
        MORE: "{high} rewards skill more than {low} does, by all three{figures}.",
        ALIKE: "{low} and {high} reward skill about equally, by all three{figures}.",
        UNRESOLVED: "The three do not all show that one rewards it clearly more{figures}.",
    },
    played_by=_ALL_THREE,
    agreeing=MEASURES,
)
SKILL = _skill(
    "skill",
    "Does skill pay against greedy?",
    "extra wins in 100 for one expert among greedy players",
    parts.SKILL,
    0.05,
)
POSITIONS = Question(
    "position_fairness",
    "Is a single round fair?",
    "rounds won from the most lopsided place in the turn order",
    _worst_place,
    {
        FAIR: "Within a round, the turn order is fair{where}.",
        UNFAIR: "Within a round, the turn order is unfair{where}{direction}.",
        UNRESOLVED: "Whether the turn order is fair{where} is too close to call.",
    },
    style="share",
)
ORDER = replace(
    POSITIONS,
    key="order_matters",
    text="Is a round fair, whichever place it favors?",
    reading=partial(_worst_place, names_last=False),
)
SEATS = Question(
    "seat_fairness",
    "Is a whole game fair?",
    "games won from the most lopsided seat",
    partial(_worst_place, by_seat=True, names_last=False),
    {UNFAIR: "Over a whole game the seats are unfair{where}."},
    style="share",
)
COLUMNS = Question(
    "saving_columns",
    "Does saving high columns matter?",
    "wins in 100 lost by always taking the highest free column",
    _either_way(lambda t: t.tactic_costs.get(parts.NO_SAVING.name), 0.01, "pays", "loses games"),
    {
        NO: "Saving high columns for later is worth about nothing to our bot heuristic{where}.",
        YES: "For our bot heuristic, saving high columns for later {direction}{where}.",
    },
    0.01,
    played_by="one heuristic that takes the highest free column, among plain ones",
)
SETS = Question(
    "sets_on_offer",
    "How many sets are on offer?",
    "different legal sets a turn",
    _averaged(lambda trial: trial.equals.sets_per_turn),
    {MORE: "{high} offers more sets to pick from on a turn than {low}{figures}."},
    1,
    "count",
)
COMEBACKS = Question(
    "comebacks",
    "Are there comebacks?",
    "games in which the last round overturns the lead",
    _averaged(lambda trial: trial.equals.comebacks),
    style="share",
)
MOMENTUM = Question(
    "momentum",
    "Does a lead snowball or backfire?",
    "a leader's wins in 100, beyond what the points explain",
    _either_way(lambda t: next(reversed(t.equals.momentum), None), _BAR, "snowballs", "backfires"),
    {YES: "A lead {direction}{where}."},
)
DOMINANCE = Question(
    "dominant_strategy",
    "Does one strategy dominate?",
    "extra wins in 100 for the best one, against its hardest rival",
    dominance,
    {YES: "Of the strategies that we tried, \u201c{direction}\u201d beats all others{where}."},
    played_by="heuristic, leaning one way, among copies that lean another",
)
_in_turns = partial(Question, tolerance=0.5, style="count")
LENGTH = _in_turns(
    "length",
    "How many turns?",
    "turns a round, all players together",
    _averaged(lambda trial: trial.equals.per_round["turns"]),
)
CHOICES = _in_turns(
    "choices",
    "How many turns offer any choice?",
    "turns a round with a choice of sets",
    _averaged(lambda trial: trial.equals.per_round["choices"]),
)
ANIMALS = Question(
    "animal_points",
    "What do animals score?",
    "share of all points",
    _averaged(lambda trial: trial.equals.sources["animals"]),
    style="share",
)
HEADLINE = (SKILL_PAYS, SKILL_AGREED, COLUMNS, SETS, DOMINANCE, MOMENTUM, SEATS, POSITIONS)
QUESTIONS = (
    *(SKILL_PAYS, SKILL_AGREED, *MEASURES, SKILL, POSITIONS, ORDER, SEATS, COLUMNS, DOMINANCE),
    *(COMEBACKS, MOMENTUM, SETS, CHOICES, LENGTH, ANIMALS),
)
