"""The file to name in the `train` command, when a game file has no model."""

import json
from contextlib import suppress
from pathlib import Path

from rollsim.coach.records import read_game_file
from rollsim.coach.setting import Setting
from rollsim.errors import InputError
from rollsim.inputs.files import Sources
from rollsim.inputs.options import as_data
from rollsim.system import files, places


def file_to_train(setting: Setting) -> str:
    """The user's own if `train` can read it, or else one that holds just the game and its rules."""
    code, path = setting.game.code, Path(setting.file)
    with suppress(InputError):
        if not code or (path.is_file() and not read_game_file(path).get("number")):
            return setting.file
    assert code
    game = (
        setting.game.name
        if code.installed
        else Sources(Path(code.folder)).path(code.file).resolve()
    )
    keys = {"game": str(game), "rules": as_data(setting.rules), "players": setting.players}
    path = places.cache_folder().absolute() / "rules" / f"{setting.key[:12]}.json"
    files.write_atomically(path, json.dumps(keys).encode())
    return str(path)
