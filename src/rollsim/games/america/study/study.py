"""The stages of the `powers` study, in order, and the chapter that they make."""

from rollsim.analysis.claims import Judgment
from rollsim.experiment.model import Experiment
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import answer, card_sections, sections
from rollsim.games.america.study.card import RESCUE, measure_card
from rollsim.games.america.study.contest import choose_rule
from rollsim.games.america.study.data import findings_data
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.examples import find_examples
from rollsim.games.america.study.probes import run_probes
from rollsim.games.america.study.scope import EXPERT, Subject, subject_of
from rollsim.games.america.study.verdicts import judge_claims
from rollsim.games.america.study.whole_games import (
    GUARDS,
    NEVER,
    play_duel,
    play_ladder,
    play_timing,
    play_worth,
    worth_tables,
)
from rollsim.report.content import Chapter, Section
from rollsim.runner.stages import Runner


def prepare(experiment: Experiment) -> None:
    """Equip expert for all the rules that it will play under, so that a missing model shows now."""
    worth_tables(subject_of(experiment), EXPERT)


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    return write_chapter(gather_evidence(subject_of(experiment), games, runner))


def gather_evidence(subject: Subject, games: int, runner: Runner) -> Evidence:
    contest = choose_rule(subject, games, runner) if subject.rules[GUARDS] else None
    rule = contest.winner.condition if contest else NEVER
    return Evidence(
        subject,
        games,
        contest,
        ladder=play_ladder(subject, rule, games, runner),
        card=measure_card(subject, games, runner) if contest else None,
        examples=find_examples(subject, rule, games, runner) if contest else [],
        worth=play_worth(subject, games, runner),
        timing=play_timing(subject, games, runner),
        probes=run_probes(subject, games, runner),
        duel=play_duel(subject, games, runner),
    )


def write_chapter(evidence: Evidence) -> Chapter:
    judgments = judge_claims(evidence)
    return Chapter(
        "powers",
        "When to use a guard" if evidence.contest else "Guards and the other powers",
        answer.findings(evidence),
        _sections(evidence, judgments),
        answer.lead(evidence),
        findings_data(evidence, judgments),
    )


def _sections(evidence: Evidence, judgments: list[Judgment]) -> list[Section]:
    rules, card, found = evidence.subject.rules, evidence.card, []
    if card:
        found.append(card_sections.card_section(card, rules))
        if card.overall[RESCUE].forks:
            found.append(card_sections.rescue_section(card, rules))
        found.append(card_sections.examples_section(evidence.examples, rules))
        found.append(sections.ladder_section(evidence))
    if any(rules[power] for power in POWERS):
        found += [sections.worth_section(evidence), sections.timing_section(evidence)]
    found.append(sections.claims_section(judgments))
    if evidence.contest:
        found.append(sections.contest_section(evidence.contest))
    return [*found, sections.method_section(evidence, judgments)]
