"""What a policy file for Rolling Bears imports. See docs/bears-policies.md."""

from rollsim.games.bears.user_api import (
    ANIMAL,
    BLACK,
    BLUE,
    GREEN,
    GREY,
    WHITE,
    Choice,
    Table,
    only,
)

__all__ = ["ANIMAL", "BLACK", "BLUE", "GREEN", "GREY", "WHITE", "Choice", "Table", "only"]
