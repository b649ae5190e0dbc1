"""Telling a user what is wrong with their policy file, by line and in plain words."""

import re

from rollsim.engine.table import Player
from rollsim.errors import PolicyError
from rollsim.system.fingerprint import sha256
from rollsim.text.words import quote

# By what numba's message contains.
_REMEDIES = {
    "reflected list": "A list outside the functions must be a tuple or a numpy array.",
    "OptionalType": "A value here may be None. Start from a number, such as -1.",
    "yield in a closure": "Write the generator expression as a loop.",
    "may escape": "Write a loop in place of the lambda.",
    "Untyped global name": "Outside the functions, use only numbers, tuples and numpy arrays.",
    "No module named": "Keep a policy in one file, which imports only installed packages.",
}


def failure(player: Player, message: str, line: int | None = None) -> PolicyError:
    place = f" ({player.policy}{f', line {line}' if line else ''})" if player.code else ""
    return PolicyError(f"policy {quote(player.name)}{place}: {message}")


def file_name(player: Player) -> str:
    """What tracebacks and numba's messages call the policy's text."""
    return f"<policy-{sha256(player.code.source)[:20]}>"


def line_of(player: Player, pattern: str) -> int | None:
    """The first line whose code matches."""
    lines = enumerate(re.sub("#.*", "", player.code.source).split("\n"), 1)
    return next((number for number, line in lines if re.search(pattern, line)), None)


def remedy_for(message: str) -> str:
    return next((f"\n{remedy}" for sign, remedy in _REMEDIES.items() if sign in message), "")


def compile_failure(player: Player, error: Exception, first_line: int) -> PolicyError:
    line, cause = _explain(player, error)
    return failure(player, f"it does not compile: {cause}", line or first_line)


def _explain(player: Player, error: Exception) -> tuple[int | None, str]:
    """The user's line, and the sentence that matters, out of numba's long message."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip() or type(error).__name__
    # For these two slips, numba names no line.
    missing = re.escape(message[1:-1]) if isinstance(error, KeyError) else None
    if missing and (line := line_of(player, rf"\.{missing}\b")):
        return line, f"there is no parameter {message}. Give it a default in PARAMS."
    if changed := re.search(r"No definition for lowering \w+\.(\w+) =", message):
        return line_of(player, rf"\.{changed[1]} *\S?=[^=]"), f"{changed[1]} can only be read."
    sentences = [
        line.strip(" >")
        for line in message.splitlines()
        if line.strip() and not line.startswith("Failed in")
    ]
    own = re.search(r"a whole number is needed here, not \S+", message)
    cause = own[0] if own else " ".join(sentences[: 2 if sentences[0].endswith(":") else 1])
    cause = re.sub(r"Record\(.*\)", "params", cause)
    cause = re.sub(r"Function\(<(?:built-in )?function (\w+)[^>]*>\)", r"\1", cause)
    hit = re.search(rf'{file_name(player)}(?:", line | \()(\d+)', message)
    if hit is None:
        return None, cause + remedy_for(message)
    code = (player.code.source).split("\n")[int(hit[1]) - 1].strip()
    return int(hit[1]), f"{cause}\n    {code}{remedy_for(message)}"
