"""The designer's claims, each with a test that is fixed before a run."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from rollsim.analysis.claims import Claim
from rollsim.games.bears.rules.options import HOLLANDICA, WUPPERTAL
from rollsim.games.bears.study import bots
from rollsim.games.bears.study.bots import Bot
from rollsim.games.bears.study.estimates import average, complement, difference
from rollsim.games.bears.study.trials import Trial, Trials
from rollsim.games.bears.study.verdicts import Verdict
from rollsim.stats.intervals import Estimate

_EXPERT_PLAYS = f"One expert (budget {bots.LADDER_BUDGET}) sits down among greedy players"


@dataclass(frozen=True)
class DesignerClaim:
    claim: Claim
    topic: str
    effect: Callable[[Trial, Trials], Estimate | None]  # None where the claim says nothing
    seen: str  # a sentence on the effect, whose size stands for `{}`

    @property
    def key(self) -> str:
        return self.claim.key

    def effects(self, trials: Trials) -> dict[str, list[Estimate]]:
        """By player count, for each rule set that the claim concerns."""
        return {
            name: effects
            for name, own in trials.items()
            if (effects := [each for trial in own if (each := self.effect(trial, trials))])
        }

    def verdicts(self, trials: Trials) -> list[Verdict]:
        means = {name: average(effects) for name, effects in self.effects(trials).items()}
        return [
            Verdict(name, self.claim.judge(mean).verdict, estimate=mean)
            for name, mean in means.items()
        ]


def _claim(
    key: str, statement: str, change: str, metric: str, threshold: float, is_tactic: bool = False
) -> Claim:
    return Claim(key, statement, change, metric, threshold, " in 100", 100, 1, is_tactic)


def _skill_gap(trial: Trial, trials: Trials) -> Estimate | None:
    """Against the first rule set of Wuppertal, if there is one."""
    if trial.rules["variant"] == HOLLANDICA:
        for other in chain(*trials.values()):
            if other.rules["variant"] == WUPPERTAL and other.players == trial.players:
                return difference(trial.skill, other.skill)
    return None


def _wuppertal_edge(trial: Trial, _trials: Trials) -> Estimate | None:
    return trial.skill_edge if trial.rules["variant"] == WUPPERTAL else None


def _tactic(key: str, statement: str, lacking: Bot, change: str, threshold: float) -> DesignerClaim:
    ((param, value),) = lacking.params.items()
    claim = _claim(
        key,
        statement,
        f"One heuristic among others {change} ({param}: {value})",
        "how far its wins fall below an equal share",
        threshold,
        is_tactic=True,
    )
    return DesignerClaim(
        claim,
        lacking.name,
        lambda trial, _trials: trial.tactic_costs[lacking.name],
        "For heuristic, it is worth {}.",
    )


DESIGNER_CLAIMS = (
    DesignerClaim(
        _claim(
            "hollandica_more_tactical",
            "Hollandica is far more tactical than Wuppertal.",
            f"{_EXPERT_PLAYS}, in each variant",
            "its wins in Hollandica less those in Wuppertal",
            0.10,
        ),
        "Hollandica being more tactical",
        _skill_gap,
        "Against greedy players, expert's edge is larger in Hollandica by {}.",
    ),
    DesignerClaim(
        _claim(
            "wuppertal_rewards_skill",
            "Wuppertal too rewards skill.",
            _EXPERT_PLAYS,
            "its wins beyond an equal share",
            0.05,
        ),
        "skill in Wuppertal",
        _wuppertal_edge,
        "Against greedy players, expert's edge over an equal share is {}.",
    ),
    DesignerClaim(
        _claim(
            "some_luck",
            "Both variants have some luck.",
            _EXPERT_PLAYS,
            "the games that it still loses",
            0.05,
        ),
        "some luck",
        lambda trial, _trials: complement(trial.skill),
        "Against one expert, the greedy players between them still get {}.",
    ),
    _tactic(
        "rerolls_are_key",
        "Choosing which dice to re-roll is a key skill.",
        bots.NO_REROLL,
        "keeps its best set and re-rolls other dice at random",
        0.03,
    ),
    _tactic(
        "animal_denial_pays",
        "Denying an opponent an animal pays.",
        bots.NO_ANIMAL_DENIAL,
        "pays no heed to the animals that opponents want",
        0.01,
    ),
    _tactic(
        "animal_set_matters",
        "The fight for the Best Animal Set matters.",
        bots.NO_ANIMALS,
        "sees no value in animals",
        0.03,
    ),
)
