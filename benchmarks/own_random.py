"""`random`, written as a user's policy, to compare their speeds."""

from rollsim.america import Die, Move, Sheet, cross, skip, write


def choose(sheet: Sheet, die: Die, _params: object) -> Move:
    blanks, fits = sheet.blanks(die), sheet.fits(die)
    if not blanks:
        return skip()
    states = fits if fits else blanks
    state = states[sheet.roll(len(states))]
    return write(state) if fits else cross(state)
