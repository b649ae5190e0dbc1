"""The facts of Rolling America. A decision is one die, as it is resolved.

A docstring's first clause must read well in a sentence, as reports use it so.
"""

from rollsim.engine.facts import Vocabulary
from rollsim.engine.game import Standing
from rollsim.games.america.facts import of_moves, of_positions, sheet, shortcuts
from rollsim.games.america.rules.position import OTHER_DIE, TURNS_PER_ROUND

FACTS = Vocabulary(
    [*of_positions.facts, *of_moves.facts], (shortcuts.affordable, shortcuts.zero_facts), OTHER_DIE
)
STANDING = Standing("lead", lambda rules: rules["rounds"] * TURNS_PER_ROUND, sheet.turn_begun)


def option_caution(named: set[str]) -> str:
    if named & {"guard", "dupe", "color_change", "power", "cross", "skip"}:
        return ""
    return "the player may spend any powers that it has. To rule that out, add 'and not power'."
