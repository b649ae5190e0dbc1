"""The balance study from start to finish."""

from rollsim.experiment.model import Experiment
from rollsim.games.bears.study import answer, duel_sections, method_sections, play_sections
from rollsim.games.bears.study.data import findings_data
from rollsim.games.bears.study.parts import DUELS
from rollsim.games.bears.study.results import Results
from rollsim.games.bears.study.scope import scope_of
from rollsim.games.bears.study.sensitivity import vary_rules
from rollsim.games.bears.study.trials import Schedule
from rollsim.report.content import Chapter
from rollsim.runner.stages import Runner

_SECTIONS = (
    duel_sections.skill,
    play_sections.fairness,
    play_sections.tension,
    duel_sections.strategies,
    play_sections.length_and_points,
    duel_sections.designers_claims,
    method_sections.sensitivity,
    method_sections.method,
)


def prepare(experiment: Experiment) -> None:
    """Every experiment of Rolling Bears can be studied: its bots need no training."""


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    scope = scope_of(experiment)
    schedule = Schedule(runner, games, experiment.seed, scope.counts, scope.guests)
    trials = schedule.start(scope.rule_sets)
    for part in DUELS:
        schedule.add(part, trials)
    return chapter_of(Results(scope, games, trials, vary_rules(schedule, scope.rule_sets, trials)))


def chapter_of(results: Results) -> Chapter:
    return Chapter(
        "balance",
        answer.title(results),
        answer.claim_findings(results),
        [section(results) for section in _SECTIONS],
        answer.lead(results),
        findings_data(results),
    )
