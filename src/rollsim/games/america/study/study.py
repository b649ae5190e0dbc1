"""The `powers` study from start to finish: its chapter, and its entry in findings.json."""

from collections.abc import Iterator
from typing import Any

from rollsim.analysis.claims import Judgment
from rollsim.analysis.parts import Schedule
from rollsim.analysis.studies import Blocks
from rollsim.engine.table import Rules
from rollsim.experiment.model import Experiment
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import answer, card_sections, scope, sections
from rollsim.games.america.study.card import RESCUE, Card
from rollsim.games.america.study.evidence import Evidence, gather_evidence, worth_settings
from rollsim.games.america.study.scope import EXPERT, GUARDS, NEVER, OWN_JUDGMENT, WHEN_STUCK
from rollsim.games.america.study.verdicts import judge_claims
from rollsim.inputs.options import plain
from rollsim.report.content import Chapter, Section
from rollsim.runner.stages import Runner

_KEYS = dict(zip(POWERS, ("guard", "dupe", "color_change"), strict=True))


def prepare(experiment: Experiment) -> None:
    """Equip expert for all the rules that it will play under, so that a missing model shows now."""
    subject = scope.subject_of(experiment)
    for changes in worth_settings(subject.rules).values():
        subject.table(EXPERT, **changes)


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    schedule = Schedule("powers", runner, games, experiment.seed)
    evidence = gather_evidence(scope.subject_of(experiment), schedule)
    judgments = judge_claims(evidence)
    return Chapter(
        schedule.study,
        "When to use a guard" if evidence.contest else "Guards and the other powers",
        answer.findings(evidence),
        [Section(title, list(blocks)) for title, blocks in _sections(evidence, judgments)],
        list(answer.lead(evidence)),
        _findings_data(evidence, judgments),
    )


def _sections(evidence: Evidence, judgments: list[Judgment]) -> Iterator[tuple[str, Blocks]]:
    if card := evidence.card:
        yield "A pocket card", card_sections.pocket_card(card, evidence.subject.rules)
        if card.overall[RESCUE].forks:
            yield "Guard or color change?", card_sections.rescue(card, evidence.subject.rules)
        yield "Example sheets", card_sections.example_sheets(evidence)
        yield "The ladder: from never to own judgment", sections.ladder(evidence)
    if evidence.subject.powers:
        yield "What each power is worth", sections.worth(evidence)
        yield "When to start spending", sections.timing(evidence)
    yield "Is the usual advice true?", sections.advice(judgments)
    if evidence.contest:
        yield "How the rule was chosen", sections.choice_of_rule(evidence.contest)
    yield "How the study was done", sections.method(evidence, judgments)


def _findings_data(evidence: Evidence, judgments: list[Judgment]) -> dict[str, Any]:
    subject = evidence.subject
    data = {_KEYS[power]: _power(evidence, power) for power in POWERS}
    data[_KEYS[GUARDS]] = _guard_rule(evidence) | data[_KEYS[GUARDS]]
    about = {"rules": plain(subject.rules), "params": subject.params}
    return about | data | {"claims": {each.claim.key: each.as_data() for each in judgments}}


def _power(evidence: Evidence, power: str) -> dict[str, Any]:
    uses = evidence.subject.rules[power]
    worth = {
        policy: {
            "all": evidence.total_worth(power, policy).as_data(),
            "each": [evidence.worth_of(power, k, policy).as_data() for k in evidence.ranks(power)],
        }
        for policy in scope.PLAYERS
    }
    timing = {
        policy: [
            {"from_round": first} | cost.as_data()
            for first, cost in (evidence.start_costs(power, policy) if uses else {}).items()
        ]
        for policy in scope.PLAYERS
    }
    return {"uses": uses, "worth": worth, "timing": timing}


def _guard_rule(evidence: Evidence) -> dict[str, Any]:
    rule, contest = evidence.rule, evidence.contest
    return {
        "rule": rule,
        "words": contest.winner.words if contest else None,
        **evidence.ladder[EXPERT].score(rule).as_data(),
        "games": scope.LADDER.games(evidence.games),
        "saves_against_never": evidence.ladder_saving(rule, NEVER).as_data(),
        "saves_against_stuck": evidence.ladder_saving(rule, WHEN_STUCK).as_data(),
        "costs_against_expert": evidence.ladder_saving(OWN_JUDGMENT, rule).as_data(),
        "close_rivals": [each.condition for each in contest.close_rivals] if contest else [],
        "ladder": {
            policy: {rung: ladder.score(rung).as_data() for rung in ladder.rows}
            for policy, ladder in evidence.ladder.items()
        },
        "card": _card(evidence.card, evidence.subject.rules) if evidence.card else {},
        "examples": [
            {"picked_as": kind} | each.saving.as_data() for kind, each in evidence.examples.items()
        ],
    }


def _card(card: Card, rules: Rules) -> dict[str, Any]:
    return {
        kind: {
            "overall": card.overall[kind].as_data(),
            "by_number": {pair: found.as_data() for pair, found in card.by_number[kind].items()},
            "boxes": [
                {"rounds": list(span), "guards_left": stock} | box.as_data()
                for span, row in zip(scope.periods(rules), boxes, strict=True)
                for stock, box in enumerate(row, 1)
            ],
        }
        for kind, boxes in card.boxes.items()
    }
