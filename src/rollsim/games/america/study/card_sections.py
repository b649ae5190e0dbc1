"""The parts of the report that come from single positions: the pocket card and the examples."""

import math

from rollsim.analysis.studies import Blocks
from rollsim.engine.table import Rules
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation.moves import die_text, filled_states, state_name
from rollsim.games.america.rules.position import CROSS, WRITE
from rollsim.games.america.rules.stepping import turn_name
from rollsim.games.america.study.answer import rescue_finding
from rollsim.games.america.study.card import FITS, NUMBER_PAIRS, RESCUE, STUCK, Card
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.examples import CLOSE_CALL, GUARD, HOLD, KINDS, Example
from rollsim.games.america.study.forks import Forked
from rollsim.games.america.study.scope import EXAMPLES, periods, stock_levels
from rollsim.games.america.study.wording import SINGULAR, rounds_text, saves_or_costs
from rollsim.report.charts import Grid, Sketch
from rollsim.report.content import Bullets, Figure, Listing, Paragraph
from rollsim.text.words import counted, listed

_SITUATIONS = {STUCK: "The die is stuck", FITS: "The die fits"}
_PRECISE = 0.15  # in Xs: with a wider margin, a box is unclear and not a tie


def pocket_card(card: Card, rules: Rules) -> Blocks:
    yield Paragraph(
        "Find the round and your guards left. For each box we stopped games in mid-play and "
        "finished them twice with the same dice: once after guarding, and once after the best "
        "other move, even if that was an X. A tie means that the guard is worth about as much "
        "later as it is now. A box is an average over many sheets, so yours may differ."
    )
    yield Figure(
        "pocket-card",
        "Xs saved by guarding now, against the best move without guarding that die; a minus means "
        "that guarding costs Xs. Grey boxes are too close to call: a tie if the margin of error is "
        "small, unclear if not. n counts the positions tried. Expert played both ways.",
        [_grid(card, kind, rules, title, "Hold") for kind, title in _SITUATIONS.items()],
        columns=2,
    )
    readings = {title: _reading(card, k, rules, "Holding") for k, title in _SITUATIONS.items()}
    yield Bullets([f"{title}. {reading}" for title, reading in readings.items()])
    yield Paragraph(
        "The card and the rule can disagree. The card knows only the round and your guards, and "
        "it counts on expert's judgment to spend a held guard well. The rule and the ladder below "
        "are habits kept for a whole game, and without that judgment, waiting can be worth less."
    )
    if (last := periods(rules)[-1][0]) > 1:
        rows = [
            [pair, *(card.by_number[kind][pair].estimate.text() for kind in _SITUATIONS)]
            for pair in NUMBER_PAIRS
        ]
        note = f"Xs saved by guarding now, by the number rolled, before round {last}."
        yield Listing(["The die shows", *_SITUATIONS.values()], rows, f"{note} Expert played.")


def rescue(card: Card, rules: Rules) -> Blocks:
    reading = _reading(card, RESCUE, rules, "A color change")
    yield Paragraph(f"{rescue_finding(card).claim} {reading}")
    yield Paragraph(
        "This compares only the two rescues. Taking the X and keeping both powers may beat "
        "either, so a box can favor the guard here and not on the pocket card."
    )
    caption = (
        "Xs saved by a guard over a color change, for a stuck die that either would rescue. Grey "
        "boxes are too close to call. Expert played both ways."
    )
    yield Figure("guard-or-color", caption, [_grid(card, RESCUE, rules, "", "Change color")])


def _stock_names(rules: Rules) -> list[str]:
    return [str(count) for count in range(1, stock_levels(rules) + 1)]


def _grid(card: Card, kind: str, rules: Rules, title: str, otherwise: str) -> Grid:
    boxes = card.boxes[kind]
    return Grid(
        [f"{s[0]}\u2013{s[-1]}" if len(s) > 1 else str(s[0]) for s in periods(rules)],
        _stock_names(rules),
        [[box.estimate.mean if box.estimate.sign else math.nan for box in row] for row in boxes],
        [[_box_text(box, otherwise) for box in row] for row in boxes],
        "Round",
        "Guards left",
        "Xs saved by guarding now",
        title,
    )


