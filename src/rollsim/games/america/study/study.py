"""The `powers` study from start to finish: its chapter, and its entry in findings.json."""

from collections.abc import Iterator
from typing import Any

from rollsim.analysis.claims import Judgment
from rollsim.analysis.studies import Schedule
from rollsim.experiment.model import Experiment
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import advice, answer, scope, sections
from rollsim.games.america.study.card import RESCUE, pocket_card, rescue
from rollsim.games.america.study.evidence import Evidence, worth_settings
from rollsim.games.america.study.examples import example_sheets
from rollsim.inputs.options import plain
from rollsim.report.content import Blocks, Chapter, Section
from rollsim.runner.stages import Runner


def prepare(experiment: Experiment) -> None:
    """Equip expert for all the rules that it will play under, so that a missing model shows now."""
    subject = scope.Subject(experiment)
    for changes in worth_settings(subject.rules).values():
        subject.table(scope.EXPERT, **changes)


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    schedule = Schedule("powers", runner, games, experiment.seed)
    subject = scope.Subject(experiment)
    evidence = Evidence(subject, schedule)
    judgments = advice.judge_claims(evidence, schedule)
    powers = {power.removesuffix("s"): _power(evidence, power) for power in POWERS}
    powers["guard"] = _guard_rule(evidence) | powers["guard"]
    claims = {each.claim.key: each.as_data() for each in judgments}
    return Chapter(
        schedule.study,
        "When to use a guard" if evidence.contest else "Guards and the other powers",
        answer.findings(evidence),
        [Section(title, list(blocks)) for title, blocks in _sections(evidence, judgments)],
        list(answer.lead(evidence)),
        {"rules": plain(subject.rules), "params": subject.params, **powers, "claims": claims},
    )


def _sections(evidence: Evidence, judgments: list[Judgment]) -> Iterator[tuple[str, Blocks]]:
    if card := evidence.card:
        yield "A pocket card", pocket_card(card)
        if card.overall[RESCUE].forks:
            yield "Guard or color change?", rescue(card)
        yield "Example sheets", example_sheets(evidence.examples, evidence.rules, evidence.games)
        yield "The ladder: from never to own judgment", sections.ladder(evidence)
    if evidence.subject.powers:
        yield "What each power is worth", sections.worth(evidence)
        yield "When to start spending", sections.timing(evidence)
    yield "Is the usual advice true?", sections.advice(judgments)
    if evidence.contest:
        yield "How the rule was chosen", sections.choice_of_rule(evidence.contest)
    yield "How the study was done", sections.method(evidence, judgments)


def _power(evidence: Evidence, power: str) -> dict[str, Any]:
    uses, worth, timing = evidence.rules[power], {}, {}
    for policy in scope.PLAYERS:
        each = [evidence.worth_of(power, rank, policy) for rank in evidence.ranks(power)]
        worth[policy] = {"all": evidence.total_worth(power, policy), "each": each}
        costs = evidence.start_costs(power, policy) if uses else {}
        timing[policy] = [{"from_round": first} | cost.as_data() for first, cost in costs.items()]
    return {"uses": uses, "worth": worth, "timing": timing}


def _guard_rule(evidence: Evidence) -> dict[str, Any]:
    rule, contest, card = evidence.rule, evidence.contest, evidence.card
    return {
        "rule": rule,
        "words": contest.winner.words if contest else None,
        **evidence.ladder[scope.EXPERT].score(rule).as_data(),
        "games": scope.LADDER.games(evidence.games),
        "saves_against_never": evidence.ladder_saving(rule, scope.NEVER),
        "saves_against_stuck": evidence.ladder_saving(rule, scope.WHEN_STUCK),
        "costs_against_expert": evidence.ladder_saving(scope.OWN_JUDGMENT, rule),
        "close_rivals": [each.condition for each in contest.close_rivals] if contest else [],
        "ladder": {
            policy: {rung: ladder.score(rung) for rung in ladder.rows}
            for policy, ladder in evidence.ladder.items()
        },
        "card": {kind: card.as_data(kind) for kind in card.boxes} if card else {},
        "examples": [{"picked_as": k} | x.saving.as_data() for k, x in evidence.examples.items()],
    }
