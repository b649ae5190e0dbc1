"""The file to name in the `train` command, when the coach has no model for some rules."""

import json
from contextlib import suppress
from pathlib import Path

from rollsim.coach.records import read_game_file
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.notation.records import read_rules
from rollsim.games.america.policies.expert.model_file import Coverage
from rollsim.system import files, places


def file_to_train(file: str, rules: Rules) -> str:
    """The user's own, if `train` would find these rules in it; or else one that holds just them.

    `train` takes no file of several records, and cannot read a pipe again.
    """
    needed, path = Coverage.needed_for(rules), Path(file)
    with suppress(InputError):
        if path.is_file() and Coverage.needed_for(read_rules(read_game_file(path))[1]) == needed:
            return file
    path = places.cache_folder().absolute() / "rules" / f"{needed.stem}.json"
    files.write_atomically(path, json.dumps(write_record("rolling-america", rules, [])).encode())
    return str(path)
