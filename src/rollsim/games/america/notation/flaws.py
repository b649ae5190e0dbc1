"""What can be wrong or odd about a sheet, as data, so that the page can offer its own remedy."""

from enum import Enum, auto
from typing import NamedTuple

from rollsim.errors import InputError
from rollsim.inputs.node import Node


class FlawKind(Enum):
    CLASH = auto()
    TOO_MANY_CIRCLES = auto()
    TOO_FEW_CIRCLES = auto()
    TOO_MANY_MARKS = auto()
    TOO_FEW_MARKS = auto()
    STRAY_MARKS = auto()  # Only a color change or a dupe can have put them where they are.
    POWERS_NOT_GIVEN = auto()
    IMPOSSIBLE_DRAW = auto()
    TOO_MANY_SEEN = auto()
    DICE_DUE = auto()


class Flaw(NamedTuple):
    kind: FlawKind
    text: str


class SheetError(InputError):
    """Its message is for a file: the place, the key that is to blame, the flaw and the remedy."""

    def __init__(self, node: Node, flaw: Flaw, remedy: str = "", under: str = "") -> None:
        key = f"under '{under}', " if under else ""
        super().__init__(*node.error(f"{key}{flaw.text} {remedy}").args)
        self.flaw = flaw
