"""The questions and the designer's claims, each with a test that is fixed before a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

from rollsim.analysis.claims import UNRESOLVED, Claim
from rollsim.games.bears.rules.options import HOLLANDICA, WUPPERTAL
from rollsim.games.bears.study import parts, verdicts
from rollsim.games.bears.study.parts import Bot
from rollsim.games.bears.study.trials import Trial, Trials
from rollsim.games.bears.study.verdicts import ALIKE, FAIR, MORE, NO, UNFAIR, YES, Verdict
from rollsim.stats.intervals import ZERO, Estimate, average, difference

SHARE_TOLERANCE = 0.02
SKILL_TOLERANCE = 0.05
TURN_TOLERANCE = 0.5
ORDINALS = ("1st", "2nd", "3rd", "4th")
_EXPERT_PLAYS = f"One expert (budget {parts.LADDER_BUDGET}) sits down among greedy players"


class Reading(NamedTuple):
    """One rule set's answer to a question. With no `word`, it is compared with the first's."""

    figure: Estimate
    label: str = ""
    word: str = ""
    only: str = ""


Reader = Callable[[Sequence[Trial]], Reading | None]  # None where the question does not arise


@dataclass(frozen=True)
class Question:
    key: str
    topic: str
    text: str
    metric: str
    reading: Reader
    # What the opening says, by verdict. A comparison's LESS is told as the other side's MORE.
    sentences: Mapping[str, str] = field(default_factory=dict)
    test: str = ""  # `{}` stands for the tolerance
    tolerance: float = SHARE_TOLERANCE
    style: str = "share"  # or "gap", in wins per 100 games, or "count"
    played_by: str = "heuristic in every seat"

    def verdicts(self, trials: Trials) -> list[Verdict]:
        readings = {name: self.reading(own) for name, own in trials.items()}
        first, found = next(iter(trials)), []
        for name, reading in readings.items():
            if reading and reading.word:
                found.append(Verdict(name, reading.word, only=reading.only))
            elif reading and name != first and (baseline := readings[first]):
                is_twin = [t.rules for t in trials[name]] == [t.rules for t in trials[first]]
                gap = ZERO if is_twin else difference(reading.figure, baseline.figure)
                found.append(Verdict(name, verdicts.compared(gap, self.tolerance), first, gap))
        return found

    def widest_at(self, high: Sequence[Trial], low: Sequence[Trial]) -> int | None:
        """The player count at which one rule set's lead is surely its widest, if there is one."""
        gaps = {
            one.players: difference(first.figure, second.figure)
            for one, other in zip(high, low, strict=True)
            if (first := self.reading([one])) and (second := self.reading([other]))
        }
        widest, *rest = sorted(gaps, key=lambda players: -gaps[players].mean)
        return widest if rest and all(gaps[widest].low > gaps[n].high for n in rest) else None

    @property
    def test_text(self) -> str:
        return self.test.format(f"{self.tolerance * (1 if self.style == 'count' else 100):g}")


def _averaged(figure: Callable[[Trial], Estimate | None]) -> Reader:
    def read(trials: Sequence[Trial]) -> Reading | None:
        figures = [each for trial in trials if (each := figure(trial))]
        return Reading(average(figures)) if figures else None

    return read


def _momentum(trials: Sequence[Trial]) -> Reading | None:
    if not (gaps := [gap for trial in trials for gap in trial.equals.momentum[-1:]]):
        return None
    return Reading(average(gaps), word=verdicts.beyond(average(gaps), SHARE_TOLERANCE))


def _worst_place(shares_of: Callable[[Trial], list[Estimate]]) -> Reader:
    """Fair only if so at every player count. The figure is the share furthest from equal."""

    def read(trials: Sequence[Trial]) -> Reading:
        places = [(t, *place) for t in trials for place in enumerate(shares_of(t))]
        trial, place, share = max(places, key=lambda p: round(abs(p[2].mean - p[0].equal_share), 9))
        words = {t.players: verdicts.fairness(shares_of(t), SHARE_TOLERANCE) for t in trials}
        unfair = [players for players, word in words.items() if word == UNFAIR]
        word = UNFAIR if unfair else UNRESOLVED if UNRESOLVED in words.values() else FAIR
        only = verdicts.with_players(unfair) if 0 < len(unfair) < len(trials) else ""
        return Reading(share, f"{ORDINALS[place]} of {trial.players}:", word, only)

    return read


