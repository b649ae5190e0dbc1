"""Telling a user what is wrong with their file, by line and in plain words."""

import re

from rollsim.errors import RollsimError

OWN_CHANCE = "its own random numbers would make runs differ. Use the roll(n) that rollsim offers."
PLAIN_REMEDY = "To run it as ordinary Python, put 'compile: false' in the policy's entry."
# The first pattern that numba's message or the line of code holds gives the remedy.
_REMEDIES = {
    "reflected list": "A list outside the functions must be a tuple or a numpy array.",
    "OptionalType": "A value here may be None. Start from a number, such as -1.",
    "yield in a closure": "Write the generator expression as a loop.",
    r"may escape|key=.*lambda": "Write a loop in place of the lambda.",
    r">>> (min|max)\(.*key=": "Write a loop in place of key=.",
    r"length_of_iterator|>>> array\((?!list)": "Turn a set into a list first, as in list(fits).",
    r" @ |np\.dot\(": "Both sides of a matrix product must hold floats; or write a loop.",
    "MATCH_": "Write if and elif in place of match.",
    "lru_cache_wrapper": "Remove the cache's decorator.",
    r"roll\(dice\b": "Write dice.roll(6) for a number from 1 to 6.",
    r"append\(moves\b": "A move is one whole number, such as 10 * first + second.",
    r"item\((ReadOnly|Record).*\[str\]": "Read a field with a dot, as in position.total.",
    r"list\(undefined\)": "Fill an empty list with append, or start it as [0 for _ in range(0)].",
    r"Unknown attribute .*array\(|eq\(.*array\(": "This is a numpy array, not a Python list.",
    "runaway recursion": "A function that calls itself needs a case in which it does not.",
    "Generator|RandomState": f"I{OWN_CHANCE[1:]}",
    "STORE_GLOBAL": "A policy can keep it in MEMORY, and a game in its position.",
    r"random\.(choice|sample|shuffle)\(": "Pick with the roll(n) that rollsim offers.",
    "Untyped global name": "Outside the functions, use only numbers, tuples and numpy arrays.",
    "No module named": "Install that package, or put the module beside this file.",
    "FileNotFoundError": "A replay or a worker looks for data files from its working folder.",
}
# Plain words for numba's, by the first pattern that its message holds.
_CAUSES = {
    r"a whole number is needed here": "a whole number is needed here.",
    r"setitem\(readonly array": "this array can only be read here.",
    r">>> (static_)?[gs]etitem\(": "this index or value does not fit here.",
    r">>> (\w+)\(": r"compiled code has no '\1' for these values.",
    r"Unknown attribute ('\w+')": r"this value has no \1 in compiled code.",
    r"Untyped global name ('\w+')": r"compiled code cannot use \1.",
    r"infer the type of variable ('\w+')": r"nothing shows what \1 will hold.",
    r"Cannot unify": "a variable or a result must keep one type of value.",
    r"Cannot bind .*TypeError: ([^\"]+)": r"this call does not fit its function: \1.",
    r"Cannot cast": "this value does not have the type that is needed here.",
    r"'NoneType' object has no attribute 'args'": "the array cannot hold this result.",
    r"STORE_GLOBAL": "compiled code cannot change a global variable.",
    r"IMPORT_NAME": "imports belong at the top of the file.",
}
_INTERNALS = re.compile(r"(?i)[<%$]|\w[(\[](?!\.\.\.|:)|numba|llvm|Error$|getiter|object has no")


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


class ResultError(Exception):
    """What a policy in ordinary Python returned, or kept, cannot be used."""


def remedy_for(message: str) -> str:
    return next((f"\n{text}" for sign, text in _REMEDIES.items() if re.search(sign, message)), "")


def message_of(error: BaseException) -> str:
    """An error's message, without the colors that numba adds."""
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip() or type(error).__name__


def compile_cause(error: Exception) -> tuple[str, str]:
    """The sentence that matters in numba's long message, and a pattern for finding its line.

    The pattern matches the instruction at fault. It is empty if numba names the line itself.
    """
    message = message_of(error)
    if isinstance(error, KeyError):
        return (
            f"there is no parameter or field {message}.",
            rf"\w+_(ATTR|METHOD) {re.escape(message[1:-1])}",
        )
    if changed := re.search(r"No definition for lowering .*\.(\w+) =", message):
        return f"{changed[1]} can only be read.", f"STORE_ATTR {changed[1]}"
    if unknown := re.search(r"NameError: name '(\w+)' is not defined", message):
        return f"{unknown[0]}.", f"LOAD_GLOBAL {unknown[1]}"
    for sign, words in _CAUSES.items():
        if found := re.search(sign, message):
            return found.expand(words), ""
    lines = (line for line in message.splitlines() if line and not line.startswith("Failed in"))
    cause = next(lines, "").partition(" Raised from")[0]
    return "compiled code cannot do this." if _INTERNALS.search(cause) else cause, ""
