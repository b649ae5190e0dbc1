"""Rules that a person can apply at the table: up to three terms, in words and as a condition."""

from typing import NamedTuple

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.study.forks import Forker
from rollsim.games.america.study.scope import periods, stock_levels

MOST_BLANKS, MOST_FITS, MOST_CHANGES = 7, 3, 2  # larger counts are not told apart from these


class Situations(NamedTuple):
    """What a rule may look at when a die is resolved, as parallel arrays."""

    period: np.ndarray
    stock: np.ndarray  # guards left, from 0 for one
    edge: np.ndarray  # 0 for a 1 or 6, 1 for a 2 or 5, 2 for a 3 or 4
    wild: np.ndarray
    blanks: np.ndarray
    fits: np.ndarray
    changes: np.ndarray


def situation_shape(rules: Rules) -> tuple[int, ...]:
    counts = MOST_BLANKS + 1, MOST_FITS + 1, MOST_CHANGES + 1
    return len(periods(rules)), stock_levels(rules), 3, 2, *counts


def situation_of(forker: Forker, position: Struct) -> tuple[int, ...]:
    die, (guards, _, changes) = forker.die(position), position["left"].tolist()
    blanks, fits = min(die.blanks.bit_count(), MOST_BLANKS), min(die.fits.bit_count(), MOST_FITS)
    stage = forker.period(position), guards - 1
    return *stage, die.edge, int(die.is_wild), blanks, fits, min(changes, MOST_CHANGES)


class Rule(NamedTuple):
    """One term, or several joined."""

    condition: str  # a valid `guard_when`
    words: str  # follows "Use a guard when"


# Ways to join terms, simplest first: as a condition, and in words.
SHAPES = (
    ("{0}", "{0}"),
    ("{0} and {1}", "{0} and {1}"),
    ("{0} or {1}", "{0}, or when {1}"),
    ("{0} and {1} and {2}", "{0}, and {1}, and {2}"),
    ("{0} and ({1} or {2})", "{0}, but only if {1} or if {2}"),
    ("{0} or ({1} and {2})", "{0}, and also when both {1} and {2}"),
)


STUCK_RULE = Rule("stuck", "the number fits nowhere in its region")


def make_rule(shape: int, terms: list[Rule]) -> Rule:
    (condition, words), (conditions, phrases) = SHAPES[shape], zip(*terms, strict=True)
    return Rule(condition.format(*conditions), words.format(*phrases))


def terms_for(rules: Rules, seen: Situations) -> dict[Rule, np.ndarray]:
    """Every term on offer, with the situations in which it is true."""
    terms = {
        STUCK_RULE: (seen.blanks > 0) & (seen.fits == 0),
        Rule("fits <= 1", "the number fits in at most one state of its region"): seen.fits <= 1,
        Rule("fits <= 2", "the number fits in at most two states of its region"): seen.fits <= 2,
        Rule("number in [1, 6]", "the die shows a 1 or a 6"): seen.edge == 0,
        Rule("number not in [3, 4]", "the die shows a 1, 2, 5 or 6"): seen.edge < 2,
        Rule("wild", "the die is the wild one"): seen.wild == 1,
        Rule("not wild", "the die is not the wild one"): seen.wild == 0,
    }
    for index, span in enumerate(periods(rules)[1:], 1):
        first = span[0]
        later = f"it is round {first}" + (" or later" if first < rules["rounds"] else "")
        earlier = f"it is round {first - 1}" + (" or earlier" if first > 2 else "")
        terms[Rule(f"round >= {first}", later)] = seen.period >= index
        terms[Rule(f"round <= {first - 1}", earlier)] = seen.period < index
    for count in range(2, stock_levels(rules) + 1):
        words = f"you have at least {count} guards left"
        terms[Rule(f"guards_left >= {count}", words)] = seen.stock + 1 >= count
    for count in range(2, MOST_BLANKS + 1):
        more = f"the region has at least {count} blank states"
        fewer = f"the region has fewer than {count} blank states"
        terms[Rule(f"region_blanks >= {count}", more)] = seen.blanks >= count
        terms[Rule(f"region_blanks < {count}", fewer)] = seen.blanks < count
    if rules["color_changes"] > 0:
        terms[Rule("color_changes_left == 0", "you have no color change left")] = seen.changes == 0
    if rules["color_changes"] > 1:
        words = "you have at most one color change left"
        terms[Rule("color_changes_left <= 1", words)] = seen.changes <= 1
    return terms
