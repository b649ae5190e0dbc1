"""What one guard saves, spent now, if `expert` judges every later one for itself."""

from collections.abc import Iterator
from typing import Any

from rollsim.analyses.questions.answers import MAX_GROUPS, Asked, Gains
from rollsim.analyses.studies.schedule import Schedule
from rollsim.games.america.study import scope
from rollsim.games.america.study.watching import PAIRS
from rollsim.games.america.study.wording import saves_or_costs
from rollsim.report.content import Blocks, Bullets, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, Estimate

STUCK, FITS, RESCUE = "stuck", "fits", "guard_or_color_change"
_ALL = "all"
_MOST_STOCKS = 3

# The situation, and the move that a guard is set against.
_KINDS = {
    STUCK: ("stuck", "guard", "not guard"),
    FITS: ("fits > 0", "guard", "not guard"),
    RESCUE: ("stuck", "guard and not color_change", "color_change and not guard"),
}
_WORDS = {
    STUCK: "A stuck die, against the best other move",
    FITS: "A die that fits, against the best other move",
    RESCUE: "A stuck die, against a color change",
}


def _saving(gains: Gains | None, family: int = 1) -> Estimate:
    return gains.difference(1, 0, family) if gains else UNKNOWN


def _data(gains: Gains | None, family: int = 1) -> dict[str, Any]:
    return _saving(gains, family).as_data() | {"positions": gains.samples if gains else 0}


class SingleGuards:
    def __init__(self, subject: scope.Subject, schedule: Schedule) -> None:
        self._rules, table = subject.rules, subject.table(scope.EXPERT)
        rounds = self._rules["rounds"]

        def questions(*kinds: str) -> Iterator[tuple[tuple[str, str], Asked]]:
            for kind in kinds:
                when, *options = _KINDS[kind]
                grouped = f"{when} and 1 <= guards_left <= {MAX_GROUPS // rounds}"
                by = "round", "guards_left"
                yield (kind, _ALL), subject.question(table, grouped, *options, by=by)
                for low, high in PAIRS:
                    early = f"{when} and number in [{low}, {high}] and round < {rounds}"
                    yield (kind, f"{low} or {high}"), subject.question(table, early, *options)

        self._answers = schedule.ask(scope.STUCK_DICE, dict(questions(STUCK, RESCUE)))
        self._answers |= schedule.ask(scope.FITTING_DICE, dict(questions(FITS)))

    def _by_number(self, kind: str) -> dict[str, Gains | None]:
        return {n: each.once for (k, n), each in self._answers.items() if k == kind and n != _ALL}

    def as_data(self) -> dict[str, Any]:
        stocks = range(1, min(self._rules["guards"], _MOST_STOCKS) + 1)
        boxes = [(n + 1, stock) for n in range(self._rules["rounds"]) for stock in stocks]
        return {
            kind: {
                "overall": _data(answer.once),
                "habit": _saving(answer.habit),
                "by_number": {n: _data(g, len(PAIRS)) for n, g in self._by_number(kind).items()},
                "boxes": [
                    {"rounds": [box[0]], "guards_left": box[1]}
                    | _data(answer.groups.get(box), len(boxes))
                    for box in boxes
                ],
            }
            for kind in _KINDS
            for answer in [self._answers[kind, _ALL]]
        }

    def blocks(self) -> Blocks:
        answers = {kind: self._answers[kind, _ALL] for kind in _KINDS}
        arisen = [kind for kind, answer in answers.items() if answer.once]
        if not arisen:
            yield Paragraph("No guard was tried singly: the choice never came up with so few left.")
            return
        yield Paragraph(
            "These figures are not advice. Each comes from stopping a game and finishing it twice, "
            "with and without a guard on one die, after which expert judges every guard for "
            "itself. A habit has no such judgment to fall back on, so it can lose where the single "
            "guard gains."
        )
        if RESCUE in arisen:
            once, habit = _saving(answers[RESCUE].once), _saving(answers[RESCUE].habit)
            yield Bullets(
                [
                    "Where either would rescue a stuck die, a guard in place of a color change "
                    f"{saves_or_costs(once, 'each time')}.",
                    f"Always choosing the guard there {saves_or_costs(habit, 'a game')}, against "
                    "always choosing the color change.",
                ]
            )
        rows = [
            [
                _WORDS[kind],
                _saving(answers[kind].once).text(),
                *(_saving(gains, len(PAIRS)).text() for gains in self._by_number(kind).values()),
            ]
            for kind in arisen
        ]
        yield Listing(
            ["Guarding", "Any number", *self._by_number(STUCK)],
            rows,
            "Xs saved by guarding once; a minus means that it costs Xs. The columns by number "
            "leave out the last round.",
        )
