"""The playbook: chosen line by line, and then measured on other dice."""

from collections.abc import Iterable, Mapping
from typing import Any

from rollsim.analysis.studies import Schedule
from rollsim.engine.table import Table
from rollsim.games.america.study import candidates, scope
from rollsim.games.america.study.candidates import CARELESS, PLAIN_TIPS, Rule, Tip
from rollsim.games.america.study.scope import GUARDS, Subject
from rollsim.games.america.study.watching import Openings
from rollsim.stats.intervals import Estimate

_WHOLE, _CARELESS = "whole", "careless"


def table_of(subject: Subject, tips: Iterable[Tip | None]) -> Table:
    return subject.table("playbook", habits=[tip.habit for tip in tips if tip])


def choose_tips(
    subject: Subject, schedule: Schedule, rule: Rule | None, openings: Openings
) -> dict[str, Tip]:
    """Each line takes its best wording, and is left out unless that clearly saves Xs."""
    slots = candidates.slots(subject.rules, openings)
    tips: dict[str, Tip | None] = {GUARDS: rule and candidates.guard_tip(rule)}
    tips |= {name: wordings[0] for name, wordings in slots.items()}
    # A line is judged with all the others in place, so the least needed must go first.
    for name in reversed(slots):
        tables = {t: table_of(subject, (tips | {name: t}).values()) for t in [*slots[name], None]}
        field = schedule.play(scope.CHOOSING, tables)
        best = next(iter(field.behind_best(slots[name])))
        tips[name] = best if field.saving(best, None, len(slots[name])).sign > 0 else None
    return {name: tip for name, tip in tips.items() if tip}


class Playbook:
    """`tips` are its lines, by slot."""

    def __init__(self, subject: Subject, schedule: Schedule, tips: Mapping[str, Tip]) -> None:
        self.tips, self.table = dict(tips), table_of(subject, tips.values())
        self.games = scope.PLAYBOOK.games(schedule.games)
        self.plain = {p: tip for p, tip in PLAIN_TIPS.items() if p in tips}
        changes: dict[Any, dict[str, Any]] = {name: {name: None} for name in tips}
        changes |= {("plain", power): {power: tip} for power, tip in self.plain.items()}
        tables = {key: table_of(subject, (self.tips | c).values()) for key, c in changes.items()}
        tables[_CARELESS] = table_of(subject, [*(tips[p] for p in self.plain), *CARELESS])
        self._field = schedule.play(scope.PLAYBOOK, {_WHOLE: self.table} | tables)
        self.score = self._field.score(_WHOLE)
        self.counts = self._field.counts(_WHOLE)
        self.placing_saves = self._field.saving(_WHOLE, _CARELESS)

    def line_saves(self, name: str) -> Estimate:
        """Against the same list without that line."""
        return self._field.saving(_WHOLE, name, len(self.tips))

    def saves_against_plain(self, power: str) -> Estimate:
        return self._field.saving(_WHOLE, ("plain", power), len(self.plain))

    def as_data(self) -> dict[str, Any]:
        return {
            "habits": [tip.habit for tip in self.tips.values()],
            **self.score.as_data(),
            "games": self.games,
            "lines": [
                {"words": t.words, "saves": self.line_saves(n)} for n, t in self.tips.items()
            ],
            "saves_against_plain": {
                power.removesuffix("s"): self.saves_against_plain(power) for power in self.plain
            },
            "placing_saves": self.placing_saves,
        }
