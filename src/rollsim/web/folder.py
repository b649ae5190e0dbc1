"""The one folder that the page may read and write, and the game files that it may run."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rollsim.coach.history import History
from rollsim.coach.lookup import game_node, game_of, read_history
from rollsim.coach.records import read_game_file
from rollsim.coach.starting import game_word
from rollsim.engine.game import Game
from rollsim.errors import InputError
from rollsim.inputs.documents import EmptyFileError, from_python
from rollsim.inputs.files import Sources, normalized_text
from rollsim.inputs.node import Node
from rollsim.system.files import require_writable
from rollsim.text.words import quote

_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")


class ServedFolder:
    def __init__(self, path: Path, games: Sequence[Game] = ()) -> None:
        """The folder is made if it is missing, and must be writable."""
        self.shown, self.path = path, Path(os.path.realpath(path))
        self.games = {game_word(game, self.path): game for game in games}
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(
                f"{path}: this is a file, not a folder. Name the folder that holds it."
            )
        try:
            require_writable(self.path)
        except OSError as error:
            raise InputError(
                f"{path}: games cannot be saved here ({error.strerror}). Name another folder."
            ) from None

    def files(self) -> list[Path]:
        """List the files that could be records or maps."""
        return [
            path
            for path in sorted(self.path.iterdir())
            if path.suffix.lower() in _SUFFIXES and path.name[0] != "." and self.holds(path)
        ]

    def holds(self, path: Path) -> bool:
        """Whether this is an ordinary file inside the folder, once links are followed."""
        is_inside = Path(os.path.realpath(path)).is_relative_to(self.path)
        return is_inside and os.path.isfile(path)  # noqa: PTH113 - never raises

    def find(self, name: Node) -> Path:
        """A request's name is only ever compared with the listing, never made into a path."""
        found = [path for path in self.files() if normalized_text(path.name) == name.value]
        if not found:
            raise InputError(f"There is no file {quote(name.text())} in this server's folder.")
        if len(found) > 1:
            raise InputError(f"Two files have names that look like {found[0].name}. Rename one.")
        return found[0]

    def sources(self) -> Sources:
        return _SourcesInside(self)

    def read(self, path: Path) -> Node:
        """Messages name the file as the person who started the server would."""
        try:
            return read_game_file(self.shown / path.name, self.sources())
        except EmptyFileError as error:
            raise InputError(error.cause) from None

    def history_in(self, document: Node) -> History:
        """Of all game files, it may name only those that the command line did."""
        word = game_node(document).text().replace("\\", "/").replace("\0", "")
        named = os.path.realpath(self.path / word)
        known = (it for own, it in self.games.items() if os.path.realpath(self.path / own) == named)
        return read_history(document, next(known, None) or game_of(document))

    def history(self, name: Node) -> History:
        return self.history_in(self.read(self.find(name)))

    def opening(self, start: Node, **keys: int) -> History:
        """A game not yet begun: of a `game` with its `rules`, or like the one in a `file`."""
        fields = start.fields(("game", "rules", "file"))
        if "file" in fields:
            old = self.history(fields["file"])
            begun = old.setting.opening()
            return replace(old, start=begun, steps=(), is_from_opening=True, doubts=())
        name = str(self.shown / "my-game.yaml")
        return self.history_in(from_python(fields | keys, name, self.sources()))


class _SourcesInside(Sources):
    def __init__(self, folder: ServedFolder) -> None:
        super().__init__(folder.path)
        self.may_run, self._holds = False, folder.holds

    def has(self, name: str) -> bool:
        return "\0" not in name and self._holds(super().path(name))

    def path(self, name: str) -> Path:
        if not self.has(name):
            raise InputError(
                f"{name}: no such file in the server's folder. The page reads nothing outside it, "
                "so copy the file there."
            )
        return super().path(name)
