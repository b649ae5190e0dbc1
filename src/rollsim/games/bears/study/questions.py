"""The questions that the study asks, each with a test that is fixed before a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from rollsim.analyses.studies.claims import UNRESOLVED
from rollsim.games.bears.study import parts, verdicts
from rollsim.games.bears.study.parts import BalancePart
from rollsim.games.bears.study.rule_set_results import (
    Measure,
    averaged,
    dominance,
    either_way,
    least_of,
    worst_place,
)
from rollsim.games.bears.study.trials import Trials
from rollsim.games.bears.study.verdicts import ALIKE, FAIR, MORE, NO, UNFAIR, YES, BalanceVerdict
from rollsim.stats.intervals import ZERO, difference

_BAR = verdicts.SHARE_TOLERANCE


@dataclass(frozen=True)
class BalanceQuestion:
    key: str
    text: str
    metric: str
    measure: Measure
    # What the answer says, by verdict. A comparison's LESS is told as the other side's MORE.
    sentences: Mapping[str, str] = field(default_factory=dict)
    tolerance: float = _BAR
    style: str = "gap"  # in wins per 100 games; or "share", or "count"
    played_by: str = "heuristic in every seat"
    agreeing: Sequence["BalanceQuestion"] = ()  # if any, its verdict is what they all show

    def verdicts(self, trials: Trials) -> list[BalanceVerdict]:
        if self.agreeing:
            return [
                verdicts.agreed(own, self.tolerance)
                for own in zip(*(each.verdicts(trials) for each in self.agreeing), strict=True)
            ]
        results = {name: self.measure(own) for name, own in trials.items()}
        first, found = next(iter(trials)), []
        for name, result in results.items():
            if result and result.verdict:
                found.append(result.verdict._replace(rule_set=name))
            elif result and name != first and (baseline := results[first]):
                is_twin = [t.rules for t in trials[name]] == [t.rules for t in trials[first]]
                gap = ZERO if is_twin else difference(result.figure, baseline.figure)
                found.append(
                    BalanceVerdict(name, verdicts.compared(gap, self.tolerance), first, gap)
                )
        return found


def _skill(
    key: str, text: str, metric: str, part: BalancePart, bar: float = _BAR
) -> BalanceQuestion:
    one, rest = part.matchups[0]
    measure = averaged(lambda trial: trial.skill(part) if part in trial.duels else None)
    played_by = f"one {one.policy} among {rest.policy or 'simple'} players"
    return BalanceQuestion(key, text, metric, measure, tolerance=bar, played_by=played_by)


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
SKILL_PAYS = BalanceQuestion(
    "skill_pays",
    "Does skill pay?",
    "the smallest of the three measures",
    least_of([each.measure for each in MEASURES]),
    {
        YES: "Skill pays{where}, by all three of our measures.",
        NO: "Skill pays little or nothing{where}, by all three of our measures.",
        UNRESOLVED: "Our three measures do not all show that skill pays{where}.",
    },
    played_by=_ALL_THREE,
)
SKILL_AGREED = BalanceQuestion(
    "skill_agreed",
    "Where does skill pay more?",
    "the direction that all three show, even within their threshold",
    lambda _: None,
    {
        MORE: "{high} rewards skill more than {low}, by all three.",
        ALIKE: "{low} and {high} reward skill about equally, by all three.",
        UNRESOLVED: "The three do not all show which rewards it more.",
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
POSITIONS = BalanceQuestion(
    "position_fairness",
    "Is a single round fair?",
    "rounds won from the most lopsided place in the turn order",
    worst_place,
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
    measure=partial(worst_place, names_last=False),
)
SEATS = BalanceQuestion(
    "seat_fairness",
    "Is a whole game fair?",
    "games won from the most lopsided seat",
    partial(worst_place, by_seat=True, names_last=False),
    {UNFAIR: "Over a whole game the seats are unfair{where}."},
    style="share",
)
COLUMNS = BalanceQuestion(
    "saving_columns",
    "Does saving high columns matter?",
    "wins in 100 lost by always taking the highest free column",
    either_way(lambda t: t.tactic_costs.get(parts.NO_SAVING.name), 0.01, "pays", "loses games"),
    {
        NO: "Saving high columns for later{where} is worth about nothing to our heuristic bot.",
        YES: "For our bot heuristic, saving high columns for later {direction}{where}.",
    },
    0.01,
    played_by="one heuristic that takes the highest free column, among plain ones",
)
SETS = BalanceQuestion(
    "sets_on_offer",
    "How many sets are on offer?",
    "different legal sets a turn",
    averaged(lambda trial: trial.equals.sets_per_turn),
    {MORE: "On average, {high} offers more sets to pick from on a turn than {low}{figures}."},
    1,
    "count",
)
COMEBACKS = BalanceQuestion(
    "comebacks",
    "Are there comebacks?",
    "games in which the last round overturns the lead",
    averaged(lambda trial: trial.equals.comebacks),
    style="share",
)
MOMENTUM = BalanceQuestion(
    "momentum",
    "Does a lead snowball or backfire?",
    "a leader's wins in 100, beyond what the points explain",
    either_way(lambda t: next(reversed(t.equals.momentum), None), _BAR, "snowballs", "backfires"),
    {YES: "A lead {direction}{where}."},
)
DOMINANCE = BalanceQuestion(
    "dominant_strategy",
    "Does one strategy dominate?",
    "extra wins in 100 for the best one, against its hardest rival",
    dominance,
    {YES: "Of the strategies that we tried, \u201c{direction}\u201d beats all others{where}."},
    played_by="heuristic, leaning one way, among copies that lean another",
)
_in_turns = partial(BalanceQuestion, tolerance=0.5, style="count")
LENGTH = _in_turns(
    "length",
    "How many turns?",
    "turns a round, all players together",
    averaged(lambda trial: trial.equals.per_round["turns"]),
)
CHOICES = _in_turns(
    "choices",
    "How many turns offer any choice?",
    "turns a round with a choice of sets",
    averaged(lambda trial: trial.equals.per_round["choices"]),
)
ANIMALS = BalanceQuestion(
    "animal_points",
    "What do animals score?",
    "share of all points",
    averaged(lambda trial: trial.equals.sources["animals"]),
    style="share",
)
SKILL_HEADLINE = (SKILL_PAYS, SKILL_AGREED)
HEADLINE = (*SKILL_HEADLINE, COLUMNS, SETS, DOMINANCE, MOMENTUM, SEATS, POSITIONS)
QUESTIONS = (
    *(SKILL_PAYS, SKILL_AGREED, *MEASURES, SKILL, POSITIONS, ORDER, SEATS, COLUMNS, DOMINANCE),
    *(COMEBACKS, MOMENTUM, SETS, CHOICES, LENGTH, ANIMALS),
)
