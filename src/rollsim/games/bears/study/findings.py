"""The study's entry in findings.json."""

from typing import Any

from rollsim.games.bears.rules.options import starts_evenly
from rollsim.games.bears.study import answer, parts, questions
from rollsim.games.bears.study.claims import DESIGNER_CLAIMS
from rollsim.games.bears.study.equals import comebacks_by_chance
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.trials import BalanceTrial
from rollsim.games.bears.study.verdict_table import verdict_text
from rollsim.games.bears.study.verdicts import SHARE_TOLERANCE, fairness, overall
from rollsim.inputs.options import as_data

Data = dict[str, Any]  # in which shares are fractions of 1

_AS_MEASURED = (
    *("rounds", "games", "leader_wins", "shuffled_leader_wins", "lead_changes", "margin", "ties"),
    *("per_round", "sets_per_turn"),
)


def findings_data(measured: Measurements) -> Data:
    scope, first, claims = measured.scope, measured.counts[0], {}
    for claim in DESIGNER_CLAIMS:
        verdict = overall(measured.verdicts.get(claim.key, []))
        claims[claim.key] = claim.as_data() | {"verdict": verdict} | _judged(measured, claim.key)
    return {
        "answer": answer.opening(measured),
        "rule_sets": [
            {"name": each.name, "rules": as_data(each.options), "assumed": each.assumed(first)}
            for each in scope.rule_sets
        ],
        "rule_sets_left_out": scope.rule_sets_left_out,
        "players": scope.counts,
        "table": {each.key: _line(measured, each) for each in questions.QUESTIONS},
        "claims": claims,
        "cures": [
            {"rule_set": each.rule_set, "players": len(each.bonus), "rules": as_data(each.rules)}
            | {"position_wins": each.shares, "distance": each.distance, "verdict": each.verdict}
            for each in measured.cures
        ],
        "rule_books": [as_data(book.options) for book in measured.books],
        "measurements": [_trial(name, trial) for name, trial in measured.by_count],
        "multiples": {part.key: part.multiple for part in parts.PARTS},
    }


def _judged(measured: Measurements, key: str) -> Data:
    verdicts = [
        {"rule_set": each.rule_set}
        | ({"against": each.against} if each.against else {})
        | {"verdict": each.word, **(each.estimate.as_data() if each.estimate else {})}
        for each in measured.verdicts.get(key, [])
    ]
    mark, count = measured.marks.get(key), measured.book_counts.get(key)
    fared = mark and {"mark": mark.word, "text": mark.text, "by_variation": mark.by_variation}
    books = count and count._asdict() | {"share": count.holds / count.books}
    return {"verdicts": verdicts, "sensitivity": fared, "rule_books": books}


def _line(measured: Measurements, question: questions.BalanceQuestion) -> Data:
    return {
        "question": question.text,
        "metric": question.metric,
        "played_by": question.played_by,
        "threshold": question.tolerance,
        "verdict": verdict_text(measured, question),
        "figures": [
            {"rule_set": name, "of": result.label.rstrip(":") or None} | result.figure.as_data()
            for name, own in measured.trials.items()
            if (result := question.measure(own))
        ],
    } | _judged(measured, question.key)


def _trial(name: str, trial: BalanceTrial) -> Data:
    def duels(*wanted: parts.BalancePart) -> list[Data]:
        return [
            {"player": x.one, "among": x.field, "games": x.moments.games} | x.wins().as_data()
            for x in trial.duels_of(*wanted)
        ]

    equals, rules = trial.equals, trial.rules
    by_chance = comebacks_by_chance(trial.players, rules["rounds"]) if equals.momentum else None
    return {
        "rule_set": name,
        "players": trial.players,
        "position_wins": equals.positions,
        "position_verdict": fairness(equals.positions, SHARE_TOLERANCE),
        "seat_wins": equals.seats,
        "seat_verdict": fairness(equals.seats, SHARE_TOLERANCE),
        "rotation_forces_equality": starts_evenly(rules, trial.players),
        **{key: getattr(equals, key) for key in _AS_MEASURED},
        "comebacks_by_chance": by_chance,
        "point_shares": equals.sources,
        "simple_player": {"policy": trial.simple.policy, "params": trial.simple.params},
        "skill": duels(*parts.MEASURES),
        "ladder": duels(*parts.LADDER),
        "strategies": duels(*parts.STRATEGIES),
        "tactic_costs": trial.tactic_costs,
    }
