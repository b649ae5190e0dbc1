"""Whether seats that play apart on the same dice play one and the same game.

Such seats split their wins, so a rival gains wins by merely differing, even if it plays worse.
"""

import numpy as np

from rollsim.engine.game import Played
from rollsim.engine.table import Table
from rollsim.plugins.registry import game_of
from rollsim.stats.moments import differing_games

SPLIT_WINS = (
    "Some seats ended level in every game, or nearly, as copies of a policy without chance do on "
    "shared dice. They split their wins, so a rival can win more often by merely playing "
    "differently, even if it plays worse."
)
_NEARLY_ALWAYS = 0.8
_FEWEST_GAMES = 10  # in fewer, any two seats may agree by chance


def level_games(table: Table, played: Played) -> np.ndarray:
    """Counts of the games in which each two seats ended level. Empty where seats interact."""
    if game_of(table).seats_matter:
        return np.zeros(0, np.int64)
    # Two seats of each player stand for all of its seats.
    seating = table.seatings[0]
    seats = [seat for n in range(len(table.players)) for seat in np.flatnonzero(seating == n)[:2]]
    differing = differing_games(played.utilities[seats])[np.triu_indices(len(seats), 1)]
    return np.asarray(played.utilities.shape[1] - differing)


def has_copies(level: np.ndarray, games: int) -> bool:
    """From `level_games`: whether some two seats ended level in every game, or nearly."""
    return games >= _FEWEST_GAMES and bool((level >= _NEARLY_ALWAYS * games).any())