def mean_edges(trials: Sequence[Trial], strategy: str) -> dict[str, Estimate]:
    """By field: a strategy's wins beyond an equal share, averaged over the player counts."""
    by_count = [trial.edges(strategy) for trial in trials]
    return {rest: average([edges[rest] for edges in by_count]) for rest in by_count[0]}


def _leaning_edges(trials: Sequence[Trial]) -> dict[str, dict[str, Estimate]]:
    return {bot.name: mean_edges(trials, bot.name) for bot in parts.leanings(trials[0].rules)}


def worst_results(trials: Sequence[Trial]) -> list[tuple[str, str, Estimate]]:
    """Each one-idea strategy with its hardest field and its edge there, the best first."""
    worst = [
        (name, *min(by_field.items(), key=lambda item: item[1].mean))
        for name, by_field in _leaning_edges(trials).items()
    ]
    return sorted(worst, key=lambda each: -each[2].mean)


def beats_every_field_met(trials: Sequence[Trial]) -> bool:
    """Whether some strategy surely does."""
    rows = _leaning_edges(trials).values()
    return any(all(edge.low > SHARE_TOLERANCE for edge in row.values()) for row in rows)


def dominance(trials: Sequence[Trial]) -> Reading:
    rows = _leaning_edges(trials).values()
    all_fall_short = all(any(edge.high < SHARE_TOLERANCE for edge in row.values()) for row in rows)
    word = YES if beats_every_field_met(trials) else NO if all_fall_short else UNRESOLVED
    name, _, edge = worst_results(trials)[0]
    return Reading(edge, f"{name}:", word)


def _comparing(unit: str, tolerance: float = SHARE_TOLERANCE) -> partial[Question]:
    test = f"More if the gap is surely over {{}} {unit}; alike if it is surely under that."
    return partial(Question, test=test, tolerance=tolerance)


_FAIR_TEST = (
    "Fair if every {place} is surely within {{}} wins in 100 of an equal share; "
    "unfair if one is surely further off."
)
_in_turns = partial(_comparing("turns", TURN_TOLERANCE), style="count")

SKILL = _comparing("wins in 100", SKILL_TOLERANCE)(
    "skill",
    "skill",
    "Does skill pay?",
    "extra wins in 100 for one expert among greedy players",
    _averaged(lambda trial: trial.skill_edge),
    {
        MORE: "{high} rewards skill more than {low} does{where}.",
        ALIKE: "{low} and {high} reward skill about equally.",
    },
    style="gap",
    played_by="one expert among greedy players",
)
POSITIONS = Question(
    "position_fairness",
    "a fair turn order",
    "Is a single round fair?",
    "rounds won from the most lopsided place in the turn order",
    _worst_place(lambda trial: trial.equals.positions),
    {
        FAIR: "Within a round, the turn order is fair{where}.",
        UNFAIR: "Within a round, the turn order is unfair{where}{last}.",
    },
    _FAIR_TEST.format(place="place"),
)
SEATS = Question(
    "seat_fairness",
    "fair seats",
    "Is a whole game fair?",
    "games won from the most lopsided seat",
    _worst_place(lambda trial: trial.equals.seats),
    {
        FAIR: "Over a whole game the seats are fair{where}{rotation}.",
        UNFAIR: "Over a whole game the seats are unfair{where}.",
    },
    _FAIR_TEST.format(place="seat"),
)
COMEBACKS = _comparing("games in 100")(
    "comebacks",
    "comebacks",
    "Are there comebacks?",
    "games in which the last round overturns the lead",
    _averaged(lambda trial: trial.equals.comebacks),
    {
        MORE: "{high} has more comebacks than {low}{where}.",
        ALIKE: "Comebacks are about as common in {low} as in {high}.",
    },
)
MOMENTUM = Question(
    "momentum",
    "snowballing",
    "Does a lead snowball or backfire?",
    "a leader's wins in 100, beyond what the points explain",
    _momentum,
    {YES: "A lead changes how the last round goes{where}."},
    "Yes if, for the leader before the last round, the gap is surely over {} wins in 100 either "
    "way; no if it is surely under that.",
    style="gap",
)
DOMINANCE = Question(
    "dominant_strategy",
    "a dominant strategy",
    "Does one strategy dominate?",
    "extra wins in 100 for the best one, against its hardest rival",
    dominance,
    {
        YES: "One of the strategies that we tried beats all the others{where}.",
        NO: "Of the strategies that push a single idea, none that we tried dominates{nowhere}.",
    },
    "Yes if one is surely more than {} wins in 100 above an equal share against every other "
    "field; no if each surely falls short of that against some field.",
    style="gap",
    played_by="heuristic, leaning one way, among copies that lean another",
)
LENGTH = _in_turns(
    "length",
    "length",
    "How many turns?",
    "turns a round, all players together",
    _averaged(lambda trial: trial.equals.per_round["turns"]),
)
CHOICES = _in_turns(
    "choices",
    "choices",
    "How many choices?",
    "turns a round with a choice of sets",
    _averaged(lambda trial: trial.equals.per_round["choices"]),
)
ANIMALS = _comparing("points in 100")(
    "animal_points",
    "animal points",
    "What do animals score?",
    "share of all points",
    _averaged(lambda trial: trial.equals.sources["animals"]),
)
QUESTIONS = (SKILL, POSITIONS, SEATS, COMEBACKS, MOMENTUM, DOMINANCE, LENGTH, CHOICES, ANIMALS)


