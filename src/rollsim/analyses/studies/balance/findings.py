"""The study's entry in findings.json. Shares are fractions of 1."""

from typing import Any

from rollsim.analyses.studies.balance import sums, verdicts
from rollsim.analyses.studies.balance.answer import answer
from rollsim.analyses.studies.balance.claims import tactic_costs, tested_claims
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.trials import (
    CARELESS,
    CHAMPION,
    LONG_GAME,
    RANDOM,
    SCREENING,
    Trial,
    round_counts,
)
from rollsim.analyses.studies.balance.verdicts import NEITHER, UNRESOLVED
from rollsim.analyses.studies.balance.words import ordinal, statements
from rollsim.analyses.studies.schedule import Part
from rollsim.inputs.options import as_data
from rollsim.stats.fairness import unfairness
from rollsim.stats.intervals import average, share_of
from rollsim.stats.wins import WIN_UNIT
from rollsim.text.words import listed

Data = dict[str, Any]

_QUESTIONS = {
    verdicts.BETTER: "Which rule set is better balanced?",
    verdicts.PLACES: "Is a single round fair?",
    verdicts.SEATS: "Is a whole game fair?",
    verdicts.SKILL_PAYS: "Does skill pay?",
    verdicts.MORE_SKILL: "Where do mistakes cost more?",
    verdicts.DOMINANT: "Does one simple strategy match strong play?",
}
_LINES = {"comebacks": ("How often does the halfway leader lose?", "comebacks")}


def findings_data(evidence: Evidence) -> Data:
    scope, pairs = evidence.scope, zip(evidence.trials, evidence.second_opinion, strict=True)
    measurements = [_trial(evidence, *pair) for pair in pairs]
    table = {topic: _topic(evidence, topic) for topic, _ in evidence.words}
    for key, (question, path) in (_LINES | dict(scope.guide.lines)).items():
        if figures := _averages(measurements, path):
            table[key] = {"question": question, "verdict": None, "figures": figures}
    return {
        "answer": answer(evidence),
        "rule_sets": [_rule_set(evidence, own) for own in evidence.sets.values()],
        "rule_sets_left_out": scope.left_out,
        "players": scope.counts,
        "table": table,
        "claims": {
            each.claim.key: {"claim": each.claim.statement, "metric": each.metric}
            | {"verdict": each.verdict}
            | {"verdicts": [{"rule_set": n} | size.as_data() for n, size in each.sizes.items()]}
            for each in tested_claims(evidence)
        },
        "cures": [
            {"rule_set": each.after.name, "players": each.after.count}
            | {"rules": as_data(each.after.rules), "position_wins": each.after.wins("places")}
            | {"distance": unfairness(each.after.wins("places")), "verdict": each.verdict}
            for each in evidence.cures
        ],
        "rule_books": as_data(evidence.books),
        "measurements": measurements,
    }


def _averages(measurements: list[Data], path: str) -> list[Data]:
    group, _, key = path.rpartition(".")
    found: dict[str, list[Any]] = {}
    for row in measurements:
        if figure := (row.get(group, {}) if group else row).get(key):
            found.setdefault(row["rule_set"], []).append(figure)
    return [{"rule_set": name, "of": None} | average(own).as_data() for name, own in found.items()]


def _rule_set(evidence: Evidence, trials: list[Trial]) -> Data:
    """Options that follow the player count are left out."""
    rules = trials[0].rules
    shared = {k: v for k, v in rules.items() if all(t.rules.get(k) == v for t in trials)}
    assumed = evidence.scope.assumed(rules)
    return {"name": trials[0].name, "rules": as_data(shared), "assumed": assumed}


