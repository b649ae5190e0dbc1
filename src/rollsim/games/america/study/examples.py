"""Three example sheets: picked by a few endings, and then played out afresh."""

from dataclasses import dataclass, replace

import numpy as np

from rollsim.analyses.studies.schedule import Part, Schedule
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.games.america.drawing.position_text import status_line
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation.moves import die_text, filled_states, move_text
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import after_move, step_of
from rollsim.games.america.study import scope
from rollsim.games.america.study.wording import saves_or_costs
from rollsim.report.content import Blocks, Figure, Paragraph
from rollsim.simulation.match import matches
from rollsim.stats.intervals import UNKNOWN, Estimate, mean_of
from rollsim.stats.moments import Moments, moment_sums

GUARD, HOLD, CLOSE_CALL = "guard", "hold", "close call"
_SCOUTED = 6  # sheets on each side of the rule
_PATIENCE = 50  # games in which to find one


@dataclass(frozen=True)
class GuardExample:
    position: Struct  # with one die waiting
    sheets: np.ndarray  # as words: after the guard, and after the best other move
    moves: tuple[int, int]
    rule_guards: bool
    saving: Estimate = UNKNOWN  # of guarding


def find_examples(subject: scope.Subject, schedule: Schedule, rule: str) -> dict[str, GuardExample]:
    """By what each was picked to show: the rule at its best either way, and the closest call."""
    table, found = subject.table(scope.EXPERT), []
    early = f"other_number == 0 and round < {subject.rules['rounds']}"
    for rule_guards, when in (True, f"({rule})"), (False, f"stuck and not ({rule})"):
        options = "guard and not (dupe or color_change)", "not (guard or dupe)"
        asked = subject.question(table, f"{early} and {when}", *options)
        for number in range(_SCOUTED):
            seed = schedule.seed_for(f"examples/{number}")
            if (fork := asked.example(seed, _PATIENCE, must_differ=True)) is None:
                break
            position, moves = fork.state.position, (fork.moves[0], fork.moves[1])
            sheets = [after_move(fork.state.setup, position, move).tobytes() for move in moves]
            words = np.frombuffer(b"".join(sheets), np.int64)
            found.append(GuardExample(position, words, moves, rule_guards))

    def played(part: Part, examples: list[GuardExample]) -> list[GuardExample]:
        inputs = {n: (table, each.sheets) for n, each in enumerate(examples)}
        sums = [
            Moments(each["saved"]) for each in schedule.add_up_each(part, play_on, inputs).values()
        ]
        savings = (mean_of(*each.sums(), len(sums)).trusted(each.games) for each in sums)
        return [replace(each, saving=s) for each, s in zip(examples, savings, strict=True)]

    scouted, picks = played(scope.SCOUTING, found), {}
    for kind, among, key in (
        (GUARD, (True,), lambda each: -each.saving.mean),
        (HOLD, (False,), lambda each: each.saving.mean),
        (CLOSE_CALL, (True, False), lambda each: abs(each.saving.mean)),
    ):
        if left := [each for each in scouted if each.rule_guards in among]:
            picks[kind] = min(left, key=key)
            scouted = [each for each in scouted if each is not picks[kind]]
    return dict(zip(picks, played(scope.EXAMPLES, list(picks.values())), strict=True))


def play_on(inputs: tuple[Table, np.ndarray], seed: int, start: int, stop: int) -> Totals:
    """How many fewer Xs the first of two sheets ends with, on the same dice."""
    table, words = inputs
    match, sheets = next(matches(table, seed)), words.copy().view(packed.POSITION.dtype)
    first, second = (match.play(start, stop, sheet).scores[0] for sheet in sheets)
    return {"saved": moment_sums([second - first])}


def example_sheets(examples: dict[str, GuardExample], sheet_map: SheetMap) -> Blocks:
    yield Paragraph(
        "We picked these from a few of expert's games, to show the rule at its best and at its "
        "closest. Expert then finished each many times both ways, on new dice."
    )
    for kind, example in examples.items():
        position = example.position
        guarded, other = (move_text(sheet_map, *step_of(position, m)) for m in example.moves)
        yield Paragraph(
            f"{status_line(position)} The rule says to {GUARD if example.rule_guards else HOLD}. "
            f"Here '{guarded}' {saves_or_costs(example.saving)}, against the best move with no "
            f"guard or dupe (it may change color), '{other}'."
        )
        tags: dict[int, list[str]] = {}
        for move, tag in zip(example.moves, (GUARD, "other"), strict=True):
            for state in filled_states(move):
                tags.setdefault(state, []).append(tag)
        marks = {state: ", ".join(names) for state, names in tags.items()}
        title = f"The {die_text(sheet_map, position['die'])}"
        sketch = sheet_sketch(sheet_map, position, title, marks, is_narrow=True)
        yield Figure("example-" + kind.replace(" ", "-"), "", [sketch], is_narrow=True)
