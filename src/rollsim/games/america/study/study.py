"""The `powers` study from start to finish: its chapter, and its entry in findings.json."""

from collections.abc import Iterable, Iterator
from typing import Any

from rollsim.analyses.studies.analysis import Study
from rollsim.analyses.studies.schedule import Schedule
from rollsim.experiment.model import Experiment
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import answer, page, scope, sections
from rollsim.games.america.study.evidence import Evidence, worth_settings
from rollsim.games.america.study.examples import example_sheets
from rollsim.games.america.study.lists import CARD, PLAYBOOK
from rollsim.games.america.study.sayings import TONES, Tested, judge_sayings
from rollsim.inputs.options import as_data
from rollsim.report.content import Block, Chapter, Section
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
    sayings = judge_sayings(evidence, schedule)
    powers = {power.removesuffix("s"): _power(evidence, power) for power in POWERS}
    powers["guard"] = _guard_rule(evidence) | powers["guard"]
    claims = {key: each.as_data() for key, each in sayings.items()}
    data = {"rules": as_data(subject.rules), "params": subject.params, **powers, "claims": claims}
    details = [
        Section(f"How to play {subject.game.title}", list(page.family_card(evidence)), True),
        Section("A playbook for the keen", list(page.playbook(evidence)), True),
        *(Section(title, list(blocks)) for title, blocks in _sections(evidence, sayings)),
    ]
    title = "When to use a guard" if evidence.contest else "Guards and the other powers"
    findings, lead = list(answer.findings(evidence)), list(answer.lead(evidence))
    data |= _page_data(evidence)
    return Chapter(schedule.study, title, findings, details, lead, data, tones=TONES)


def _sections(
    evidence: Evidence, sayings: dict[str, Tested]
) -> Iterator[tuple[str, Iterable[Block]]]:
    yield "Is the usual advice true?", sections.sayings(sayings)
    yield "Method of the study", sections.method(evidence)
    yield "Try it yourself", sections.trying(evidence)
    if evidence.single_guards:
        yield "Each way to guard", sections.ladder(evidence)
        yield "One guard at a time", evidence.single_guards.blocks()
    if evidence.examples:
        yield "Example sheets", example_sheets(evidence.examples, evidence.rules["map"])
    if evidence.subject.powers:
        yield "What each power is worth", sections.worth(evidence)
        yield "When to start spending", sections.timing(evidence)
    yield page.BEST_GAME, sections.best_game(evidence)


def _page_data(evidence: Evidence) -> dict[str, Any]:
    return {
        "family": evidence.lists.as_data(CARD),
        "playbook": evidence.lists.as_data(PLAYBOOK),
        "openings": [
            {"numbers": list(pair), "states": names}
            for pair, names in evidence.watched.openings.names.items()
        ],
        "scores": [{"score": n} | shares for n, shares in page.good_scores(evidence).items()],
        "best_game": evidence.best_game,
    }


def _power(evidence: Evidence, power: str) -> dict[str, Any]:
    uses, worth, timing = evidence.rules[power], {}, {}
    for policy in scope.PLAYERS:
        each = [evidence.worth_of(power, rank, policy) for rank in evidence.ranks(power)]
        worth[policy] = {"all": evidence.total_worth(power, policy), "each": each}
        costs = evidence.start_costs(power, policy) if uses else {}
        timing[policy] = [{"from_round": first} | cost.as_data() for first, cost in costs.items()]
    return {"uses": uses, "worth": worth, "timing": timing}


def _guard_rule(evidence: Evidence) -> dict[str, Any]:
    rule, contest = evidence.rule, evidence.contest
    return {
        "rule": rule,
        "words": evidence.advised.words if evidence.advised else None,
        **evidence.ladder[scope.EXPERT].score(rule).as_data(),
        "games": scope.LADDER.games(evidence.games),
        "saves_against_never": evidence.ladder_saving(rule, scope.NEVER),
        "saves_against_stuck": evidence.ladder_saving(rule, scope.WHEN_STUCK),
        "costs_against_expert": evidence.ladder_saving(scope.OWN_JUDGMENT, rule),
        "close_rivals": contest.close_rivals if contest else [],
        "ladder": {
            policy: {rung: ladder.score(rung) for rung in ladder.rows}
            for policy, ladder in evidence.ladder.items()
        },
        "card": evidence.single_guards.as_data() if evidence.single_guards else {},
        "on_dice_that_fit": evidence.watched.guards_on_fits,
        "examples": [{"picked_as": k} | x.saving.as_data() for k, x in evidence.examples.items()],
    }


STUDY = Study("powers", run_study, prepare, has_handout=True)
