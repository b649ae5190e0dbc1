"""`greedy` as a user's policy that does its own counting, one state at a time."""

from rollsim.america import Die, Move, Sheet, cross, skip, write


def choose(sheet: Sheet, die: Die, _params: object) -> Move:
    fits = sheet.fits(die)
    states = fits if fits else sheet.blanks(die)
    if not states:
        return skip()
    best = 1 << 20
    for state in states:
        removed = 0
        for number in range(1, 7):
            open_states = sheet.open_to(number)
            clashes = (len(fits) > 0) & (abs(number - die.number) > 1)
            removed += (state in open_states) + clashes * len(open_states & sheet.neighbors(state))
        best = min(best, removed * 64 + state)
    return write(best % 64) if fits else cross(best % 64)
