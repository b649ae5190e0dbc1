"""The pocket card: what guarding now gains, by round and guards left."""

import math
from collections.abc import Iterator
from typing import Any

from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies.power_conditions import WITH_COLOR_CHANGE, WITH_GUARD
from rollsim.games.america.rules.stepping import score_of
from rollsim.games.america.study.forks import Forked, Forker, both_ways, fork_sums, forked
from rollsim.games.america.study.scope import periods, stock_levels
from rollsim.games.america.study.wording import PRECISE, finding, rounds_text, saves_or_costs
from rollsim.report.charts import Grid
from rollsim.report.content import Blocks, Bullets, Figure, Finding, Listing, Paragraph
from rollsim.text.words import listed

STUCK, FITS, RESCUE = "stuck", "fits", "guard_or_color_change"
NUMBER_PAIRS = ("1 or 6", "2 or 5", "3 or 4")
_SITUATIONS = {STUCK: "The die is stuck", FITS: "The die fits"}

# Dice that fit are common and stuck ones are rare, so only some of the former are forked.
_FITTING_ONE_IN = 10


class Card:
    """Xs saved by a guard: against the best move without, or for RESCUE against a color change."""

    def __init__(self, sums: Tallies, rules: Rules) -> None:
        self.spans, self.stocks = periods(rules), [str(n + 1) for n in range(stock_levels(rules))]
        rows, family = range(len(self.spans)), len(self.spans) * len(self.stocks)
        self.overall = {kind: forked(sums, kind) for kind in (STUCK, FITS, RESCUE)}
        self.boxes = {  # by kind, period and guards left
            kind: [[forked(sums, f"{kind}/{r}/{s}", family) for s in self.stocks] for r in rows]
            for kind in self.overall
        }
        self.by_number = {  # before the last period
            kind: {pair: forked(sums, f"{kind}/{pair}", len(NUMBER_PAIRS)) for pair in NUMBER_PAIRS}
            for kind in self.overall
        }

    def as_data(self, kind: str) -> dict[str, Any]:
        return {
            "overall": self.overall[kind].as_data(),
            "by_number": {pair: found.as_data() for pair, found in self.by_number[kind].items()},
            "boxes": [
                {"rounds": list(span), "guards_left": stock} | box.as_data()
                for span, row in zip(self.spans, self.boxes[kind], strict=True)
                for stock, box in enumerate(row, 1)
            ],
        }


def fork_guards(table: Table, seed: int, start: int, stop: int) -> Tallies:
    forker, results = Forker(table, seed), []
    last_period = len(periods(table.rules)) - 1
    for game in range(start, stop):
        guards = forker.assigned_guards(game)
        for turn, rolled in enumerate(forker.turns(game, guards)):
            period = forker.period(rolled)
            for fork, position in enumerate(both_ways(rolled), 2 * turn):
                die = forker.die(position)
                is_pooled = die.is_stuck or forker.is_picked(game, fork, _FITTING_ONE_IN)
                details = [""] * is_pooled
                # The end of the game is cheap to play, and unlike the rest for every number.
                if is_pooled or period == last_period:
                    details.append(f"/{period}/{guards}")
                if is_pooled and period < last_period:
                    details.append(f"/{NUMBER_PAIRS[die.edge]}")
                if die.blanks and details:
                    for kind, saved in _savings(forker, position, game, fork).items():
                        results += [(kind + detail, game, saved) for detail in details]
    return fork_sums(results)


def _savings(forker: Forker, position: Struct, game: int, fork: int) -> dict[str, int]:
    scores: dict[bytes, int] = {}

    def score(sheet: Struct) -> int:
        if (key := sheet.tobytes()) not in scores:
            scores[key] = score_of(forker.ending(sheet, game, fork))
        return scores[key]

    is_stuck = forker.die(position).is_stuck
    contests = {STUCK if is_stuck else FITS: (WITH_GUARD, ~WITH_GUARD)}
    if is_stuck:
        contests[RESCUE] = WITH_GUARD & ~WITH_COLOR_CHANGE, WITH_COLOR_CHANGE & ~WITH_GUARD
    savings = {}
    for kind, menus in contests.items():
        guarded, other = (forker.best(position, menu) for menu in menus)
        if guarded and other:
            savings[kind] = score(other.after) - score(guarded.after)
    return savings


