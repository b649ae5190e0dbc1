"""What a policy file for Rolling Bears imports. See docs/bears-policies.md."""

from rollsim.games.bears.policies.user_api import (
    ANIMAL,
    BLACK,
    BLUE,
    GREEN,
    GREY,
    WHITE,
    Choice,
    only,
)
from rollsim.games.bears.policies.user_api import TableView as Table

__all__ = ["ANIMAL", "BLACK", "BLUE", "GREEN", "GREY", "WHITE", "Choice", "Table", "only"]
