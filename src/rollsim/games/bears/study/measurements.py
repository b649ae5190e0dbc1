"""All that the study plays and judges, in its order."""

from rollsim.games.bears.study import parts, rule_books
from rollsim.games.bears.study.claims import DESIGNER_CLAIMS
from rollsim.games.bears.study.cures import find_cure
from rollsim.games.bears.study.questions import QUESTIONS
from rollsim.games.bears.study.rule_books import BOOKS, retest
from rollsim.games.bears.study.sensitivity import Judged, Mark, count_books
from rollsim.games.bears.study.trials import TrialSchedule

LINES: tuple[Judged, ...] = (*QUESTIONS, *DESIGNER_CLAIMS)


class Measurements:
    def __init__(self, schedule: TrialSchedule) -> None:
        self.scope = scope = schedule.scope
        self.counts = scope.counts
        self.trials = base = schedule.run(scope.rule_sets, parts.DUELS)
        self.names = list(base)
        self.by_count = [(name, base[name][n]) for n in range(len(self.counts)) for name in base]
        self.cures = [find_cure(schedule, name, trial) for name in base for trial in base[name]]
        seed = schedule.seed_for(BOOKS.title)
        self.books = rule_books.draw_books(BOOKS.games(schedule.games), seed, scope.settled)
        varied, drawn = (retest(schedule, base, x) for x in (rule_books.VARIATIONS, self.books))
        # The rest is by the key of each line that has a verdict; a clear one, for the rule books.
        self.verdicts = {line.key: found for line in LINES if (found := line.verdicts(base))}
        self.marks = {x.key: Mark(x, base, varied) for x in LINES if x.key in self.verdicts}
        clear = [x for x in LINES if x.key in self.marks and self.marks[x.key].is_settled]
        self.book_counts = {x.key: n for x in clear if (n := count_books(x, base, drawn)).books}
