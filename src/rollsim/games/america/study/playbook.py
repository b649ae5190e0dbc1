"""The playbook: chosen line by line, and then measured on other dice."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rollsim.analyses.studies.schedule import Part, Schedule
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
    """Each line takes its best wording, if that clearly beats the plain one, and no line."""
    slots = candidates.slots(subject.rules, openings)
    if rule:
        slots = {GUARDS: [candidates.guard_tip(rule)]} | slots
    tips: dict[str, Tip | None] = {name: wordings[0] for name, wordings in slots.items()}
    # A line is judged with all the others in place, so the least needed must go first.
    for name, wordings in reversed(slots.items()):
        simpler = [PLAIN_TIPS[name], None] if name in PLAIN_TIPS else [None]
        tables = {t: table_of(subject, (tips | {name: t}).values()) for t in [*wordings, *simpler]}
        field = schedule.play(scope.CHOOSING, tables)
        ranked = [next(iter(field.behind_best(wordings))), *simpler]
        tips[name] = next(
            tip
            for at, tip in enumerate(ranked, 1)
            if all(field.saving(tip, other, len(wordings)).sign > 0 for other in ranked[at:])
        )
    return {name: tip for name, tip in tips.items() if tip}


def confirmed(subject: Subject, schedule: Schedule, tips: Mapping[str, Tip]) -> "Playbook":
    """A line that fails on new dice becomes the plain one, or goes; then all are measured anew."""
    part = scope.PLAYBOOK
    while True:
        book = Playbook(subject, schedule, tips, part)
        tips = {
            name: tip
            if name not in book.plain or book.saves_against_plain(name).sign > 0
            else book.plain[name]
            for name, tip in book.tips.items()
            if book.line_saves(name).sign > 0
        }
        if tips == book.tips:
            return book
        part = replace(part, title=f"{part.title} again")


class Playbook:
    """`tips` are its lines, by slot."""

    def __init__(
        self, subject: Subject, schedule: Schedule, tips: Mapping[str, Tip], part: Part
    ) -> None:
        self.tips = dict(tips)
        self.games = part.games(schedule.games)
        self.plain = {p: tip for p, tip in PLAIN_TIPS.items() if tips.get(p, tip) != tip}
        changes: dict[Any, dict[str, Any]] = {_WHOLE: {}}
        changes |= {name: {name: None} for name in tips}
        changes |= {("plain", power): {power: tip} for power, tip in self.plain.items()}
        tables = {key: table_of(subject, (self.tips | c).values()) for key, c in changes.items()}
        tables[_CARELESS] = table_of(
            subject, [*(tips[p] for p in tips if p in PLAIN_TIPS), *CARELESS]
        )
        self._field = schedule.play(part, tables)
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
