"""The study's entry in findings.json."""

from typing import Any

from rollsim.analysis.claims import Judgment, claims_data
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study.card import NUMBER_PAIRS, Card
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.scope import EXPERT, LADDER, PLAYERS, periods
from rollsim.games.america.study.whole_games import GUARDS, NEVER, OWN_JUDGMENT, WHENEVER_STUCK
from rollsim.inputs.options import plain

_KEYS = dict(zip(POWERS, ("guard", "dupe", "color_change"), strict=True))


def findings_data(evidence: Evidence, judgments: list[Judgment]) -> dict[str, Any]:
    subject = evidence.subject
    data = {_KEYS[power]: _power(evidence, power) for power in POWERS}
    data[_KEYS[GUARDS]] = _guard_rule(evidence) | data[_KEYS[GUARDS]]
    about = {"rules": plain(subject.rules), "params": subject.params}
    return about | data | {"claims": claims_data(judgments)}


def _power(evidence: Evidence, power: str) -> dict[str, Any]:
    uses = evidence.subject.rules[power]
    worth = {
        policy: {
            "all": evidence.total_worth(power, policy).as_data(),
            "each": [evidence.worth_of(power, k, policy).as_data() for k in evidence.ranks(power)],
        }
        for policy in PLAYERS
    }
    timing = {
        policy: [
            {"from_round": first} | cost.as_data()
            for first, cost in (evidence.start_costs(power, policy) if uses else {}).items()
        ]
        for policy in PLAYERS
    }
    return {"uses": uses, "worth": worth, "timing": timing}


def _guard_rule(evidence: Evidence) -> dict[str, Any]:
    rule, contest = evidence.rule, evidence.contest
    return {
        "rule": rule,
        "words": contest.winner.words if contest else None,
        **evidence.ladder[EXPERT].score(rule).as_data(),
        "games": LADDER.games(evidence.games),
        "saves_against_never": evidence.ladder_saving(rule, NEVER).as_data(),
        "saves_against_stuck": evidence.ladder_saving(rule, WHENEVER_STUCK).as_data(),
        "costs_against_expert": evidence.ladder_saving(OWN_JUDGMENT, rule).as_data(),
        "close_rivals": [each.condition for each in contest.close_rivals] if contest else [],
        "ladder": {
            policy: {rung: ladder.score(rung).as_data() for rung in ladder.rows}
            for policy, ladder in evidence.ladder.items()
        },
        "card": _card(evidence.card, periods(evidence.subject.rules)) if evidence.card else {},
        "examples": [
            {"picked_as": each.kind} | each.saving.as_data() for each in evidence.examples
        ],
    }


def _card(card: Card, spans: list[range]) -> dict[str, Any]:
    return {
        kind: {
            "overall": card.overall[kind].as_data(),
            "by_number": {
                pair: found.as_data()
                for pair, found in zip(NUMBER_PAIRS, card.by_number[kind], strict=True)
            },
            "boxes": [
                {"rounds": list(span), "guards_left": stock} | box.as_data()
                for span, row in zip(spans, boxes, strict=True)
                for stock, box in enumerate(row, 1)
            ],
        }
        for kind, boxes in card.boxes.items()
    }
