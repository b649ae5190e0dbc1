"""What a game of your own imports. See docs/adding-a-game.md."""

from rollsim.engine.authored.spec import GameSpec, option, policy
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.workflows.conformance import check_game

__all__ = ["CHANCE", "OVER", "GameSpec", "check_game", "option", "policy"]
