"""The page's actions, by name."""

from functools import partial
from pathlib import Path

from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.notation.records import read_position
from rollsim.games.america.page import coaching, playing, sheets, shelf, trying
from rollsim.games.america.page.hand import Hand
from rollsim.games.america.page.table import GameView, Outcome
from rollsim.games.america.rules.stepping import blank_sheet, filled_sheet, move_fault
from rollsim.inputs.documents import from_python
from rollsim.web.folder import ServedFolder
from rollsim.web.site import Site

_QUICK = {
    "shelf": shelf.shelf,
    "new": playing.new_game,
    "play": playing.play,
    "try": trying.try_move,
    "open-sheet": sheets.open_sheet,
    "check-sheet": sheets.check_sheet,
    "save-sheet": sheets.save_sheet,
}
_SLOW = {"advice": coaching.advice, "review": coaching.review}


def site_for(folder: ServedFolder) -> Site:
    return Site(
        static=Path(__file__).parent / "static",
        quick={name: partial(action, folder) for name, action in _QUICK.items()},
        slow={name: partial(action, folder) for name, action in _SLOW.items()},
        warm_up=_warm_up,
    )


def _warm_up() -> None:
    """Load or compile each kernel, in the order in which a player comes to need them."""
    found = read_position(from_python({"game": "rolling-america", "dice": ["red 1", "blue 1"]}))
    table = GameView(found.game, found.rules, "")
    move_fault(table.setup, found.position, 0)
    table.view(found.position, [], Outcome(Hand()), wants_hint=True)
    filled_sheet(table.setup, {0: (1, False)})
    sheet = blank_sheet(table.setup)
    play_out(table.judge(), [sheet], 100, "advice")
    table.judge().value_before_roll(sheet)
