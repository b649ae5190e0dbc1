"""What one guard saves, spent now, if `expert` judges every later one for itself."""

from collections.abc import Iterator
from typing import Any

from rollsim.analyses.questions.answers import MAX_GROUPS, Asked, Gains
from rollsim.analyses.studies.schedule import Schedule
from rollsim.games.america.study import scope
from rollsim.games.america.study.watching import PAIRS
from rollsim.report.content import Blocks, Listing
from rollsim.stats.intervals import UNKNOWN, Estimate

STUCK, FITS, RESCUE = "stuck", "fits", "guard_or_color_change"
_ALL = "all"
_MOST_STOCKS = 3

# In words; then the situation, the guard, and the move that it is set against.
_KINDS = {
    STUCK: ("A stuck die, against the best other move", "stuck", "guard", "not guard"),
    FITS: ("A die that fits, against the best other move", "fits > 0", "guard", "not guard"),
    RESCUE: (
        "A stuck die, against a color change",
        *("stuck", "guard and not color_change", "color_change and not guard"),
    ),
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
                _, when, *options = _KINDS[kind]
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
        rows = [
            [words, _saving(self._answers[kind, _ALL].once).text()]
            + [_saving(gains, len(PAIRS)).text() for gains in self._by_number(kind).values()]
            for kind, (words, *_) in _KINDS.items()
        ]
        caption = (
            "Xs saved by guarding once; a minus means that it costs Xs. These figures are not "
            "advice, because expert judges every later guard for itself, as a habit cannot. The "
            "columns by number leave out the last round."
        )
        yield Listing(["Guarding", "Any number", *self._by_number(STUCK)], rows, caption)
