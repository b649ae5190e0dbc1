"""The commands that messages suggest for a user's file."""

import os

from rollsim.text.words import shell_command


def command_for(name: str, file: str | os.PathLike[str], *options: object) -> str:
    """A rollsim command to paste. A name that begins with a dash would be taken for an option."""
    path = os.fspath(file)
    return shell_command("rollsim", name, f"./{path}" if path.startswith("-") else path, *options)
