"""The balance study from start to finish: its chapter, and its entry in findings.json."""

from typing import Any

from rollsim.experiment.model import Experiment
from rollsim.games.bears.study import answer, method_sections, parts, questions, sections
from rollsim.games.bears.study.measurements import Judged, Measurements
from rollsim.games.bears.study.scope import Scope
from rollsim.games.bears.study.trials import Trial, TrialSchedule
from rollsim.games.bears.study.verdicts import fairness, overall
from rollsim.inputs.options import plain
from rollsim.report.content import Chapter, Section
from rollsim.runner.stages import Runner
from rollsim.text.words import listed

Data = dict[str, Any]  # in which shares are fractions of 1

_SECTIONS = {
    "Skill against luck": sections.skill,
    "Is it fair?": sections.seats_and_order,
    "Does it stay tense?": sections.tension,
    "Is there one best strategy?": sections.strategies,
    "Length, choices and points": sections.length_and_points,
    "The designer's claims": sections.designers_claims,
    "What if an assumed rule is wrong?": method_sections.other_rules,
    "How the verdicts were reached": method_sections.method,
}


def prepare(experiment: Experiment) -> None:
    """Every experiment of Rolling Bears can be studied: its bots need no training."""


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    schedule = TrialSchedule("balance", runner, games, experiment.seed, Scope(experiment))
    measured = Measurements(schedule)
    names = measured.names
    return Chapter(
        schedule.study,
        " against ".join(names) if len(names) == 2 else f"The balance of {listed(names)}",
        [answer.claim_finding(measured, each) for each in questions.DESIGNER_CLAIMS],
        [Section(title, list(blocks(measured))) for title, blocks in _SECTIONS.items()],
        list(answer.lead(measured)),
        _findings_data(measured),
    )


def _findings_data(measured: Measurements) -> Data:
    scope, first, claims = measured.scope, measured.counts[0], {}
    for claim in questions.DESIGNER_CLAIMS:
        verdict = overall(claim.verdicts(measured.trials))
        claims[claim.key] = claim.as_data() | {"verdict": verdict} | _judged(measured, claim)
    return {
        "answer": answer.opening(measured),
        "rule_sets": [
            {"name": each.name, "rules": plain(each.options), "assumed": list(each.assumed(first))}
            for each in scope.rule_sets
        ],
        "rule_sets_left_out": scope.rule_sets_left_out,
        "players": scope.counts,
        "table": {each.key: _line(measured, each) for each in questions.QUESTIONS},
        "claims": claims,
        "measurements": [_trial(name, trial) for name, trial in measured.by_count],
        "multiples": {part.key: part.multiple for part in parts.PARTS},
    }


def _judged(measured: Measurements, line: Judged) -> Data:
    verdicts = [
        {"rule_set": each.rule_set}
        | ({"against": each.against} if each.against else {})
        | {"verdict": each.word, **(each.estimate.as_data() if each.estimate else {})}
        for each in line.verdicts(measured.trials)
    ]
    mark = measured.marks.get(line.key)
    fared = mark and {"mark": mark.word, "text": mark.text, "by_variation": mark.by_variation}
    return {"verdicts": verdicts, "sensitivity": fared}


def _line(measured: Measurements, question: questions.Question) -> Data:
    return {
        "question": question.text,
        "metric": question.metric,
        "played_by": question.played_by,
        "threshold": question.tolerance,
        "verdict": answer.verdict_text(measured, question),
        "figures": [
            {"rule_set": name, "of": reading.label.rstrip(":") or None} | reading.figure.as_data()
            for name, own in measured.trials.items()
            if (reading := question.reading(own))
        ],
    } | _judged(measured, question)


def _trial(name: str, trial: Trial) -> Data:
    def duels(*wanted: parts.BalancePart) -> list[Data]:
        return [
            {"player": one, "among": rest, "games": duel.moments.games} | duel.wins().as_data()
            for (one, rest), duel in trial.duels_of(*wanted)
        ]

    equals = trial.equals
    return {
        "rule_set": name,
        "players": trial.players,
        "rounds": equals.rounds,
        "games": equals.games,
        "position_wins": equals.positions,
        "position_verdict": fairness(equals.positions, questions.SHARE_TOLERANCE),
        "seat_wins": equals.seats,
        "seat_verdict": fairness(equals.seats, questions.SHARE_TOLERANCE),
        "rotation_forces_equality": trial.rotation_is_even,
        "leader_wins": equals.leader_wins,
        "shuffled_leader_wins": equals.shuffled_leader_wins,
        "lead_changes": equals.lead_changes,
        "margin": equals.margin,
        "ties": equals.ties,
        "per_round": equals.per_round,
        "sets_per_turn": equals.sets_per_turn,
        "point_shares": equals.sources,
        "ladder": duels(*parts.LADDER),
        "strategies": duels(*parts.STRATEGIES),
        "tactic_costs": trial.tactic_costs,
    }
