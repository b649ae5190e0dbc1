"""The pocket card: what guarding now gains, by round and guards left."""

from dataclasses import dataclass

from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies.power_conditions import WITH_COLOR_CHANGE, WITH_GUARD
from rollsim.games.america.rules.stepping import score_of
from rollsim.games.america.study.forks import Forked, Forker, both_ways, fork_sums, forked
from rollsim.games.america.study.scope import periods, stock_levels

STUCK, FITS, RESCUE = "stuck", "fits", "guard_or_color_change"
NUMBER_PAIRS = ("1 or 6", "2 or 5", "3 or 4")

# Dice that fit are common and stuck ones are rare, so only some of the former are forked.
_FITTING_ONE_IN = 10


@dataclass(frozen=True)
class Card:
    """Xs saved by a guard: against the best move without, or for RESCUE against a color change."""

    boxes: dict[str, list[list[Forked]]]  # by kind, period and guards left
    by_number: dict[str, dict[str, Forked]]  # by kind and NUMBER_PAIRS, before the last period
    overall: dict[str, Forked]


def read_card(sums: Tallies, rules: Rules) -> Card:
    rows, stocks = range(len(periods(rules))), range(1, stock_levels(rules) + 1)
    card, boxes, pairs = Card({}, {}, {}), len(rows) * len(stocks), len(NUMBER_PAIRS)
    for kind in STUCK, FITS, RESCUE:
        card.boxes[kind] = [[forked(sums, f"{kind}/{r}/{s}", boxes) for s in stocks] for r in rows]
        card.by_number[kind] = {p: forked(sums, f"{kind}/{p}", pairs) for p in NUMBER_PAIRS}
        card.overall[kind] = forked(sums, kind)
    return card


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
