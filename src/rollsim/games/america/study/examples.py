"""Three example sheets with a stuck die: picked by expert's judgment, then played out afresh."""

from dataclasses import dataclass

import numpy as np

from rollsim.analysis import claims, studies
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation.moves import die_text, filled_states, state_name
from rollsim.games.america.policies.power_conditions import WITH_GUARD
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.stepping import turn_name
from rollsim.games.america.study.forks import GAIN_UNIT, Branch, Forker, fork_sums, forked
from rollsim.games.america.study.scope import EXAMPLES, EXPERT, SCOUTING, Subject
from rollsim.games.america.study.wording import PRECISE, SINGULAR, saves_or_costs
from rollsim.report.content import Blocks, Figure, Paragraph
from rollsim.stats.intervals import Estimate
from rollsim.text.words import counted, listed

GUARD, HOLD, CLOSE_CALL = KINDS = ("guard", "hold", "close call")

# A scouted position is a row of integers: its gain, an Example's last three fields, and itself.
_GAIN, _RULE_GUARDS, _POSITION = 0, 1, 4


@dataclass(frozen=True)
class Example:
    position: Struct  # with one die waiting
    saving: Estimate  # of guarding
    rule_guards: bool
    guard_move: int
    other_move: int


def find_examples(subject: Subject, schedule: studies.Schedule, rule: str) -> dict[str, Example]:
    """By what each was picked to show."""
    table = subject.table(EXPERT)
    found = schedule.tally(SCOUTING, scout, (table, subject.table(EXPERT, guard_when=rule)))
    picks = _pick([found[name] for name in sorted(found)])
    inputs = {kind: (table, row[_POSITION:]) for kind, row in picks.items()}
    examples = {}
    for kind, tallies in schedule.tally_each(EXAMPLES, play_example, inputs).items():
        row, saving = picks[kind], forked(tallies, "saving", len(picks)).estimate
        position = row[_POSITION:].view(packed.POSITION.dtype)[0]
        examples[kind] = Example(position, saving, *row[1:_POSITION].tolist())
    return examples


def _pick(rows: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The clearest case for guarding and for holding, as the rule does if possible; the closest."""
    if not rows:
        return {}
    closest, *others = sorted(rows, key=lambda row: abs(row[_GAIN]))
    picks = {}
    for kind, sign in ((GUARD, 1), (HOLD, -1)):
        cases = [row for row in others if row[_GAIN] * sign > 0]
        agreeing = [row for row in cases if row[_RULE_GUARDS] == (kind == GUARD)]
        if cases:
            picks[kind] = (agreeing or cases)[-1]
    return picks | {CLOSE_CALL: closest}


def scout(tables: tuple[Table, Table], seed: int, start: int, stop: int) -> Tallies:
    """A row for each instructive position. The second table's expert follows the rule."""
    forker, follower = (Forker(table, seed) for table in tables)
    found = {}
    for game in range(start, stop):
        for turn, rolled in enumerate(forker.turns(game, forker.assigned_guards(game))):
            position = forker.before_last_die(rolled)
            if _is_instructive(forker, position) and (branches := _branches(forker, position)):
                guarded, held = branches
                found[f"{game}/{turn}"] = np.r_[
                    round((held.value - guarded.value) * GAIN_UNIT),
                    follower.best(position, WITH_GUARD) is not None,
                    guarded.first_move,
                    held.first_move,
                    np.frombuffer(position.tobytes(), np.int64),
                ]
    return found


def _is_instructive(forker: Forker, position: Struct) -> bool:
    """A stuck die before the last round, on a sheet that accounts for every guard."""
    guards = len(members(position["guarded"])) + position["left"][packed.GUARDS]
    is_early = position["turn"] < forker.setup["turns"] - packed.TURNS_PER_ROUND
    return bool(forker.die(position).is_stuck and is_early and guards == forker.rules["guards"])


def _branches(forker: Forker, position: Struct) -> tuple[Branch, Branch] | None:
    """The best moves with and without a guard, unless one needs a second power to explain."""
    guarded, held = forker.best(position, WITH_GUARD), forker.best(position, ~WITH_GUARD)
    if guarded is None or held is None or held.first_move & packed.DUPE:
        return None
    return (guarded, held) if (position["left"] - guarded.after["left"]).sum() == 1 else None


def play_example(inputs: tuple[Table, np.ndarray], seed: int, start: int, stop: int) -> Tallies:
    table, words = inputs
    forker = Forker(table, seed)
    branches = _branches(forker, words.copy().view(packed.POSITION.dtype)[0])
    assert branches is not None
    guarded, held = (branch.after for branch in branches)
    return fork_sums(("saving", n, forker.saving(guarded, held, n, 0)) for n in range(start, stop))


def example_sheets(examples: dict[str, Example], rules: Rules, games: int) -> Blocks:
    yield Paragraph(
        "On each sheet the last die of the turn is stuck. We picked them by expert's judgment, "
        "and then played each to the end many times, both ways, on new dice. Until this turn, "
        "expert was made to keep the guards that are left."
    )
    for kind, example in examples.items():
        yield from _sheet(kind, example, rules, EXAMPLES.games(games))
    if missing := [f"'{kind}'" for kind in KINDS if kind not in examples]:
        yield Paragraph(f"The sampled games gave no {listed(missing, 'or')} sheet.", "note")


def _sheet(kind: str, example: Example, rules: Rules, endings: int) -> Blocks:
    position, saving, move = example.position, example.saving, example.other_move
    sheet_map, die = rules["map"], die_text(rules["map"], position["die"])
    # What the endings show need not be what the sheet was picked for.
    close = CLOSE_CALL if saving.margin <= PRECISE else claims.UNRESOLVED
    verdict = {1: GUARD, -1: HOLD, 0: close}[saving.sign].capitalize()
    left = listed(
        counted(int(count), name)
        for count, (power, name) in zip(position["left"], SINGULAR.items(), strict=True)
        if rules[power]
    )
    guarded, filled = filled_states(example.guard_move), filled_states(move)
    here, there = (listed(state_name(sheet_map, s) for s in each) for each in (guarded, filled))
    other, tag = f"an X in {there}" if move & packed.CROSS else "letting the die go", "or X"
    if move & packed.WRITE:
        other, tag = f"a color change to {there}", "or change color"
    yield Paragraph(
        f"{verdict}. In {turn_name(position['turn'])}, the {die} is stuck, with {left} left. "
        f"Guarding it in {here} {saves_or_costs(saving)}, compared with the best other move: "
        f"{other}. The rule says to {GUARD if example.rule_guards else HOLD}."
    )
    marks = dict.fromkeys(filled, tag)
    marks |= {state: f"guard, {tag}" if state in filled else "guard" for state in guarded}
    sketch = sheet_sketch(sheet_map, position, f"{verdict}: the {die}", marks)
    caption = f"Expert played {counted(endings, 'ending')} each way."
    yield Figure("example-" + kind.replace(" ", "-"), caption, [sketch])
