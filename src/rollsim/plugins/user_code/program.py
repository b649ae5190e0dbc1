"""A user's code once it has run: its functions compiled, and their faults traced to a line."""

import importlib
import linecache
import re
import traceback
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from numba import types

from rollsim.engine.table import UserCode
from rollsim.errors import RollsimError
from rollsim.plugins.user_code.code_objects import instructions
from rollsim.plugins.user_code.errors import (
    OWN_CHANCE,
    CodeError,
    compile_cause,
    message_of,
    remedy_for,
)
from rollsim.plugins.user_code.linking import Copy, Linker
from rollsim.plugins.user_code.modules import Importer, files_of, root_of
from rollsim.plugins.user_code.plain_values import PlainReach
from rollsim.plugins.user_code.values import Reach
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.notices import noting_delay


class Program:
    """`module` is what running the file made, or the function or object that a caller gave."""

    def __init__(self, code: UserCode, module: Any) -> None:
        self.code, self.module = code, module
        self.root = root_of(code)
        self.originals: dict[Any, Any] = {}  # what its policies in ordinary Python are copied from
        hashed = module if code.given is None else ModuleType("")
        self.reach: Any = (PlainReach if code.is_plain else Reach)(hashed, self.root)
        self.data_hash = fingerprint(self.reach.hashes)
        # Of rollsim, only what compiles its functions and what they call can change their code.
        modules = sorted({Linker.__module__, *self.reach.rollsim_modules})
        rollsim = [module_fingerprint(name) for name in modules]
        self.key = fingerprint([self.root, code.source, self.data_hash, rollsim])
        self.linker = Linker(module, self.root, self.key)

    def check(
        self, function: Any, arguments: Sequence[Any], returns: Callable[[Any], bool], duty: str
    ) -> Copy:
        """Compile a function for these numba types.

        `returns` judges the type of its result, and `duty` completes the sentence "it must ...".
        """
        dispatcher = self.linker.compiled(function)
        try:
            dispatcher.compile(tuple(arguments))
        except RollsimError:
            raise
        except Exception as error:
            raise self._compile_error(error) from None
        if dispatcher.uses_own_chance:
            # The last to be copied is the farthest down the chain of calls.
            *_, culprit = (c.py_func for c in self.linker.copies.values() if c.uses_own_chance)
            owners = {n: getattr(v, "__self__", None) for n, v in culprit.__globals__.items()}
            names = ["random", *(n for n in owners if "Random" in type(owners[n]).__name__)]
            line = _first_line_with(culprit.__code__, rf"LOAD_\w+ ({'|'.join(names)})")
            raise self.error(OWN_CHANCE, culprit, line)
        result = types.unliteral(dispatcher.overloads[tuple(arguments)].signature.return_type)
        if not returns(result):
            kind = re.sub(r"\W.*", "", str(result))
            missing = isinstance(result, types.Optional | types.NoneType)
            found = "can end without returning anything" if missing else f"returns {kind}"
            raise self.error(f"{function.__name__} {found}, but must {duty}.", function)
        return dispatcher

    def error(self, cause: str, function: Any = None, line: int = 0) -> CodeError:
        """An error that points to a line of a function, or where it begins, or else to the file."""
        code = getattr(function, "__code__", None)
        if code is None:
            return CodeError(cause, self.code.file)
        file = files_of(self.code).get(code.co_filename, code.co_filename)
        return CodeError(cause, file, line or code.co_firstlineno)

    def _compile_error(self, error: Exception) -> CodeError:
        cause, instruction = compile_cause(error)
        files, culprit = files_of(self.code), self.linker.failed[0]
        label, line = _innermost(files, error)
        # Where numba itself trips, only the step that it was taking knows the line.
        for frame, _ in traceback.walk_tb(error.__traceback__) if line is None else ():
            place: Any = getattr(frame.f_locals.get("self"), "loc", None)
            if getattr(place, "filename", None) in files:
                label, line = place.filename, place.line
        if found := _first_line_with(culprit.__code__, instruction):
            label, line = culprit.__code__.co_filename, found
        if line is None:
            return self.error(f"it does not compile: {cause}{remedy_for(str(error))}", culprit)
        text = linecache.getline(label, line).strip()
        cause += f"\n    {text}{remedy_for(f'{error} {text}')}"
        return CodeError(f"it does not compile: {cause}", files.get(label, label), line)


def run_code(code: UserCode) -> Program:
    if code.given is not None:
        return Program(code, code.given)
    try:
        # Ordinary Python hears Ctrl-C, and may be waiting in a debugger.
        with nullcontext() if code.is_plain else noting_delay(f"{code.file} to load"):
            if code.installed:
                return Program(code, importlib.import_module(code.installed))
            return Program(code, Importer(code).run())
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        remedy = remedy_for(cause)
        if isinstance(error, ModuleNotFoundError) and code.installed:
            remedy = f"\nInstall it. If it is in this package, write 'from .{error.name} import'."
        elif isinstance(error, ModuleNotFoundError) and not code.folder:
            remedy = "\nIt was not stored with the run. Install it, or put it on PYTHONPATH."
        raise CodeError(cause + remedy, *place_of(code, error)) from None


def _first_line_with(code: CodeType, pattern: str) -> int:
    """The first line that has an instruction such as "LOAD_GLOBAL rules", or else 0."""
    found = (i for i in instructions(code) if re.fullmatch(pattern, f"{i.opname} {i.argval}"))
    return min((i.positions.lineno or code.co_firstlineno for i in found if i.positions), default=0)


def place_of(code: UserCode, error: BaseException) -> tuple[str, int | None]:
    """The user's file and line behind an error."""
    files = files_of(code)
    label, line = _innermost(files, error)
    return files.get(label, code.file), line


def _innermost(files: dict[str, str], error: BaseException) -> tuple[str, int | None]:
    """The label and line of the user's code that the message names, or else the traceback."""
    if isinstance(error, SyntaxError) and error.filename in files:
        return error.filename, error.lineno
    by_name = {Path(label).name: label for label in files}
    for name, line in re.findall(r'([^\s/\\"]+)(?:", line | \()(\d+)', message_of(error)):
        if name in by_name:
            return by_name[name], int(line)
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next(((at.filename, at.lineno) for at in frames if at.filename in files), ("", None))
