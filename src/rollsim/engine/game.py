"""A game as the shared layers see it: the capabilities that it offers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from importlib.resources.abc import Traversable
from typing import Any, Protocol, TypeVar

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Bot, new_struct
from rollsim.engine import no_observer
from rollsim.engine.facts import Vocabulary
from rollsim.engine.habits.lines import habit_params
from rollsim.engine.protocol import Mechanics
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Rules, Table, UserCode
from rollsim.engine.totals import Totals
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option, resolve
from rollsim.report.content import Figure, Section
from rollsim.text.words import listed, match, quote

_Tool = TypeVar("_Tool")
GameRecord = dict[str, Any]  # a game move by move, as JSON data in the game's notation
# Among an observer's details, if the game has rounds. Of the rounds that each place in their order
# of play won in a game, in any unit: the sums of each two places' products, then of each place.
PLACE_WINS = "place_wins"
MID_TURN = -1


@dataclass(frozen=True)
class Policy:
    about: str
    # Builds it without its habits, or gives None if it has nothing else.
    bot: Callable[["Game", Player, Table], Bot | None]
    params: tuple[Option, ...] = ()
    # Attaches what a player needs, given the rules and the seats, or raises MissingModelError.
    equip: Callable[["Game", Player, Rules, int], Player] | None = None
    # Does slow work before a run, given the rules and the seats, or raises if it cannot play.
    prepare: Callable[["Game", Rules, int], object] | None = None
    takes_habits: bool = False  # `Game` then adds the parameters `habits` and `mistakes`
    is_authored: bool = False  # a function in a game's file, which can run as ordinary Python
    playout: str = ""  # `Game` then adds the parameter `playout`, with this default


@dataclass(frozen=True)
class Played:
    """The outcome of a range of games. Both arrays are int64, by seat and then game."""

    scores: np.ndarray
    utilities: np.ndarray  # the highest wins, tie-breaks included; equals share the win
    details: Totals  # the game's own sums, for its sections of the report
    luck: np.ndarray | None = None  # by seat and game, as floats, if it was measured


@dataclass(frozen=True)
class LuckModel:
    """What prices the luck of a roll. `luck/meter.py` says how its kernel is called."""

    kernel: Any
    kind: Any  # the type of its memory
    memory: Struct
    sha256: str = ""  # of whatever it reads that is not code
    keep_alive: Any = None  # whatever `memory` points to


@dataclass(frozen=True)
class RuleNote:
    """A rule in force, and how sure it is."""

    option: str  # empty where no option changes it
    value: str
    about: str
    standing: str  # "printed", "published", "default", "assumed" or "changed"
    alternatives: Sequence[Any] = ()  # the other values that an assumed rule may have


@dataclass(frozen=True)
class CellDetails:
    """What a game's own sections are drawn from."""

    label: str
    table: Table
    games: int
    details: Totals


@dataclass(frozen=True)
class Template:
    """Starter files: the name to write, and the packaged file to copy."""

    about: str
    files: Mapping[str, Traversable]


class Playback(Protocol):
    """A match that can show any of its games step by step."""

    table: Table
    dice_seed: int
    latest: Stepper  # where the latest game stands

    def steps(self, index: int) -> Iterator[tuple[Stepper, int]]: ...

    def blaming(self) -> AbstractContextManager[None]: ...


@dataclass(frozen=True)
class Rulebook:
    """A game's options, and what follows from their values."""

    options: tuple[Option, ...]
    # (given options, player count, where to point if one is missing) -> all that apply
    resolve: Callable[[Mapping[str, Node], int, Node], Rules]
    make_setup: Callable[[Rules, int], Struct]  # from the rules and the player count
    notes: Callable[[Rules], list[RuleNote]]
    # Sentences that every report under these rules must show.
    caveats: Callable[[Rules], list[str]] = lambda _rules: []
    # Raw scores are compared only between rules for which this is equal.
    score_scale: Callable[[Rules], str] = lambda _rules: ""
    # The hash of each file-like input among the rules, by name.
    hashes: Callable[[Rules], dict[str, str]] = lambda _rules: {}
    handicaps: tuple[str, ...] = ()  # the options that one player may have of its own
    # For a game with no single default: the `rules` of each way to play, by title.
    variants: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def standings(self, players: int) -> dict[str, str]:
        """Of each option at its default. One that the notes leave out is a house rule."""
        found = dict.fromkeys((option.name for option in self.options), "house rule")
        for variant in self.variants.values() or [{}]:
            given = {name: from_python(value) for name, value in variant.items()}
            notes = self.notes(self.resolve(given, players, from_python(variant)))
            found |= {note.option: note.standing for note in notes if note.option}
        return found


@dataclass(frozen=True, eq=False)
class Bookkeeping:
    """How kept tables store a game's moves and rounds, without a Python call for each row."""

    # Compiled: (setup, position, move) -> two integers, which settle how the move is written.
    move_code: Any
    # (table, those two) -> the move as records write it. None if that takes the whole position.
    code_text: Callable[[Table, int, int], str] | None
    # Compiled: (setup, position, seat) -> the score from the rounds before this one.
    score_so_far: Any


@dataclass(frozen=True, eq=False)
class Standing:
    """How seats that play apart, for the lowest score, learn of one another.

    As each turn begins, a position's field `lead` gets the lowest `score_so_far` of any rival,
    less the seat's own. That costs time, so it is done only where the fact is read.
    """

    fact: str  # the one that reads the field
    turns: Callable[[Rules], int]  # in a game; each is one roll and its decisions
    turn_begun: Any  # Compiled: (position) -> the turn from 0 at its first decision, or MID_TURN


