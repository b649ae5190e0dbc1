"""What a policy file for Rolling Bears imports. See docs/bears-policies.md."""

from rollsim.games.bears.policies.user_api import Choice, only
from rollsim.games.bears.policies.user_api import TableView as Table

GREEN, WHITE, BLUE, GREY, BLACK = range(5)
ANIMAL = 0  # the face that is no number

__all__ = ["ANIMAL", "BLACK", "BLUE", "GREEN", "GREY", "WHITE", "Choice", "Table", "only"]
