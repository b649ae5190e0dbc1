"""The rule options of Rolling America and Rolling Japan, and how sure each is."""

from collections.abc import Sequence
from dataclasses import replace

from rollsim.engine.game import RuleNote
from rollsim.engine.table import Rules
from rollsim.games.america.rules.sheet_map import built_in_map, read_map
from rollsim.inputs.options import Need, Option, flag, one_of, shown, whole

MAX_ROUNDS = 100
MAX_POWERS = 99
POWERS = ("guards", "dupes", "color_changes")


def has_power(power: str) -> Need:
    """`power` is guard, dupe or color_change."""
    lack = f"the rules give no {power.replace('_', ' ')}s"
    return Need(lambda rules, _params: rules[f"{power}s"] > 0, lack)


AMERICA_OPTIONS = (
    Option("map", built_in_map("america"), read_map, "america, japan or the path of a map file"),
    whole("rounds", 8, 1, MAX_ROUNDS, "rounds of three turns"),
    whole("guards", 3, 0, MAX_POWERS, "a guarded number ignores its neighbors, and they ignore it"),
    whole("dupes", 3, 0, MAX_POWERS, "a duped number is written twice"),
    whole("color_changes", 3, 0, MAX_POWERS, "a colored die counts as wild"),
    one_of(
        "unplaceable_wild",
        "x",
        ("x", "skip"),
        "a wild that fits nowhere crosses out a state (x) or does nothing (skip)",
    ),
    flag("guard_covers_dupe", False, "one guard pays for both copies of a dupe").needing(
        has_power("guard"), has_power("dupe")
    ),
    flag(
        "wild_dupe_splits",
        True,
        "the two copies of a wild or color-changed dupe may go in different regions",
    ).needing(has_power("dupe")),
    flag("voluntary_x", False, "true is a house rule: an X is allowed even when the number fits"),
)
_JAPAN_DEFAULTS = {"map": built_in_map("japan"), "guards": 0, "dupes": 0}
JAPAN_OPTIONS = tuple(
    replace(option, default=_JAPAN_DEFAULTS.get(option.name, option.default))
    for option in AMERICA_OPTIONS
)

# Each assumed option, with the other value that it may have.
_ASSUMED = {"unplaceable_wild": "skip", "guard_covers_dupe": True, "wild_dupe_splits": False}


def _is_japan(rules: Rules) -> bool:
    return bool(rules["map"].shape_hash == built_in_map("japan").shape_hash)


def rule_notes(options: Sequence[Option], rules: Rules) -> list[RuleNote]:
    notes = []
    for option in options:
        value = rules[option.name]
        if option.name in _ASSUMED or (option.name == "map" and _is_japan(rules)):
            standing = "assumed"
        else:
            standing = "printed" if value == option.default else "changed"
        others = (_ASSUMED[option.name],) if option.name in _ASSUMED else ()
        notes.append(RuleNote(option.name, shown(value), option.about, standing, others))
    return notes


def caveats(rules: Rules) -> list[str]:
    if not _is_japan(rules):
        return []
    return [
        "The map of Japan is an approximation. Its borders, regions and colors follow real "
        "geography and have not been checked against the printed sheet."
    ]