@dataclass(frozen=True, kw_only=True)
class DesignerClaim(Claim):
    topic: str
    effect: Callable[[Trial, Trials], Estimate | None]  # None where the claim says nothing
    seen: str  # a sentence on the effect, whose size stands for `{}`

    def effects(self, trials: Trials) -> dict[str, list[Estimate]]:
        """By player count, for each rule set that the claim concerns."""
        return {
            name: effects
            for name, own in trials.items()
            if (effects := [each for trial in own if (each := self.effect(trial, trials))])
        }

    def verdicts(self, trials: Trials) -> list[Verdict]:
        means = {name: average(effects) for name, effects in self.effects(trials).items()}
        return [Verdict(name, self.judge(x).verdict, estimate=x) for name, x in means.items()]


_claim = partial(DesignerClaim, unit=" in 100", scale=100, digits=1)


def _skill_gap(trial: Trial, trials: Trials) -> Estimate | None:
    """Against the first rule set of Wuppertal, if there is one."""
    if trial.rules["variant"] == HOLLANDICA:
        for other in chain(*trials.values()):
            if other.rules["variant"] == WUPPERTAL and other.players == trial.players:
                return difference(trial.skill, other.skill)
    return None


def _tactic(key: str, statement: str, lacking: Bot, change: str, threshold: float) -> DesignerClaim:
    ((param, value),) = lacking.params.items()
    return _claim(
        key,
        statement,
        f"One heuristic among others {change} ({param}: {value})",
        "how far its wins fall below an equal share",
        threshold,
        is_tactic=True,
        topic=lacking.name,
        effect=lambda trial, _: trial.tactic_costs[lacking.name],
        seen="For heuristic, it is worth {}.",
    )


DESIGNER_CLAIMS = (
    _claim(
        "hollandica_more_tactical",
        "Hollandica is far more tactical than Wuppertal.",
        f"{_EXPERT_PLAYS}, in each variant",
        "its wins in Hollandica less those in Wuppertal",
        0.10,
        topic="Hollandica being more tactical",
        effect=_skill_gap,
        seen="Against greedy players, expert's edge is larger in Hollandica by {}.",
    ),
    _claim(
        "wuppertal_rewards_skill",
        "Wuppertal too rewards skill.",
        _EXPERT_PLAYS,
        "its wins beyond an equal share",
        0.05,
        topic="skill in Wuppertal",
        effect=lambda trial, _: trial.skill_edge if trial.rules["variant"] == WUPPERTAL else None,
        seen="Against greedy players, expert's edge over an equal share is {}.",
    ),
    _claim(
        "some_luck",
        "Both variants have some luck.",
        _EXPERT_PLAYS,
        "the games that it still loses",
        0.05,
        topic="some luck",
        effect=lambda trial, _: trial.skill.complement(),
        seen="Against one expert, the greedy players between them still get {}.",
    ),
    _tactic(
        "rerolls_are_key",
        "Choosing which dice to re-roll is a key skill.",
        parts.NO_REROLL,
        "keeps its best set and re-rolls other dice at random",
        0.03,
    ),
    _tactic(
        "animal_denial_pays",
        "Denying an opponent an animal pays.",
        parts.NO_ANIMAL_DENIAL,
        "pays no heed to the animals that opponents want",
        0.01,
    ),
    _tactic(
        "animal_set_matters",
        "The fight for the Best Animal Set matters.",
        parts.NO_ANIMALS,
        "sees no value in animals",
        0.03,
    ),
)
