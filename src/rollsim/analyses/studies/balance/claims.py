"""The designer's claims. A verdict is on an effect's direction, and its size is left to speak."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.guide import LUCK, SKILL, DesignerClaim, Settings
from rollsim.analyses.studies.balance.trials import CARELESS, TACTICS, Trial
from rollsim.analyses.studies.balance.verdicts import UNRESOLVED, all_of, by_name
from rollsim.analyses.studies.balance.words import mean_loss
from rollsim.stats.intervals import Estimate, average, difference
from rollsim.text.words import listed

SUPPORTED, CONTRADICTED, NOT_TESTED = "supported", "contradicted", "not tested"


class Tested(NamedTuple):
    claim: DesignerClaim
    verdict: str
    sizes: dict[str, Estimate]  # by rule set

    @property
    def metric(self) -> str:
        """The sizes follow these words."""
        return {
            SKILL: "A careless player's wins fall by",
            LUCK: "Among equal bots, the chance that new dice change the winner is",
        }.get(self.claim.measure, f"A bot that gives up {self.claim.measure} sees its wins fall by")

    @property
    def sentence(self) -> str:
        sizes = listed(f"{size.percent(0)} in {name}" for name, size in self.sizes.items())
        return f"{self.metric} {sizes}."


def tested_claims(evidence: Evidence) -> Iterator[Tested]:
    for claim in evidence.scope.guide.claims:
        strong, weaker = evidence.trials, evidence.second_opinion
        opinions = {SKILL: [strong, weaker], LUCK: [strong]}.get(claim.measure, [weaker])
        found = [
            (_sizes(claim, trials, claim.under), _sizes(claim, trials, claim.than))
            for trials in opinions
        ]
        own, others = found[0]
        if not own or (claim.than and not others):
            yield Tested(claim, NOT_TESTED, {})
            continue
        effects = [
            difference(size, next(iter(rivals.values()))) if claim.than else size
            for sizes, rivals in found
            for size in sizes.values()
        ]
        verdict = SUPPORTED if all_of(effects).sign > 0 else UNRESOLVED
        verdict = CONTRADICTED if all(each.sign < 0 for each in effects) else verdict
        yield Tested(claim, verdict, own | others if claim.than else own)


def _sizes(claim: DesignerClaim, trials: Sequence[Trial], picked: Settings) -> dict[str, Estimate]:
    sizes = {}
    for name, own in by_name(t for t in trials if picked.items() <= t.rules.items()).items():
        if claim.measure == SKILL:
            sizes[name] = mean_loss(own, CARELESS)
        elif claim.measure == LUCK:
            sizes[name] = average([trial.luck for trial in own])
        elif claim.measure in (costs := tactic_costs(own)):
            sizes[name] = costs[claim.measure]
    return sizes


def tactic_costs(trials: Sequence[Trial]) -> dict[str, Estimate]:
    """Averaged over the trials."""
    found: dict[str, list[Estimate]] = {}
    for loss in (each for trial in trials for each in trial.losses.get(TACTICS, ())):
        found.setdefault(loss.player.name, []).append(loss.size)
    return {name: average(sizes) for name, sizes in found.items()}
