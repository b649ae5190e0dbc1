"""The balance study from start to finish."""

from rollsim.analyses.studies.analysis import Study
from rollsim.experiment.model import Experiment
from rollsim.games.bears.study import answer, method_sections, sections
from rollsim.games.bears.study.findings import findings_data
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.scope import Scope
from rollsim.games.bears.study.trials import TrialSchedule
from rollsim.games.bears.study.verdicts import summary_tones
from rollsim.report.content import Chapter, Section
from rollsim.runner.stages import Runner
from rollsim.text.words import listed

_SECTIONS = {
    "A cure for the turn order": sections.cures,
    "Skill, measured three ways": sections.skill,
    "Which tactics pay?": sections.tactics,
    "What the assumptions force": sections.forced,
    "Every question and its verdict": method_sections.every_verdict,
    "What if the assumed rules are wrong?": method_sections.other_rules,
    "How the verdicts were reached": method_sections.method,
}


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    schedule = TrialSchedule("balance", runner, games, experiment.seed, Scope(experiment))
    measured = Measurements(schedule)
    names = measured.names
    return Chapter(
        schedule.study,
        " against ".join(names) if len(names) == 2 else f"The balance of {listed(names)}",
        answer.claim_findings(measured, are_forced=False),
        [Section(title, list(blocks(measured))) for title, blocks in _SECTIONS.items()],
        list(answer.lead(measured)),
        findings_data(measured),
        tones=summary_tones(measured.verdicts.values(), names),
    )


STUDY = Study("balance", run_study)
