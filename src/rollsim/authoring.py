"""What a game of your own imports. See docs/adding-a-game.md."""

from typing import TYPE_CHECKING, Any

from rollsim.plugins.authored.spec import GameSpec, option, policy
from rollsim.plugins.markers import CHANCE, OVER

if TYPE_CHECKING:
    from rollsim.workflows.conformance import check_game

__all__ = ["CHANCE", "OVER", "GameSpec", "check_game", "option", "policy"]


def __getattr__(name: str) -> Any:
    """`check_game` imports most of rollsim, which a game's compiled code must not depend on."""
    if name != "check_game":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rollsim.workflows.conformance import check_game

    return check_game
