"""A Rolling Bears policy. rollsim compiles it with numba: use numbers, loops and functions.

For the rest of Python, `print` and `breakpoint()`, put `compile: false` in its entry.
"""

PARAMS = {"animal_worth": 12.0}  # defaults, which an experiment can set or sweep


def rate(table, choice, params):
    """How good a legal set is. The best rated one is taken."""
    return choice.points + params.animal_worth * choice.herd_gain


def reroll(table, best, params):
    """The dice to re-roll. `best` is the set that `rate` likes most in the pool as it is."""
    return table.pick(table.pool - best.dice, table.max_reroll)


def column(table, choice, color, params):
    """A new color's column in Hollandica: the highest, unless few of its dice are left."""
    if table.unclaimed(color) <= 3:
        return choice.free_columns[-1]
    return choice.free_columns[0]
