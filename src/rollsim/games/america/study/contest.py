"""Choosing the guard rule: a fitted shortlist, played out in heats and a final."""

from dataclasses import dataclass

from rollsim.games.america.study.fitting import shortlist, survey_forks
from rollsim.games.america.study.scope import EXPERT, FINAL, HEATS, SURVEY, Part, Subject
from rollsim.games.america.study.terms import WHEN_STUCK, Rule
from rollsim.games.america.study.whole_games import play_field
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.stats.intervals import Estimate

_SHORTLIST = 10
_FINALISTS = 4


@dataclass(frozen=True)
class Contest:
    considered: int
    shortlisted: int
    behind: dict[Rule, Estimate]  # each finalist's Xs above the winner's, best first

    @property
    def winner(self) -> Rule:
        return next(iter(self.behind))

    @property
    def close_rivals(self) -> list[Rule]:
        """The finalists that cannot be told from the winner."""
        return [rule for rule, gap in list(self.behind.items())[1:] if gap.sign == 0]


def choose_rule(subject: Subject, games: int, runner: Runner) -> Contest:
    task = Task(survey_forks, subject.solo(EXPERT), subject.seed_of(SURVEY), SURVEY.games(games))
    survey = runner.stage(SURVEY.name, [task])[0].tallies["situations"]
    fitted, considered = shortlist(subject.rules, survey, _SHORTLIST)
    entrants = list(dict.fromkeys([*fitted, WHEN_STUCK]))
    finalists = list(_play(subject, HEATS, entrants, games, runner))[:_FINALISTS]
    return Contest(considered, len(entrants), _play(subject, FINAL, finalists, games, runner))


def _play(
    subject: Subject, part: Part, rules: list[Rule], games: int, runner: Runner
) -> dict[Rule, Estimate]:
    tables = {rule: subject.solo(EXPERT, guard_when=rule.condition) for rule in rules}
    field = play_field(subject, part, tables, games, runner)
    ranked = sorted(rules, key=lambda rule: field.score(rule).mean)
    # The winner is picked after the fact, so the intervals must hold for every pair.
    pairs = len(rules) * (len(rules) - 1) // 2
    return {rule: field.saving(ranked[0], rule, pairs) for rule in ranked}
