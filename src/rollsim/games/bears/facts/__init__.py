"""The facts of Rolling Bears. A decision is a re-roll or a take.

A docstring's first clause must read well in a sentence, as reports use it so.
"""

from rollsim.engine.facts import Vocabulary
from rollsim.games.bears.facts import of_moves, of_positions

FACTS = Vocabulary([*of_positions.facts, *of_moves.facts])