@dataclass(frozen=True)
class Notation:
    """A game's moves, positions and records as text."""

    move_text: Callable[[Table, Stepper, int], str]
    # A decision as plain text: when in the game it comes, and lines that show the position.
    describe: Callable[[Table, Stepper], tuple[str, list[str]]]
    # When in the game an illegal move was made, and the rule that it breaks.
    explain: Callable[[Table, Stepper, int], tuple[str, str]]
    # The records of the game with this index, from the table's matches.
    record: Callable[[Table, Sequence[Playback], int], list[GameRecord]]
    # A record as lines of text, move by move. The table says who played, and on what.
    narrate: Callable[[Table, GameRecord], list[str]]
    bookkeeping: Bookkeeping


@dataclass(frozen=True)
class Drawings:
    """What a game adds to reports. Without a drawing, a report shows the game's notation."""

    # From the observer's sums for a handful of cells.
    sections: Callable[[Sequence[CellDetails]], list[Section]] = lambda _cells: []
    # (table, its records of one game) -> that game drawn
    sample_game: Callable[[Table, list[GameRecord]], Section] | None = None
    # (table, a position, moves by name) -> these drawn, for a question's example
    choice: Callable[[Table, Stepper, Mapping[str, int]], Figure] | None = None
    # What a reader of this table's wins by seat should know.
    order_note: Callable[[Table], str] = lambda _table: ""


@dataclass(frozen=True)
class Game:
    """What a game offers. Games are counted from index 0 here; users see index + 1."""

    name: str
    title: str
    score_unit: str  # plural: "Xs", "points"
    lower_is_better: bool
    player_range: tuple[int, int]  # the first is the default
    seats_matter: bool  # if not, each seat plays a game of its own on the same dice
    rulebook: Rulebook
    mechanics: Mechanics
    facts: Vocabulary
    notation: Notation
    policies: Mapping[str, Policy]
    user_bot: Callable[[Player, Table], Bot]  # compiles a user's policy file

    drawings: Drawings = Drawings()
    observer: Any = no_observer  # a module like this one
    # A cheap model of the luck in a seat's score. Without one, an evaluator may serve.
    luck: Callable[[], LuckModel] | None = None
    lockstep: bool = False  # each seat plays apart, and all games take the same steps
    standing: Standing | None = None
    # From the facts that an option names: what it allows that its writer may not have meant.
    option_caution: Callable[[set[str]], str] = lambda _facts: ""
    # The game's own coach, trainer and studies. Each tool defines the type that it looks for.
    tools: Callable[[], Sequence[object]] = tuple
    templates: Mapping[str, Template] = field(default_factory=dict)
    code: UserCode | None = None  # of a game that is not rollsim's own
    check: Callable[[], None] = lambda: None  # raises if that code does not compile
    # Within this, an exception of that code becomes an error that names its line.
    blaming: Callable[[], AbstractContextManager[None]] = nullcontext

    def offered(self, kind: type[_Tool]) -> list[_Tool]:
        return [tool for tool in self.tools() if isinstance(tool, kind)]

    def seats_together(self, players: int) -> int:
        """How many of a table's seats share one position."""
        return players if self.seats_matter else 1

    def unstarted(self, rules: Rules, seats: int) -> Stepper:
        setup = self.rulebook.make_setup(rules, seats)
        return Stepper(self.mechanics, setup, new_struct(self.mechanics.POSITION))

    def opening(self, rules: Rules, seats: int) -> Stepper:
        return self.unstarted(rules, seats).start()

    def params_of(self, policy: str) -> tuple[Option, ...]:
        found = self.policies[policy]
        params = found.params
        if found.playout:
            about = "the policy that plays its imagined games"
            params += (Option("playout", found.playout, self._read_playout, about),)
        return (*params, *habit_params(self.facts)) if found.takes_habits else params

    def _read_playout(self, node: Node) -> str:
        # A playbook has no judgment without its habits, and a playout gets no parameters.
        able = [n for n, each in self.policies.items() if not each.playout and n != "playbook"]
        if (name := match(node.text(), self.policies)) and name not in able:
            raise node.error(f"{quote(name)} cannot be a playout. These can: {listed(able)}.")
        if node.text().lower().endswith(".py"):
            raise node.error("a policy file cannot be a playout. Move it into the game's file.")
        return node.choice(able, "playout policy")

    def playout_of(self, player: Player) -> Player | None:
        """The player of this one's imagined games, if it has any. The two share a model."""
        if player.code or not (default := self.policies[player.policy].playout):
            return None
        name = player.params.get("playout", default)
        params = resolve(self.params_of(name), {})
        return Player(name, name, params, model=player.model, rules=player.rules)

    def equip(self, player: Player, rules: Rules, players: int = 0) -> Player:
        """For a table of this many players, or else of the fewest."""
        if playout := self.playout_of(player):
            playout = self.equip(playout, rules, players)
            return replace(player, model=playout.model, caveat=playout.caveat)
        if player.code or not (equip := self.policies[player.policy].equip):
            return player
        seats = self.seats_together(players or self.player_range[0])
        return equip(self, player, rules | player.rules, seats)

    def own_bot(self, player: Player, table: Table) -> Bot | None:
        """An equipped player's compiled policy without its habits, for one thread."""
        if player.code:
            return self.user_bot(player, table)
        return self.policies[player.policy].bot(self, player, table)

    def random_bot(self, table: Table) -> Bot:
        bot = self.own_bot(Player("random", "random", {}), table)
        assert bot
        return bot

    def playout_bot(self, player: Player, table: Table) -> Bot:
        playout = self.playout_of(player)
        bot = playout and self.own_bot(playout, table)
        assert bot
        return bot
