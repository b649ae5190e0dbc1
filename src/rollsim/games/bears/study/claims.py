"""The designer's claims, each with a test that is fixed before a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from rollsim.analyses.studies.claims import CONTRADICTED, SUPPORTED, UNRESOLVED, Claim
from rollsim.games.bears.rules.options import HOLLANDICA, WUPPERTAL
from rollsim.games.bears.study import parts
from rollsim.games.bears.study.trials import BalanceTrial, Trials
from rollsim.games.bears.study.verdicts import SHARE_TOLERANCE, BalanceVerdict
from rollsim.stats.intervals import UNKNOWN, Estimate, average, difference

Effect = Callable[[BalanceTrial, Trials], Estimate | None]  # None where the claim says nothing
_EXPERT_PLAYS = (
    f"One expert (budget {parts.SKILL_BUDGET}) sits among the best simple players we tried"
)
_SECONDED = "; the other two measures of skill must agree"


@dataclass(frozen=True, kw_only=True)
class DesignerClaim(Claim):
    effects: Sequence[Effect]  # the first is judged, and any others must second its verdict
    seen: str  # a sentence on the effect, whose size stands for `{}`
    is_forced: bool = False  # the dice all but guarantee it, so support for it is no news

    def verdicts(self, trials: Trials) -> list[BalanceVerdict]:
        found = []
        for name, own in trials.items():
            if self.effects[0](own[0], trials):
                mean, *rest = (
                    average([f(t, trials) or UNKNOWN for t in own]) for f in self.effects
                )
                word = self.judge(mean).verdict
                if word == SUPPORTED and not all(each.low > SHARE_TOLERANCE for each in rest):
                    word = UNRESOLVED
                if word == CONTRADICTED and not all(each.high < self.threshold for each in rest):
                    word = UNRESOLVED
                found.append(BalanceVerdict(name, word, estimate=mean))
        return found


def _skill_gap(part: parts.BalancePart, trial: BalanceTrial, trials: Trials) -> Estimate | None:
    """Against the first rule set of Wuppertal, if there is one."""
    for other in chain(*trials.values()) if trial.rules["variant"] == HOLLANDICA else ():
        if other.rules["variant"] == WUPPERTAL and other.players == trial.players:
            return difference(trial.skill(part), other.skill(part))
    return None


def _skill_in_wuppertal(part: parts.BalancePart, trial: BalanceTrial, _: Trials) -> Estimate | None:
    return trial.skill(part) if trial.rules["variant"] == WUPPERTAL else None


def _tactic(key: str, statement: str, lacking: parts.Contender, bar: float) -> DesignerClaim:
    ((param, value),) = lacking.params.items()
    return DesignerClaim(
        key,
        statement,
        f"One heuristic among others gives up {lacking.name} ({param}: {value})",
        "how far its wins fall below an equal share",
        bar,
        is_tactic=True,
        effects=[lambda trial, _: trial.tactic_costs[lacking.name]],
        seen="For heuristic, it is worth {}.",
    )


DESIGNER_CLAIMS = (
    DesignerClaim(
        "hollandica_more_tactical",
        "Hollandica is far more tactical than Wuppertal.",
        f"{_EXPERT_PLAYS}, in each variant",
        f"its wins in Hollandica less those in Wuppertal{_SECONDED}",
        0.10,
        effects=[partial(_skill_gap, part) for part in parts.MEASURES],
        seen=f"{_EXPERT_PLAYS}. Its edge in Hollandica less that in Wuppertal is {{}}.",
    ),
    DesignerClaim(
        "wuppertal_rewards_skill",
        "Wuppertal too rewards skill.",
        _EXPERT_PLAYS,
        f"its wins beyond an equal share{_SECONDED}",
        0.05,
        effects=[partial(_skill_in_wuppertal, part) for part in parts.MEASURES],
        seen="Among the best simple players we tried, expert's edge over an equal share is {}.",
    ),
    _tactic(
        "rerolls_are_key", "Choosing which dice to re-roll is a key skill.", parts.NO_REROLL, 0.03
    ),
    _tactic(
        "animal_denial_pays", "Denying an opponent an animal pays.", parts.NO_ANIMAL_DENIAL, 0.01
    ),
    _tactic(
        "animal_set_matters", "The fight for the Best Animal Set matters.", parts.NO_ANIMALS, 0.03
    ),
    DesignerClaim(
        "some_luck",
        "Both variants have some luck.",
        _EXPERT_PLAYS,
        "the games that it still loses",
        0.05,
        effects=[lambda t, _: t.skill(parts.SIMPLE).shifted(1 / t.players).complement()],
        seen="Hardly a dice game could fail this: expert's simple rivals still get {}.",
        is_forced=True,
    ),
)