def _topic(evidence: Evidence, topic: str) -> Data:
    own = {key: word for key, word in evidence.words.items() if key[0] == topic}
    lead = {}
    if topic == verdicts.BETTER:
        lead = {"ahead_under_assumed_rules": own[topic, ""] or None}
        own = {(topic, ""): evidence.winner}
    named = {key: {None: UNRESOLVED, NEITHER: "neither"}.get(w, w) for key, w in own.items()}
    flips = [
        {"options": as_data(each.options), "then": listed(statements(found, list(evidence.sets)))}
        for each in evidence.changes
        if (found := {key: word for key, word in each.flips.items() if key[0] == topic})
    ]
    count, distinct = evidence.book_count(topic), set(named.values())
    return {
        "question": _QUESTIONS[topic],
        "verdict": distinct.pop() if len(distinct) == 1 else "mixed",
        "verdicts": [{"rule_set": name or None, "verdict": w} for (_, name), w in named.items()],
        "figures": [
            {"rule_set": name} | figure
            for name, trials in evidence.sets.items()
            if (figure := _figure(topic, [each for each in trials if each.count > 1]))
        ],
        "flips": flips,
        "rule_books": count and count._asdict() | {"share": count.holds / count.books},
        **lead,
    }


def _figure(topic: str, trials: list[Trial]) -> Data | None:
    """The share of the most lopsided seat or place, or the wins that carelessness costs."""
    if topic in verdicts.WINS_BY:
        tables = [trial.wins(verdicts.WINS_BY[topic]) for trial in trials]
        shares = [(each, n, len(table)) for table in tables for n, each in enumerate(table)]
        if shares:
            share, index, count = max(shares, key=lambda each: abs(each[0].mean - 1 / each[2]))
            return {"of": f"{ordinal(index)} of {count}"} | share.as_data()
    if topic in (verdicts.SKILL_PAYS, verdicts.MORE_SKILL) and trials:
        costs = [trial.loss(CARELESS).scaled(1 / trial.count) for trial in trials]
        return {"of": None} | average(costs).as_data()
    return None


def _trial(evidence: Evidence, trial: Trial, second: Trial) -> Data:
    def duels(part: Part, among: str = trial.table.seats[0].policy) -> list[Data]:
        """The figure is the player's share of wins or, in solo play, its loss."""
        return [
            {"player": each.player.name, "among": among, "games": each.games}
            | (each.size.complement().scaled(1 / count) if count > 1 else each.size).as_data()
            for each in trial.losses.get(part, ())
        ]

    count, played_by = trial.count, trial.table.seats[0].policy
    screened_among = second.table.seats[0].policy if count > 1 else played_by
    found: Data = {
        "rule_set": trial.name,
        "players": count,
        "games": trial.games,
        "played_by": played_by,
        "score": trial.mean("score") if count == 1 else None,
        "decisions": trial.mean("course", sums.DECISIONS),
        "choices": trial.mean("course", sums.CHOICES),
        "luck": trial.luck,
        "skill": duels(CARELESS),
        "skill_in_long_game": duels(LONG_GAME) or None,
        "ladder": duels(RANDOM),
        "strategies": duels(CHAMPION) + duels(SCREENING, screened_among),
        "tactic_costs": {n: c.scaled(1 / count) for n, c in tactic_costs([second]).items()} or None,
    }
    for key, shares in ("seat", trial.wins("seats")), ("position", trial.wins("places")):
        if shares:
            found |= {f"{key}_wins": shares, f"{key}_verdict": verdicts.fair_word(shares)}
    if count > 1:
        found |= {
            "rotation_forces_equality": bool(evidence.scope.game.drawings.order_note(trial.table)),
            "comebacks": trial.comebacks,
            "lead_changes": trial.mean("course", sums.LEAD_CHANGES),
            "margin": trial.mean("finish", sums.RELATIVE_MARGIN, unit=sums.MARGIN_UNIT),
            "close_finishes": trial.share("finish", sums.IS_CLOSE),
            "ties": trial.share("finish", sums.IS_TIED),
        }
    if names := round_counts(evidence.scope):
        held = trial.totals["leader"].T
        is_fixed = trial.rounds == trial.games * len(held)
        found["rounds"] = trial.rounds / trial.games
        found["leader_wins"] = [
            share_of(trial.games, a, b, WIN_UNIT) for a, b in held[:-1] if is_fixed
        ]
        for key, pair in evidence.scope.guide.ratios.items():
            group, _, name = key.rpartition(".")
            home = found.setdefault(group, {}) if group else found
            home[name] = trial.moments("counts").ratio(*map(names.index, pair))
    return {key: value for key, value in found.items() if value is not None}
