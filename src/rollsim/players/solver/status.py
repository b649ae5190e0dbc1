"""Why a part of the solver has stopped."""

(
    DONE,
    PAUSED,
    NO_ROOM,  # in one of the walk's arrays, which can grow
    OUT_OF_MEMORY,
    TOO_MANY_MOVES,
    TOO_MANY_THROWS,
    ENDLESS,
    FALSE_TALLY,
) = range(8)
