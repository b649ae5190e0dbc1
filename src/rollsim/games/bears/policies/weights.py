"""What `heuristic` believes things are worth: its weights, turned into tables under the rules."""

import math
from collections.abc import Mapping
from itertools import accumulate
from statistics import median_low

import numpy as np

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import layout, new_struct
from rollsim.games.bears.policies.constants import (
    HOLLANDICA_CONSTANTS,
    WUPPERTAL_CONSTANTS,
    Constants,
)
from rollsim.games.bears.rules.options import ANIMALS_SCORE, HOLLANDICA
from rollsim.games.bears.rules.position import COLOR_COUNT, DICE_COUNT
from rollsim.inputs.node import Node
from rollsim.inputs.options import Need, Option, Values

POINT = 64  # worths are integers, in these parts of a point
ONE = 256  # and fractions in these parts of one
NO_SET = -(1 << 26)  # the worth of what cannot be taken
RUN_PARTS = 11  # of three bits, that hold a bit for each set of colors
_MAX_WEIGHT = 10
_AGAIN = 0.8
_LEFT_BY_OPENING = 12  # about so many dice, so no pool floor puts more out of reach
_USUAL_COLUMN = [median_low(members(free) or [0]) for free in range(32)]


def _weight(name: str, about: str, *needs: Need, default: float = 1.0) -> Option:
    def parse(node: Node) -> float:
        if isinstance(node.value, str) and node.value.strip().isalpha():
            return float(node.boolean())
        return node.number(0, _MAX_WEIGHT)

    return Option(name, default, parse, about, needs)


def _values(rules: Values) -> set[int]:
    return set(rules.get("column_values") or rules["color_values"].values())


_HOLLANDICA = Need(lambda rules, _: rules["variant"] == HOLLANDICA, "the variant is Wuppertal")
_BONUS = Need(lambda rules, _: any(rules["color_bonus"].values()), "the rules give no color bonus")
_POINTS = Need(lambda rules, _: any(_values(rules)), "number dice score no points")
_UNEQUAL = Need(lambda rules, _: len(_values(rules)) > 1, "all number dice score the same")
_REROLLS = Need(lambda rules, _: rules["max_reroll"] > 0, "the rules allow no re-roll")
_DENIAL = Need(lambda _, params: params["denial"] > 0, "'denial' is 0")

TACTICS = (
    _weight("points", "the points that number dice score; 0 ignores them", _POINTS),
    _weight("animals", "the race for the Best Animal Set; 0 ignores it", ANIMALS_SCORE),
    _weight(
        "color_bonus",
        "collecting toward the color bonus (Hollandica); 0 ignores it",
        _HOLLANDICA,
        _BONUS,
    ),
    _weight(
        "columns",
        "saving high columns for later (Hollandica); 0 takes the highest",
        _HOLLANDICA,
        _UNEQUAL,
    ),
    _weight(
        "new_colors",
        "holding back from starting a color (Hollandica); 0 does not",
        _HOLLANDICA,
        _POINTS,
    ),
    _weight("denial", "what a move leaves to opponents; 0 ignores them"),
    _weight(
        "animal_denial",
        "within denial, the animals that opponents want; 0 ignores them",
        ANIMALS_SCORE,
        _DENIAL,
    ),
    _weight("reroll", "effort in choosing dice to re-roll; 0 re-rolls as greedy does", _REROLLS),
    _weight(
        "high_colors", "an extra liking for dice of high value; 0 is none", _UNEQUAL, default=0.0
    ),
)
DEFAULT_TACTICS = {option.name: option.default for option in TACTICS}

WEIGHTS = layout(
    # A seat's expected animal points, by unclaimed dice, its herd and the largest other herd.
    race=(np.int32, (DICE_COUNT + 1, 8, 8)),
    # The part of that from ties, where rank breaks them.
    in_ties=(np.int32, (DICE_COUNT + 1, 8, 8)),
    # Hollandica. By a color's column, dice held, dice unclaimed and n: what taking n more adds
    # to its expected points, and what an opponent in that place loses when n are taken.
    gain=(np.int32, (COLOR_COUNT, 8, 8, 8)),
    loss=(np.int32, (COLOR_COUNT, 8, 8, 8)),
    # A color's first n dice: by free columns, the mean of unclaimed dice in the other colors
    # that have no column, the color's own unclaimed dice, and n.
    first_gain=(np.int32, (32, 7, 8, 8)),
    first_column=(np.int8, (32, 7, 8, 8)),
    usual_column=(np.int8, 32),  # the middle one of the free columns
    # Wuppertal. The worth of one die in each of some colors, and the best of those colors.
    of_colors=(np.int32, 32),
    best_color=(np.int32, 32),  # worth << 5 | that color's bit
    # For each three bits of `run_color_sets`, this holds the best run as `worth << 5 | colors`.
    best_run=(np.int32, (RUN_PARTS, 8)),
    # Fractions of ONE.
    rival=np.int64,  # what one opponent's point matters
    animal_denial=np.int64,
    reply=(np.int64, 2),  # in the opening, and after it
    follow=(np.int64, 2),
    reroll_reply=np.int64,
    again=np.int64,  # one's own best set, when the next turn is one's own too
    weighs_end=np.bool_,  # a round may end while a set could still be taken
)


