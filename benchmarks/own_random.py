"""`random`, written as a user's policy, to compare their speeds."""

from rollsim.america import Die, Move, Sheet, cross, skip, write


def choose(sheet: Sheet, die: Die, _params: object) -> Move:
    fits = sheet.fits(die)
    states = fits if fits else sheet.blanks(die)
    if not states:
        return skip()
    state = states[sheet.roll(len(states))]
    return write(state) if fits else cross(state)
