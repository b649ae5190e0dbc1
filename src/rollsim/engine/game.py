"""A game as the shared layers see it: its mechanics, its policies, and its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain
from rollsim.engine import no_details
from rollsim.engine.facts import Vocabulary
from rollsim.engine.habits.lines import habit_params
from rollsim.engine.protocol import Mechanics
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Rules, Table, UserCode
from rollsim.engine.tallies import Tallies
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option

if TYPE_CHECKING:
    from rollsim.report.content import Figure, Section

GameRecord = dict[str, Any]  # a game move by move, as JSON data in the game's notation
WIN_UNIT = 720_720  # a whole win; every tie of up to 16 players divides it exactly
# Among a watcher's details, if the game has rounds. Of the rounds that each place in their order
# of play won in a game, in any unit: the sums of each two places' products, then of each place.
PLACE_WINS = "place_wins"


@dataclass(frozen=True)
class Policy:
    about: str
    brain: Callable[[Player, Table], Brain | None]  # without its habits; None if they are all
    params: tuple[Option, ...] = ()
    # Attaches what a player needs under these rules, or raises MissingModelError.
    equip: Callable[[Player, Rules], Player] = lambda player, _rules: player
    takes_habits: bool = False  # `Game` then adds the parameters `habits` and `mistakes`
    is_authored: bool = False  # a function in a game's file, which can run as ordinary Python


@dataclass(frozen=True)
class Played:
    """The outcome of a range of games. Both arrays are int64, by seat and then game."""

    scores: np.ndarray
    merits: np.ndarray  # the highest wins, tie-breaks included; equals share the win
    details: Tallies  # the game's own sums, for its sections of the report


@dataclass(frozen=True)
class RuleNote:
    """A rule in force, and how sure it is."""

    option: str  # empty where no option changes it
    value: str
    about: str
    standing: str  # "printed", "published", "default", "assumed" or "changed"


@dataclass(frozen=True)
class CellDetails:
    """What a game's own sections are drawn from."""

    label: str
    table: Table
    games: int
    details: Tallies


@dataclass(frozen=True)
class Template:
    """Starter files: the name to write, and the packaged file to copy."""

    about: str
    files: Mapping[str, Traversable]


@dataclass(frozen=True)
class Game:
    """Games are counted from index 0 here; users see index + 1."""

    name: str
    title: str
    score_unit: str  # plural: "Xs", "points"
    lower_is_better: bool
    player_range: tuple[int, int]  # the first is the default
    seats_matter: bool  # if not, each seat plays a game of its own on the same dice
    options: tuple[Option, ...]
    # (given options, player count, where to point if one is missing) -> all that apply
    resolve_rules: Callable[[Mapping[str, Node], int, Node], Rules]
    rule_notes: Callable[[Rules], list[RuleNote]]

    mechanics: Mechanics
    make_setup: Callable[[Rules, int], Struct]  # from the rules and the player count
    facts: Vocabulary
    policies: Mapping[str, Policy]
    user_brain: Callable[[Player, Table], Brain]  # compiles a user's policy file
    # When in the game an illegal move was made, and the rule that it breaks.
    explain: Callable[[Table, Stepper, int], tuple[str, str]]
    move_text: Callable[[Table, Stepper, int], str]
    # (table, seed, index) -> that game's records, one for each sheet or one for the table
    record: Callable[[Table, int, int], list[GameRecord]]
    # A record as lines of text, move by move. The table says who played, and on what.
    narrate: Callable[[Table, GameRecord], list[str]]

    # Sentences that every report under these rules must show.
    caveats: Callable[[Rules], list[str]] = lambda _rules: []
    # Raw scores are compared only between rules for which this is equal.
    score_scale: Callable[[Rules], str] = lambda _rules: ""
    # The hash of each file-like input among the rules, by name.
    rule_hashes: Callable[[Rules], dict[str, str]] = lambda _rules: {}
    # From the facts that an option names: what it allows that its writer may not have meant.
    option_caution: Callable[[set[str]], str] = lambda _facts: ""
    # What a reader of this table's wins by seat should know.
    order_note: Callable[[Table], str] = lambda _table: ""
    handicaps: tuple[str, ...] = ()  # the options that one player may have of its own
    watcher: Any = no_details  # a module like this one
    in_step: bool = False  # each seat plays apart, and all games take the same steps
    # The game's own sections of the report, from the watcher's sums for a handful of cells.
    sections: Callable[[Sequence[CellDetails]], "list[Section]"] = lambda _cells: []
    # (table, its records of one game) -> that game drawn; without it, the game is narrated
    sample_section: Callable[[Table, list[GameRecord]], "Section"] | None = None
    # (table, a position, moves by name) -> these drawn, for a question's example
    draw_choice: Callable[[Table, Stepper, Mapping[str, int]], "Figure"] | None = None
    position_text: Callable[[Stepper], str] = lambda _state: ""  # shown in place of that drawing
    # A decision as plain text, for the message about a policy that fails there: when, and lines.
    describe: Callable[[Table, Stepper], tuple[str, list[str]]] = lambda _table, _state: ("", [])
    code: UserCode | None = None  # of a game that is not rollsim's own
    check: Callable[[], None] = lambda: None  # raises if that code does not compile
    templates: Mapping[str, Template] = field(default_factory=dict)
    # The rest are names of modules, which are imported only when they are needed.
    studies: Mapping[str, str] = field(default_factory=dict)  # by the study's name
    bookkeeping: str = ""  # for the kept tables, as `transcript.Bookkeeping` describes
    coach: str = ""  # as `coach.lookup` describes
    trainer: str = ""  # with train(document, minutes, threads, fresh), which yields lines to print

    def params_of(self, policy: str) -> tuple[Option, ...]:
        found = self.policies[policy]
        return (*found.params, *habit_params(self.facts) * found.takes_habits)

    def equip(self, player: Player, rules: Rules) -> Player:
        if player.code:
            return player
        return self.policies[player.policy].equip(player, rules | player.rules)

    def own_brain(self, player: Player, table: Table) -> Brain | None:
        """An equipped player's compiled policy without its habits, for one thread."""
        return (self.user_brain if player.code else self.policies[player.policy].brain)(
            player, table
        )

    def random_brain(self, table: Table) -> Brain:
        brain = self.own_brain(Player("random", "random", {}), table)
        assert brain
        return brain