def _box_text(box: Forked, otherwise: str) -> str:
    saving = box.estimate
    if math.isnan(saving.margin):
        return f"Too rare\nn = {box.forks:,}"
    close = "Tie" if saving.margin <= _PRECISE else "Unclear"
    advice = {1: "Guard", -1: otherwise, 0: close}[saving.sign]
    return f"{advice}\n{saving.mean:+z.2f} ± {saving.margin:.2f}\nn = {box.forks:,}"


def _reading(card: Card, kind: str, rules: Rules, otherwise: str) -> str:
    """The boxes that are not grey, in a sentence or two."""
    sentences = [
        f"{choice} is better {places}."
        for choice, sign in (("Guarding", 1), (otherwise, -1))
        if (places := _boxes_with(sign, card.boxes[kind], rules))
    ]
    return " ".join(sentences) or "No box is clear in these games."


def _guards_text(stocks: list[str]) -> str:
    return f"{listed(stocks, 'or')} {'guard' if stocks == ['1'] else 'guards'}"


def _boxes_with(sign: int, boxes: list[list[Forked]], rules: Rules) -> str:
    stocks_by_rounds: dict[tuple[int, ...], list[str]] = {}
    for column, stock in enumerate(_stock_names(rules)):
        rows = zip(periods(rules), boxes, strict=True)
        rounds = tuple(r for span, row in rows if row[column].estimate.sign == sign for r in span)
        if rounds:
            stocks_by_rounds.setdefault(rounds, []).append(stock)
    return "; ".join(
        f"in {rounds_text(rounds)}"
        + (f" with {_guards_text(stocks)} left" if stocks != _stock_names(rules) else "")
        for rounds, stocks in stocks_by_rounds.items()
    )


def example_sheets(evidence: Evidence) -> Blocks:
    yield Paragraph(
        "On each sheet the last die of the turn is stuck. We picked them by expert's judgment, "
        "and then played each to the end many times, both ways, on new dice. Until this turn, "
        "expert was made to keep the guards that are left."
    )
    rules, examples = evidence.subject.rules, evidence.examples
    caption = f"Expert played {counted(EXAMPLES.games(evidence.games), 'ending')} each way."
    for kind, example in examples.items():
        yield Paragraph(_story(example, rules))
        yield Figure("example-" + kind.replace(" ", "-"), caption, [_sketch(example, rules)])
    if missing := [f"'{kind}'" for kind in KINDS if kind not in examples]:
        yield Paragraph(f"The sampled games gave no {listed(missing, 'or')} sheet.", "note")


def _verdict(example: Example) -> str:
    """What the endings show, which need not be what the sheet was picked for."""
    if example.saving.sign:
        return GUARD if example.saving.sign > 0 else HOLD
    return CLOSE_CALL if example.saving.margin <= _PRECISE else "unresolved"


def _story(example: Example, rules: Rules) -> str:
    position, sheet_map = example.position, rules["map"]
    left = [
        counted(int(count), name)
        for count, (power, name) in zip(position["left"], SINGULAR.items(), strict=True)
        if rules[power]
    ]
    return (
        f"{_verdict(example).capitalize()}. In "
        f"{turn_name(position['turn'])}, the {die_text(sheet_map, position['die'])} "
        f"is stuck, with {listed(left)} left. Guarding it in "
        f"{_place(example.guard_move, rules)} {saves_or_costs(example.saving)}, compared with "
        f"the best other move: {_other_move(example, rules)}. "
        f"The rule says to {GUARD if example.rule_guards else HOLD}."
    )


def _place(move: int, rules: Rules) -> str:
    return listed(state_name(rules["map"], state) for state in filled_states(move))


def _other_move(example: Example, rules: Rules) -> str:
    move, place = example.other_move, _place(example.other_move, rules)
    if move & WRITE:
        return f"a color change to {place}"
    return f"an X in {place}" if move & CROSS else "letting the die go"


def _sketch(example: Example, rules: Rules) -> Sketch:
    other = "or change color" if example.other_move & WRITE else "or X"
    marks = dict.fromkeys(filled_states(example.other_move), other)
    for state in filled_states(example.guard_move):
        marks[state] = f"guard, {other}" if state in marks else "guard"
    die = die_text(rules["map"], example.position["die"])
    title = f"{_verdict(example).capitalize()}: the {die}"
    return sheet_sketch(rules["map"], example.position, title, marks)
