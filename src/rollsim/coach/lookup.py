"""From a file to the game in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from rollsim.coach.game_files import read_file_game
from rollsim.coach.history import History
from rollsim.coach.records import filled_in
from rollsim.engine.game import Game
from rollsim.experiment.loading import MAX_SEED
from rollsim.inputs.files import Sources
from rollsim.inputs.node import Node
from rollsim.plugins.registry import game_names, read_game
from rollsim.text.words import fold, listed, quote


@dataclass(frozen=True)
class RecordReader:
    """The tool of a game that has a notation of its own."""

    read: Callable[[Game, Node], History]


def variants_of(game: Game) -> Mapping[str, Mapping[str, Any]]:
    """The `rules` of a new record, by title. The first is the default."""
    return game.rulebook.variants or {game.title: {}}


def game_node(document: Node) -> Node:
    named = document.get("game")
    if named is None:
        for key, _ in document.pairs():
            if get_close_matches(fold(key.text()), ["game"], cutoff=0.7):
                raise key.error(f"'game' is missing. Did you mean it by {quote(key.text())}?")
        raise document.error(f"'game' is missing. Add one of {listed(game_names(), 'or')}.")
    return named


def game_of(document: Node) -> Game:
    """A game file that it names is run, so the page passes its own games to `read_history`."""
    named = game_node(document)
    if not named.sources.may_run and named.text().lower().endswith(".py"):
        raise named.error(f"to play this, start 'rollsim serve' with --game {quote(named.text())}.")
    # A run's records lie in its output folder, but name the game as its experiment did.
    if not named.sources.has(named.text()) and document.get("number"):
        named = replace(named, sources=Sources(Path()))
        if named.text().lower().endswith(".py") and not named.sources.has(named.text()):
            raise named.error(
                f"this record comes from a run of {quote(named.text())}, which is not here. "
                "Give this command in the folder of that run's experiment file."
            )
    return read_game(named)


def read_history(document: Node, game: Game | None = None) -> History:
    """A record or a position, with every move checked."""
    document.check_format_version()
    game = game or game_of(document)
    readers = [tool.read for tool in game.offered(RecordReader)]
    with game.blaming():
        history = [*readers, read_file_game][0](game, document)
    found = {key: node for key in ("seed", "typed_dice", "bots") if (node := document.get(key))}
    fields = filled_in(found)
    is_typed = "typed_dice" in fields and fields["typed_dice"].boolean()
    seed = fields["seed"].integer(0, MAX_SEED) if "seed" in fields and not is_typed else None
    seats = history.setting.players if game.seats_matter else 2
    bots = {
        seat.integer(1 if game.seats_matter else 2, seats) - 1: bot_named(game, policy)
        for seat, policy in (fields["bots"].pairs() if "bots" in fields else ())
    }
    return replace(history, seed=seed, is_typed=is_typed, bots=bots)


def bot_named(game: Game, node: Node) -> str:
    """A playbook has no judgment without its habits, and a policy file is code to be run."""
    return node.choice(bot_names(game), "policy")


def bot_names(game: Game) -> list[str]:
    return [name for name in game.policies if name != "playbook"]
