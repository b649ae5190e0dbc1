"""The study's entry in findings.json. Shares are fractions of 1."""

from typing import Any

from rollsim.games.bears.study import answer, parts
from rollsim.games.bears.study.designer import DESIGNER_CLAIMS, DesignerClaim
from rollsim.games.bears.study.estimates import Duel
from rollsim.games.bears.study.method_sections import assumed_options
from rollsim.games.bears.study.questions import (
    QUESTIONS,
    SHARE_TOLERANCE,
    Question,
    rotation_is_even,
)
from rollsim.games.bears.study.results import Results
from rollsim.games.bears.study.sensitivity import Judged
from rollsim.games.bears.study.trials import Names, Trial
from rollsim.games.bears.study.verdicts import Verdict, fairness
from rollsim.inputs.options import plain
from rollsim.stats.intervals import Estimate

Data = dict[str, Any]


def findings_data(results: Results) -> Data:
    scope = results.scope
    return {
        "answer": answer.opening(results),
        "rule_sets": [
            {
                "name": each.name,
                "rules": plain(each.options),
                "assumed": list(assumed_options(each, scope.counts[0])),
            }
            for each in scope.rule_sets
        ],
        "rule_sets_left_out": scope.rule_sets_left_out,
        "players": scope.counts,
        "table": {each.key: _line(results, each) for each in QUESTIONS},
        "claims": {each.key: _claim(results, each) for each in DESIGNER_CLAIMS},
        "measurements": [_trial(name, trial) for name, trial in results.by_count()],
        "multiples": {part.key: part.multiple for part in parts.PARTS},
    }


def _figure(estimate: Estimate | None) -> Data:
    return estimate.as_data() if estimate else {}


def _figures(estimates: list[Estimate]) -> list[Data]:
    return [each.as_data() for each in estimates]


def _verdict(verdict: Verdict) -> Data:
    against = {"against": verdict.against} if verdict.against else {}
    subject = {"rule_set": verdict.rule_set}
    return subject | against | {"verdict": verdict.word} | _figure(verdict.estimate)


def _judged(results: Results, line: Judged) -> Data:
    mark = results.sensitivity.mark(line)
    return {
        "verdicts": [_verdict(each) for each in line.verdicts(results.trials)],
        "sensitivity": mark
        and {
            "mark": mark.word,
            "text": mark.text,
            "by_variation": mark.by_variation,
        },
    }


def _line(results: Results, question: Question) -> Data:
    return {
        "question": question.text,
        "metric": question.metric,
        "played_by": question.played_by,
        "threshold": question.tolerance,
        "verdict": answer.verdict_text(results, question),
        "figures": [
            {"rule_set": name, "of": reading.label.rstrip(":") or None} | reading.figure.as_data()
            for name, own in results.trials.items()
            if (reading := question.reading(own))
        ],
    } | _judged(results, question)


def _claim(results: Results, tested: DesignerClaim) -> Data:
    claim = tested.claim
    return {
        "claim": claim.statement,
        "intervention": claim.intervention,
        "metric": claim.metric,
        "threshold": claim.threshold,
        "verdict": answer.overall(tested.verdicts(results.trials)),
    } | _judged(results, tested)


def _duel(names: Names, duel: Duel) -> Data:
    return {"player": names[0], "among": names[1], "games": duel.games} | duel.wins().as_data()


def _trial(name: str, trial: Trial) -> Data:
    course = trial.course
    return {
        "rule_set": name,
        "players": trial.players,
        "rounds": course.rounds,
        "games": course.games,
        "position_wins": _figures(course.positions),
        "position_verdict": fairness(course.positions, SHARE_TOLERANCE),
        "seat_wins": _figures(course.seats),
        "seat_verdict": fairness(course.seats, SHARE_TOLERANCE),
        "rotation_forces_equality": rotation_is_even(trial),
        "leader_wins": _figures(course.leader_wins),
        "shuffled_leader_wins": _figures(course.shuffled_leader_wins),
        "lead_changes": course.lead_changes.as_data(),
        "margin": course.margin.as_data(),
        "ties": course.ties.as_data(),
        "per_round": {
            each: course.per_round(each).as_data() for each in ("turns", "choices", "rerolls")
        },
        "sets_per_turn": course.sets_per_turn.as_data(),
        "point_shares": {source: share.as_data() for source, share in course.sources.items()},
        "ladder": [_duel(*rung) for rung in trial.duels_of(*parts.LADDER)],
        "strategies": [_duel(*item) for item in trial.duels_of(*parts.STRATEGIES)],
        "tactic_costs": {tactic: cost.as_data() for tactic, cost in trial.tactic_costs.items()},
    }