def pocket_card(card: Card) -> Blocks:
    yield Paragraph(
        "Find the round and your guards left. For each box we stopped games in mid-play and "
        "finished them twice with the same dice: once after guarding, and once after the best "
        "other move, even if that was an X. A tie means that the guard is worth about as much "
        "later as it is now. A box is an average over many sheets, so yours may differ."
    )
    caption = (
        "Xs saved by guarding now, against the best move without guarding that die; a minus means "
        "that guarding costs Xs. Grey boxes are too close to call: a tie if the margin of error is "
        "small, unclear if not. n counts the positions tried. Expert played both ways."
    )
    grids = [_grid(card, kind, title, "Hold") for kind, title in _SITUATIONS.items()]
    yield Figure("pocket-card", caption, grids, columns=2)
    yield Bullets([f"{title}. {_reading(card, k, 'Holding')}" for k, title in _SITUATIONS.items()])
    yield Paragraph(
        "The card and the rule can disagree. The card knows only the round and your guards, and "
        "it counts on expert's judgment to spend a held guard well. The rule and the ladder below "
        "are habits kept for a whole game, and without that judgment, waiting can be worth less."
    )
    if (last := card.spans[-1][0]) > 1:
        rows = [
            [pair, *(card.by_number[kind][pair].estimate.text() for kind in _SITUATIONS)]
            for pair in NUMBER_PAIRS
        ]
        note = f"Xs saved by guarding now, by the number rolled, before round {last}."
        yield Listing(["The die shows", *_SITUATIONS.values()], rows, f"{note} Expert played.")


def rescue_finding(card: Card) -> Finding:
    saving = card.overall[RESCUE].estimate
    choice, other = ("color change", "guard") if saving.sign < 0 else ("guard", "color change")
    effect = saves_or_costs(saving.scaled(saving.sign or 1), "on average")
    return finding(
        f"When a guard or a color change would each rescue a stuck die, choosing the {choice} over "
        f"the {other} {effect} for expert.",
        saving,
    )


def rescue(card: Card) -> Blocks:
    yield Paragraph(f"{rescue_finding(card).claim} {_reading(card, RESCUE, 'A color change')}")
    yield Paragraph(
        "This compares only the two rescues. Taking the X and keeping both powers may beat "
        "either, so a box can favor the guard here and not on the pocket card."
    )
    caption = (
        "Xs saved by a guard over a color change, for a stuck die that either would rescue. Grey "
        "boxes are too close to call. Expert played both ways."
    )
    yield Figure("guard-or-color", caption, [_grid(card, RESCUE, "", "Change color")])


def _grid(card: Card, kind: str, title: str, otherwise: str) -> Grid:
    boxes = card.boxes[kind]
    rounds = [f"{s[0]}\u2013{s[-1]}" if len(s) > 1 else str(s[0]) for s in card.spans]
    values = [[saved.mean if saved.sign else math.nan for saved, _ in row] for row in boxes]
    texts = [[_box_text(box, otherwise) for box in row] for row in boxes]
    labels = "Round", "Guards left", "Xs saved by guarding now"
    return Grid(rounds, card.stocks, values, texts, *labels, title)


def _box_text(box: Forked, otherwise: str) -> str:
    saving = box.estimate
    if math.isnan(saving.margin):
        return f"Too rare\nn = {box.forks:,}"
    close = "Tie" if saving.margin <= PRECISE else "Unclear"
    advice = {1: "Guard", -1: otherwise, 0: close}[saving.sign]
    return f"{advice}\n{saving.mean:+z.2f} ± {saving.margin:.2f}\nn = {box.forks:,}"


def _reading(card: Card, kind: str, otherwise: str) -> str:
    """The boxes that are not grey, in a sentence or two."""
    sentences = [
        f"{choice} is better {places}."
        for choice, sign in (("Guarding", 1), (otherwise, -1))
        if (places := "; ".join(_places(card, kind, sign)))
    ]
    return " ".join(sentences) or "No box is clear in these games."


def _places(card: Card, kind: str, sign: int) -> Iterator[str]:
    stocks_by_rounds: dict[tuple[int, ...], list[str]] = {}
    for column, stock in enumerate(card.stocks):
        rows = zip(card.spans, card.boxes[kind], strict=True)
        rounds = tuple(r for span, row in rows if row[column].estimate.sign == sign for r in span)
        if rounds:
            stocks_by_rounds.setdefault(rounds, []).append(stock)
    for rounds, stocks in stocks_by_rounds.items():
        left = f" with {listed(stocks, 'or')} {'guard' if stocks == ['1'] else 'guards'} left"
        yield f"in {rounds_text(rounds)}{left if stocks != card.stocks else ''}"
