"""From a user's file to advice, a review or a game in play."""

import os
import secrets
from pathlib import Path

from rollsim.coach.advice import Advice
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.experiment.loading import MAX_SEED, naming_train_command
from rollsim.games.america.coach.advising import advise
from rollsim.games.america.coach.describing import waiting_dice
from rollsim.games.america.coach.judge import Judge
from rollsim.games.america.coach.reviewing import Review, review
from rollsim.games.america.coach.saving import RecordFile, record_bytes
from rollsim.games.america.coach.session import Say, Session, saved_game
from rollsim.games.america.notation.positions import read_position, read_situation
from rollsim.games.america.notation.records import fields_of, read_game_file, read_record
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.system.files import unused_path

_NEW_GAME = Path("my-game.yaml")
_FRESH_SEEDS = 10**9


def advise_on(document: Node) -> Advice:
    situation = read_position(document)
    return advise(situation, _judge(situation.rules, document))


def review_file(path: Path) -> Review:
    document = read_game_file(path)
    game = read_record(document)
    return review(game, _judge(game.rules, document))


def open_session(
    path: Path | None, game: str | None, seed: int | None, typed_dice: bool, say: Say
) -> Session:
    """A new game, or the one in the file. What the caller chooses overrides the file's dice."""
    path = path or unused_path(_NEW_GAME)
    resumed = os.path.lexists(path)
    document = (
        read_game_file(path)
        if resumed
        else from_python({"game": game or "rolling-america"}, "--game")
    )
    start, fields = read_situation(document), fields_of(document)
    if start.log is None:
        raise document.error(
            "'play' goes on from a game's turns, and this file has only a sheet. "
            "'rollsim advise' ranks the moves in it."
        )
    if (
        resumed
        and game
        and read_situation(from_python({"game": game}, "--game")).game != start.game
    ):
        raise InputError(f"{path} is a game of {start.game}. Leave out --game, or name a new file.")
    stored = fields["seed"].integer(0, MAX_SEED) if "seed" in fields else None
    content = path.read_bytes() if resumed else None
    as_saved = saved_game(start.game, start.rules, start.log, waiting_dice(start.position), stored)
    file = RecordFile(path, content, by_hand=content != record_bytes(as_saved, path))
    if seed is None and not typed_dice:
        was_typed = "typed_dice" in fields and fields["typed_dice"].boolean()
        if not was_typed:
            seed = secrets.randbelow(_FRESH_SEEDS) if stored is None else stored
    return Session(start, _judge(start.rules, document), seed, file, say)


def _judge(rules: Rules, document: Node) -> Judge:
    with naming_train_command(document.file):
        return Judge(rules)