def make_weights(setup: Struct, tactics: Mapping[str, float] = DEFAULT_TACTICS) -> Struct:
    """The tables are made with + - * / alone, so that every machine gets the same."""
    players = int(setup["players"])
    constants = (HOLLANDICA_CONSTANTS if setup["hollandica"] else WUPPERTAL_CONSTANTS)[players]
    weights, rival = new_struct(WEIGHTS), 1 / (players - 1)
    denial = tactics["denial"] * constants.denial
    fractions = {
        "rival": rival,
        "animal_denial": tactics["animal_denial"] * constants.animal_denial,
        "reply": np.array([constants.reply_early, constants.reply_late]) * denial * rival,
        "follow": np.array([constants.follow_early, constants.follow_late])
        * min(denial, constants.denial, 1)
        * rival,
        "reroll_reply": constants.reroll_reply * denial * rival,
        "again": _AGAIN * min(tactics["denial"], 1),
    }
    for name, fraction in fractions.items():
        weights[name] = np.rint(fraction * ONE)
    weights["weighs_end"] = _out_of_reach(setup) > 0 or setup["ending_misses"] == 1

    def race(ties_score: bool) -> np.ndarray:
        return _worth(_race(setup, constants, ties_score) * constants.race * tactics["animals"])

    weights["race"][:, :7, :7] = race(setup["ties_score"])
    if setup["ties_by_rank"]:
        weights["in_ties"][:, :7, :7] = weights["race"][:, :7, :7] - race(False)
    values = np.array(setup["values"], float)
    mean = values.sum() / COLOR_COUNT
    liking = tactics["high_colors"] * (values - mean)
    values = (values + constants.die * mean) * tactics["points"] + liking
    if setup["hollandica"]:
        _fill_hollandica(weights, setup, tactics, constants, values)
    else:
        _fill_wuppertal(weights, values)
    return weights


def _worth(points: np.ndarray) -> np.ndarray:
    return np.rint(points * POINT).astype(np.int64)


def _out_of_reach(setup: Struct) -> int:
    """The dice that stay in the pool because of a raised `pool_floor`."""
    return min(max(int(setup["pool_floor"] - setup["min_set"]), 0), _LEFT_BY_OPENING)


def _successes(trials: int, chance: float, clumping: float = 0.0) -> list[float]:
    """The chance of each count of successes, when each makes the next likelier (Polya's urn)."""
    chances = [1.0]
    for done in range(trials):
        after = [0.0] * (done + 2)
        for count, share in enumerate(chances):
            success = (chance + clumping * count) / (1 + clumping * done)
            after[count] += share * (1 - success)
            after[count + 1] += share * success
        chances = after
    return chances


def _final_herds(setup: Struct, constants: Constants, unclaimed: int, herd: int) -> list[float]:
    """The chance of each size that a herd may have when the round ends."""
    unclaimed -= _out_of_reach(setup)
    chance = min(max(constants.animal_rate * unclaimed * 2 / int(setup["players"]), 0.0), 0.95)
    sizes = [0.0] * 7
    if setup["hollandica"]:
        for more, share in enumerate(_successes(max(COLOR_COUNT - herd, 0), chance)):
            sizes[herd + more] = share
        return sizes
    for _ in range(3, setup["min_match"]):  # Larger matching sets are rarer.
        chance /= 5
    sizes[herd] = 1 - chance
    larger, same = constants.larger_set, constants.same_pen
    for size in range(int(setup["min_match"]), 7):
        share = chance * (1 - larger if size < 6 else 1)
        sizes[max(herd, size)] += share * (1 - same)
        sizes[min(herd + size, 6)] += share * same
        chance *= larger
    return sizes


def _race(setup: Struct, constants: Constants, ties_score: bool) -> np.ndarray:
    """A seat's expected animal points, by unclaimed dice, its herd and the largest other herd."""
    stages, herds = range(DICE_COUNT + 1), range(7)
    sizes = [[_final_herds(setup, constants, stage, herd) for herd in herds] for stage in stages]
    beaten = np.array([[list(accumulate([0.0, *each])) for each in stage] for stage in sizes])
    beaten = beaten[..., 1:] if ties_score else beaten[..., :-1]
    beats_all = beaten
    for _ in range(setup["players"] - 2):  # Other opponents count as one animal behind.
        beats_all = beats_all * beaten[:, [0, 0, 1, 2, 3, 4, 5]]
    chances = np.array(sizes)
    points = np.zeros((len(stages), 7, 7))
    for size in herds:
        points += chances[:, :, None, size] * beats_all[:, None, :, size] * size
    return points * setup["animal_points"]


