"""A Rolling America policy. rollsim compiles it with numba: use numbers, loops and functions.

For the rest of Python, `print` and `breakpoint()`, put `compile: false` in its entry.
"""

from rollsim.america import cross, skip, write

PARAMS = {"guard_from": 4}  # defaults, which an experiment can set or sweep


def choose(sheet, die, params):
    """The move for one die."""
    if sheet.fits(die):
        return write(quietest(sheet, sheet.fits(die)))
    if sheet.blanks(die) and sheet.guards_left > 0 and sheet.round >= params.guard_from:
        return write(sheet.blanks(die)[0], guard=True)
    if sheet.may_skip(die):
        return skip()
    return cross(sheet.blanks(die)[0])


def quietest(sheet, states):
    """The state with the fewest blank neighbors."""
    best, fewest = 0, 99
    for state in states:
        blank_neighbors = len(sheet.neighbors(state) & sheet.blank)
        if blank_neighbors < fewest:
            best, fewest = state, blank_neighbors
    return best
