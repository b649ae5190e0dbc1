"""The balance study from start to finish."""

from rollsim.analyses.studies.balance import answer, method, sections
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.findings import findings_data
from rollsim.analyses.studies.balance.scope import Scope
from rollsim.analyses.studies.balance.scorecard import scorecard
from rollsim.analyses.studies.balance.trials import TrialSchedule
from rollsim.experiment.model import Experiment
from rollsim.report.content import Block, Chapter, Paragraph, Section
from rollsim.runner.stages import Runner

_SECTIONS = {
    "The cure": sections.cure,
    "The designer's claims": sections.designer_claims,
    "Which assumed rules matter": sections.assumed_rules,
    "Method of the study": method.method,
    "The figures in full": method.figures,
    "The other rule books": method.other_rules,
}


def prepare(experiment: Experiment) -> None:
    """Solve or train now, so that a missing model shows before anything is written."""
    scope = Scope(experiment)
    for _, count, rules in scope.each():
        scope.table(rules, count)


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    evidence = Evidence(TrialSchedule("balance", runner, games, experiment.seed, Scope(experiment)))
    lead: list[Block] = [Paragraph(answer.answer(evidence), "answer")]
    if caveats := " ".join(answer.caveats(evidence)):
        lead.append(Paragraph(caveats))
    written = (Section(title, list(blocks(evidence))) for title, blocks in _SECTIONS.items())
    return Chapter(
        "balance",
        "Balance",
        [],
        [section for section in written if section.blocks],
        [*lead, scorecard(evidence)],
        findings_data(evidence),
        tones=sections.TONES,
    )
