"""The code that this user has run or trusted. No output folder has a say in it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from rollsim.system.fingerprint import sha256
from rollsim.system.places import data_folder


def code_files(sources: Mapping[str, str]) -> dict[str, str]:
    """Of the texts that an experiment names, those that can run."""
    return {name: text for name, text in sources.items() if name.lower().endswith(".py")}


def is_trusted(code: str) -> bool:
    with suppress(OSError):
        return _note_of(code).is_file()
    return False


def trust(codes: Iterable[str]) -> None:
    for code in codes:
        # If it cannot be noted, the user is only asked again.
        with suppress(OSError):
            (note := _note_of(code)).parent.mkdir(exist_ok=True)
            note.touch()


def _note_of(code: str) -> Path:
    return data_folder() / "trusted" / sha256(code.encode(errors="surrogatepass"))