def _fill_wuppertal(weights: Struct, values: np.ndarray) -> None:
    worths = _worth(values)
    weights["best_color"][0] = NO_SET // 8 << 5
    for colors in range(1, 32):
        inside = members(colors)
        weights["of_colors"][colors] = worths[inside].sum()
        weights["best_color"][colors] = max(worths[color] << 5 | 1 << color for color in inside)
    runs = np.full(3 * RUN_PARTS, NO_SET << 5)
    runs[:32] = weights["of_colors"] << 5 | np.arange(32)
    held = np.arange(8)[:, None] >> np.arange(3) & 1
    weights["best_run"] = np.where(held, runs.reshape(-1, 1, 3), NO_SET << 5).max(axis=-1)


def prospects(
    setup: Struct, constants: Constants, values: np.ndarray, bonus: np.ndarray
) -> np.ndarray:
    """A color's expected points at the round's end, by column, dice held and dice unclaimed."""
    points = setup["values"]
    heights = (points - points.sum() / COLOR_COUNT) / max(points.max() - points.min(), 1)
    prospect = np.zeros((COLOR_COUNT, 8, 8))
    for column, held in np.ndindex(COLOR_COUNT, 7):
        share = (
            constants.share
            + constants.share_by_value * heights[column]
            + constants.share_by_held * held
        )
        for left in range(7 - held):
            each = float(share + constants.share_by_left * (left - 3)) * 2 / int(setup["players"])
            each *= 1 - _out_of_reach(setup) / DICE_COUNT
            chances = _successes(left, each, constants.clumping)
            for count, chance in enumerate(chances, held):
                prospect[column, held, left] += chance * (count * values[column] + bonus[count])
    return prospect


def _saved_columns(setup: Struct, constants: Constants, values: np.ndarray) -> np.ndarray:
    """By free columns and the one chosen: the worth of the rest, for each unclaimed die."""
    need = constants.column_need * 2 / int(setup["players"])
    saved = np.full((32, COLOR_COUNT), np.nan)
    for free in range(1, 32):
        columns = members(free)
        for chosen in columns:
            rest = [column for column in columns if column != chosen]
            saved[free, chosen] = need * math.fsum(
                values[column] * (1 + constants.column_spread * (1 - (2 * rank + 1) / len(rest)))
                for rank, column in enumerate(rest)
            )
        saved[free] -= saved[free, _USUAL_COLUMN[free]]
    return saved


def _fill_hollandica(
    weights: Struct,
    setup: Struct,
    tactics: Mapping[str, float],
    constants: Constants,
    values: np.ndarray,
) -> None:
    bonus = setup["bonus"] * constants.bonus * tactics["color_bonus"]
    prospect = _worth(prospects(setup, constants, values, bonus))
    denial = tactics["denial"] * constants.denial * constants.rival_loss / (setup["players"] - 1)
    for held, left, count in np.ndindex(7, 7, 7):
        if count <= left <= 6 - held:
            now = prospect[:, held, left]
            weights["gain"][:, held, left, count] = prospect[:, held + count, left - count] - now
            lost = now - prospect[:, held, left - count]
            weights["loss"][:, held, left, count] = np.rint(lost * denial)
    weights["usual_column"] = _USUAL_COLUMN

    # By free columns, other colors' dice, the column chosen, dice unclaimed and dice taken.
    saved = _saved_columns(setup, constants, values)[:, None, :] * np.arange(7)[:, None]
    is_free = ~np.isnan(saved[..., None, None])
    saved = _worth(np.nan_to_num(saved))[..., None, None]
    before = prospect[weights["usual_column"], 0][:, None, None, :, None]
    gains = weights["gain"][:, 0] + prospect[:, 0, :, None] - before
    gains += round(
        constants.new_color * tactics["new_colors"] * math.fsum(values) / COLOR_COUNT * POINT
    )
    saving = tactics["columns"] * constants.columns
    liking = gains + np.rint(saved * saving) if saving else np.zeros_like(gains)
    chosen = np.where(is_free, liking, NO_SET).argmax(axis=2, keepdims=True)
    weights["first_column"] = chosen[:, :, 0]
    weights["first_gain"] = np.take_along_axis(gains + saved, chosen, axis=2)[:, :, 0]
