"""The facts of Rolling America. A decision is one die, as it is resolved.

A docstring's first clause must read well in a sentence, as reports use it so.
"""

from rollsim.engine.facts import Vocabulary
from rollsim.games.america.facts import of_moves, of_positions, sheet

FACTS = Vocabulary([*of_positions.facts, *of_moves.facts], sheet.affordable)


def option_caution(named: set[str]) -> str:
    if named & {"guard", "dupe", "color_change", "power", "cross", "skip"}:
        return ""
    return "the player may spend any powers that it has. To rule that out, add 'and not power'."
