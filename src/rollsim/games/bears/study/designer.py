"""The designer's claims, each with a test that is fixed before a run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain

from rollsim.analysis.claims import Claim
from rollsim.games.bears.rules.options import HOLLANDICA, WUPPERTAL
from rollsim.games.bears.study import parts
from rollsim.games.bears.study.parts import Bot
from rollsim.games.bears.study.trials import Trial, Trials
from rollsim.games.bears.study.verdicts import Verdict
from rollsim.stats.intervals import Estimate, average, difference

_EXPERT_PLAYS = f"One expert (budget {parts.LADDER_BUDGET}) sits down among greedy players"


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
