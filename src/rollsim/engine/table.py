"""Who plays what under which rules: all that a job needs, as data that can be sent and hashed."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

Rules = dict[str, Any]  # every option that applies, by name
GIVEN_LABEL = "<given in Python: "  # begins the name of a policy that has no file


@dataclass(frozen=True)
class Model:
    """A trained model's file, carried whole so that it reaches workers with no shared disk."""

    name: str
    sha256: str
    data: bytes = field(repr=False, compare=False)


@dataclass(frozen=True)
class UserCode:
    """A user's policy or game, carried whole so that it reaches workers with no shared disk."""

    file: str  # as typed
    source: str
    data_hash: str = ""  # of the values that it sets as its file is run
    may_run: bool = field(default=True, compare=False)  # not if it was only found in a folder
    # The modules beside it that it imports: their texts, by their paths from its folder.
    helpers: dict[str, str] = field(default_factory=dict, hash=False)
    installed: str = ""  # the name of its module, if it is imported instead of carried
    folder: str = field(default="", compare=False)  # where `file` was looked for
    is_plain: bool = False  # it is hashed as ordinary Python
    # New each time that it is read, if no hash can say what it does. No checkpoint then matches.
    nonce: str = ""
    given: Any = field(default=None, compare=False)  # a function or an object, in place of a file

    def path_of(self, helper: str) -> str:
        """As an experiment would name it."""
        return PureWindowsPath(self.file).parent.joinpath(helper).as_posix()


@dataclass(frozen=True)
class Player:
    name: str
    policy: str  # a built-in's name, or a file's as typed
    params: dict[str, Any]  # every parameter, defaults included
    code: UserCode | None = None
    model: Model | None = None
    caveat: str = ""  # what every report with this player in it must say
    rules: Rules = field(default_factory=dict)  # its handicap
    is_plain: bool = False  # a user's policy, or a game file's, that runs as ordinary Python
    needs_terminal: bool = False  # it may stop in a debugger
    nonce: str = ""  # as for UserCode, for a game file's policy
    # Its failed game is being played again: in silence, and noting the line of each result.
    is_examined: bool = False
    has_rivals: bool = False  # it plays apart, on dice that other seats get too

    @property
    def settings(self) -> dict[str, Any]:
        """Its parameters, and its handicap by keys such as `rules.guards`."""
        return self.params | {f"rules.{name}": value for name, value in self.rules.items()}


@dataclass(frozen=True)
class Table:
    game: str
    rules: Rules
    seats: tuple[Player, ...]
    rotate: bool = False
    code: UserCode | None = None  # of a game that is not rollsim's own

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """The distinct players, in order of first appearance."""
        return tuple({player.name: player for player in self.seats}.values())

    @cached_property
    def seatings(self) -> np.ndarray:
        """Indices into `players`, by seating and seat. Game index i uses row `i % len(rows)`."""
        names = [player.name for player in self.players]
        written = tuple(names.index(player.name) for player in self.seats)
        rows = list(dict.fromkeys(permutations(written))) if self.rotate else [written]
        return np.array(rows, np.int64)

    def seating(self, index: int) -> list[int]:
        """The player in each seat of the game with this index."""
        return list(self.seatings[index % len(self.seatings)].tolist())

    def seat_count(self, player: Player) -> int:
        return sum(seated.name == player.name for seated in self.seats)

    @property
    def title(self) -> str:
        return " vs ".join(player.name for player in self.seats)
