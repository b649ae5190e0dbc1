"""Telling a user what is wrong with their file, by line and in plain words."""

import re

from rollsim.errors import RollsimError

OWN_CHANCE = "its own random numbers would make runs differ. Use the roll(n) that rollsim offers."
# By what the cause, or the line of code, contains.
_REMEDIES = {
    "reflected list": "A list outside the functions must be a tuple or a numpy array.",
    "OptionalType": "A value here may be None. Start from a number, such as -1.",
    "yield in a closure": "Write the generator expression as a loop.",
    "may escape": "Write a loop in place of the lambda.",
    "runaway recursion": "A function that calls itself needs a case in which it does not.",
    "Generator|RandomState": f"I{OWN_CHANCE[1:]}",
    "Untyped global name": "Outside the functions, use only numbers, tuples and numpy arrays.",
    "No module named": "Install that package, or put the module beside this file.",
}


class CodeError(RollsimError):
    """A fault in a user's file."""

    def __init__(self, cause: str, file: str, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def remedy_for(message: str) -> str:
    return next((f"\n{text}" for sign, text in _REMEDIES.items() if re.search(sign, message)), "")


def message_of(error: BaseException) -> str:
    """Without the colors that numba adds."""
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip() or type(error).__name__


def compile_cause(error: Exception) -> tuple[str, str]:
    """The sentence that matters in numba's long message, and a pattern for a line it omits."""
    message = message_of(error)
    if isinstance(error, KeyError):
        return f"there is no parameter or field {message}.", rf"\.{re.escape(message[1:-1])}\b"
    if changed := re.search(r"No definition for lowering .*\.(\w+) =", message):
        return f"{changed[1]} can only be read.", rf"\.{changed[1]} *\S?=[^=]"
    if "setitem(readonly array" in message:
        return "this array can only be read here.", ""
    if unknown := re.search(r"NameError: name '(\w+)' is not defined", message):
        return f"{unknown[0]}.", rf"\b{unknown[1]}\b"
    sentences = [
        line.strip(" >")
        for line in message.splitlines()
        if line.strip() and not line.startswith("Failed in")
    ]
    own = re.search(r"a whole number is needed here, not \S+", message)
    cause = own[0] if own else " ".join(sentences[: 2 if sentences[0].endswith(":") else 1])
    cause = re.sub(r"Record\(.*\)", "a record", cause)
    return re.sub(r"Function\(<(?:built-in )?function (\w+)[^>]*>\)", r"\1", cause), ""
