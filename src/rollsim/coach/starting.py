"""A game that has not yet begun."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rollsim.coach.history import History
from rollsim.coach.in_play import GameInPlay, ready_bot, strongest_bot
from rollsim.coach.lookup import bot_names, game_of, read_history, variants_of
from rollsim.coach.records import read_game_file
from rollsim.coach.saving import RecordFile
from rollsim.engine.game import Game
from rollsim.errors import InputError
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.inputs.node import Node
from rollsim.plugins.registry import game_names, own_games
from rollsim.text.words import match

PERSON = "person"


def game_word(game: Game, folder: Path) -> str:
    """What a record in this folder says under `game`."""
    if not game.code or game.code.installed:
        return game.name
    file = Sources(Path(game.code.folder)).path(game.code.file)
    return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()


def seated(history: History, seats: Sequence[str]) -> History:
    """Each seat is a PERSON or a policy's name. An error says if a policy is not ready to play."""
    bots = {seat: policy for seat, policy in enumerate(seats) if policy != PERSON}
    for policy in set(bots.values()):
        ready_bot(history.setting, policy)
    if history.setting.is_solo:
        return replace(history, bots=bots)
    people = "you" if seats.count(PERSON) == 1 else "player {}"
    names = [bots.get(seat) or people.format(seat + 1) for seat in range(len(seats))]
    for seat, typed in enumerate(history.names):
        if typed not in ("you", f"player {seat + 1}", history.bots.get(seat)):
            names[seat] = typed
    return replace(history, bots=bots, names=names)


def game_at_prompt(
    path: Path | None, game: str | None, players: int | None, against: str | None
) -> GameInPlay:
    """The game in the file, or else a new one, with what the command line says of it."""
    is_new = not (path and os.path.lexists(path))
    file = RecordFile(path or Path("my-game.yaml"), is_new)
    if game and game.lower().endswith((".yaml", ".yml", ".json")):
        if not is_new:
            raise InputError(f"{path} has its own rules. Leave out --game, or name a new file.")
        document, chosen = _with_rules_of(read_game_file(Path(game)), file.path)
    else:
        named, variant = _game_named(game or game_names()[0])
        if is_new:
            rules = variant or next(iter(variants_of(named).values()))
            keys = {"game": game_word(named, file.path.parent), "rules": rules}
            document, chosen = from_python(keys, str(file.path)), named
        else:
            document = read_game_file(file.path)
            chosen = game_of(document)
        if game and game_word(named, Path()) != game_word(chosen, Path()):
            raise InputError(
                f"{path} is a game of {chosen.name}. Leave out --game, or name a new file."
            )
        document = _with_variant(document, variant)
    history = _with_players(document, chosen, players)
    playing = GameInPlay(history, file)
    if against is not None or not (history.steps or history.bots or history.names):
        playing.history = _against(history, against)
    return playing


def _with_rules_of(source: Node, record: Path) -> tuple[Node, Game]:
    """A new record with the game and the rules of another file, which may be an experiment."""
    game = game_of(source)
    keys: dict[str, Any] = {
        "game": game_word(game, record.parent),
        "rules": source.get("rules") or {},
    }
    players = {"players": count} if game.seats_matter and (count := source.get("players")) else {}
    return from_python(keys | players, str(record)), game


def _game_named(word: str) -> tuple[Game, Mapping[str, Any]]:
    """By its own name, its file, or the name of a variant."""
    if not (word.lower().endswith(".py") or match(word, game_names())):
        for game in own_games():
            for title, rules in variants_of(game).items():
                if match(word, [title, title.rpartition(", ")[2]]):
                    return game, rules
    return game_of(from_python({"game": word}, "--game")), {}


def _with_variant(document: Node, variant: Mapping[str, Any]) -> Node:
    if not variant:
        return document
    rules = {key.text(): value for key, value in (document.get("rules") or from_python({})).pairs()}
    for option, value in variant.items():
        given = rules.setdefault(match(option, rules) or option, from_python(value))
        if not match(given.text(), [value]):
            raise given.error(
                f"this is not a game of {value}. Leave out --game, or name a new file."
            )
    others = (pair for pair in document.pairs() if not match(pair[0].text(), ["rules"]))
    return replace(document, value=(*others, *from_python({"rules": rules}).pairs()))


def _with_players(document: Node, game: Game, players: int | None) -> History:
    history = read_history(document, game)
    if players in (None, history.setting.players):
        return history
    if not game.seats_matter and game.player_range[1] > 1:
        if players == 2:  # The player has a rival on the same dice.
            return history
        raise InputError(
            f"--players: in {game.title} each player has a sheet of their own, and you play "
            "beside one bot. For more people, start a game for each with the same --seed."
        )
    from_python(players, "--players").integer(*game.player_range)
    if history.steps or document.get("players"):
        raise InputError(
            f"{document.file} is a game for {history.setting.players}. "
            "Leave out --players, or name a new file."
        )
    pairs = *document.pairs(), *from_python({"players": players}).pairs()
    return read_history(replace(document, value=pairs), game)


def _against(history: History, against: str | None) -> History:
    setting = history.setting
    if against is None:
        others = [] if setting.is_solo else [strongest_bot(setting)]
    elif setting.game.player_range[1] == 1 or (setting.game.seats_matter and setting.is_solo):
        raise InputError(f"--against: this game of {setting.game.title} is for one player.")
    else:
        valid = bot_names(setting.game) + ([] if setting.is_solo else [PERSON])
        others = [from_python(against, "--against").choice(valid, "policy")]
    return seated(history, [PERSON, *others * max(setting.players - 1, 1)])
