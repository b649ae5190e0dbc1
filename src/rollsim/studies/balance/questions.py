"""The lines of the answer: what each measures, and how it is judged. All is fixed before a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rollsim.core.intervals import Estimate
from rollsim.studies.balance import bots
from rollsim.studies.balance.estimates import difference
from rollsim.studies.balance.trials import Trial, Trials
from rollsim.studies.balance.verdicts import (
    ALIKE,
    FAIR,
    MORE,
    NO,
    UNFAIR,
    YES,
    Verdict,
    any_beyond,
    compared,
    fairness,
)
from rollsim.studies.claims import UNRESOLVED

SHARE_TOLERANCE = 0.02
SKILL_TOLERANCE = 0.05
TURN_TOLERANCE = 0.5
_NO_GAP = Estimate(0, 0, 0)


@dataclass(frozen=True)
class Question:
    """With a `judge`, each rule set is judged alone. Without, each is compared with the first."""

    key: str
    topic: str
    text: str
    metric: str
    figure: Callable[[Trial], Estimate | None]  # None where the question does not arise
    tolerance: float
    test: str  # `{}` stands for the tolerance
    # What the opening says, by verdict. A comparison's LESS is told as the other side's MORE.
    sentences: Mapping[str, str]
    judge: Callable[[Trial, float], str] | None = None
    style: str = "share"  # or "gap", in wins per 100 games, or "count"
    played_by: str = "heuristic in every seat"

    def verdicts(self, trials: Trials) -> list[Verdict]:
        first = next(iter(trials))[0]
        verdicts = []
        for (name, players), trial in trials.items():
            figure, other = self.figure(trial), trials[first, players]
            if figure is None:
                continue
            if self.judge:
                verdicts.append(Verdict(name, players, self.judge(trial, self.tolerance)))
            elif name != first and (baseline := self.figure(other)):
                gap = _NO_GAP if trial.rules == other.rules else difference(figure, baseline)
                verdicts.append(Verdict(name, players, compared(gap, self.tolerance), first, gap))
        return verdicts

    @property
    def test_text(self) -> str:
        return self.test.format(f"{self.tolerance * (1 if self.style == 'count' else 100):g}")


def _highest(estimates: Sequence[Estimate]) -> Estimate:
    return max(estimates, key=lambda each: each.mean)


def _widest_momentum(trial: Trial) -> Estimate | None:
    return max(trial.course.momentum, key=lambda each: abs(each.mean), default=None)


def hardest_field(trial: Trial, strategy: str) -> tuple[str, Estimate]:
    """The field against which a strategy does worst, and its edge there."""
    return min(trial.edges(strategy).items(), key=lambda item: item[1].mean)


def best_leaning(trial: Trial) -> str:
    """The one-idea strategy whose worst result is best."""
    names = [bot.name for bot in bots.leanings(trial.rules)]
    return max(names, key=lambda name: hardest_field(trial, name)[1].mean)


def _dominance(trial: Trial, tolerance: float) -> str:
    edges = [trial.edges(bot.name).values() for bot in bots.leanings(trial.rules)]
    if any(all(edge.low > tolerance for edge in own) for own in edges):
        return YES
    return NO if all(any(edge.high < tolerance for edge in own) for own in edges) else UNRESOLVED


_FAIR_TEST = (
    "Fair if every {place} is surely within {{}} wins in 100 of an equal share; "
    "unfair if one is surely further off."
)
_GAP_TEST = "More if the gap is surely over {{}} {unit}; alike if it is surely under that."

SKILL = Question(
    "skill",
    "skill",
    "Does skill pay?",
    "games won by one expert among greedy players",
    lambda trial: trial.skill,
    SKILL_TOLERANCE,
    _GAP_TEST.format(unit="wins in 100"),
    {
        MORE: "{high} rewards skill more than {low}{where}.",
        ALIKE: "{low} and {high} reward skill about equally{where}.",
    },
    played_by=f"one expert (budget {bots.LADDER_BUDGET}) among greedy players",
)
POSITIONS = Question(
    "position_fairness",
    "turn order",
    "Is the turn order in a round fair?",
    "rounds won from the best place in the order",
    lambda trial: _highest(trial.course.positions),
    SHARE_TOLERANCE,
    _FAIR_TEST.format(place="place"),
    {
        FAIR: "Within a round, the turn order is fair{where}.",
        UNFAIR: "Within a round, the turn order is unfair{where}.",
    },
    lambda trial, tolerance: fairness(trial.course.positions, tolerance),
)
SEATS = Question(
    "seat_fairness",
    "seats",
    "Are the seats fair over a game?",
    "games won from the best seat",
    lambda trial: _highest(trial.course.seats),
    SHARE_TOLERANCE,
    _FAIR_TEST.format(place="seat"),
    {
        FAIR: "Over a whole game the seats are fair{where}{rotation}.",
        UNFAIR: "Over a whole game the seats are unfair{where}.",
    },
    lambda trial, tolerance: fairness(trial.course.seats, tolerance),
)
COMEBACKS = Question(
    "comebacks",
    "comebacks",
    "Are there comebacks?",
    "games in which the last round overturns the lead",
    lambda trial: trial.course.comebacks,
    SHARE_TOLERANCE,
    _GAP_TEST.format(unit="games in 100"),
    {
        MORE: "{high} has more comebacks than {low}{where}.",
        ALIKE: "Comebacks are about as common in {low} as in {high}{where}.",
    },
)
MOMENTUM = Question(
    "momentum",
    "snowballing",
    "Does a lead snowball or backfire?",
    "the leader's extra wins in 100 games, against shuffled rounds",
    _widest_momentum,
    SHARE_TOLERANCE,
    "Yes if, after some round, the gap is surely over {} wins in 100; no if it is surely under "
    "that after every round.",
    {YES: "A lead changes how later rounds go{where}."},
    lambda trial, tolerance: any_beyond(trial.course.momentum, tolerance, YES, NO),
    style="gap",
)
DOMINANCE = Question(
    "dominant_strategy",
    "strategies",
    "Does one strategy dominate?",
    "games won by the best one-idea strategy against its hardest field",
    lambda trial: hardest_field(trial, best_leaning(trial))[1].shifted(trial.equal_share),
    SHARE_TOLERANCE,
    "Yes if one is surely more than {} wins in 100 above an equal share against every other "
    "field; no if each surely falls short of that against some field.",
    {
        YES: "One of the strategies that we tried beats all the others{where}.",
        NO: "No one-idea strategy that we tried dominates{where}.",
    },
    _dominance,
    played_by="heuristic, leaning one way, among copies that lean another",
)
LENGTH = Question(
    "length",
    "length",
    "How long is a round?",
    "turns, of all players together",
    lambda trial: trial.course.per_round("turns"),
    TURN_TOLERANCE,
    _GAP_TEST.format(unit="turns"),
    {},
    style="count",
)
CHOICES = Question(
    "choices",
    "choices",
    "How many real choices?",
    "turns in a round with two or more sets to pick from",
    lambda trial: trial.course.per_round("choices"),
    TURN_TOLERANCE,
    _GAP_TEST.format(unit="turns"),
    {},
    style="count",
)
ANIMAL_POINTS = Question(
    "animal_points",
    "animal points",
    "How much do animals score?",
    "their share of all points",
    lambda trial: trial.course.sources["animals"],
    SHARE_TOLERANCE,
    _GAP_TEST.format(unit="points in 100"),
    {},
)
QUESTIONS = (
    *(SKILL, POSITIONS, SEATS, COMEBACKS, MOMENTUM),
    *(DOMINANCE, LENGTH, CHOICES, ANIMAL_POINTS),
)


def rotation_is_even(trial: Trial) -> bool:
    """Whether every seat has every place in the turn order equally often."""
    return bool(trial.rules["rounds"] % trial.players == 0)
