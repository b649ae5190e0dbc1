"""A user's code once it has run: its functions compiled, and their faults traced to a line."""

import ast
import dis
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import is_jitted

from rollsim.compiled import printing  # noqa: F401 - it teaches numba to show more values
from rollsim.compiled.bounds import check_indices
from rollsim.compiled.jit import Compiled
from rollsim.compiled.lines import keep_lines
from rollsim.compiled.lossless import refuse_lossy_stores
from rollsim.compiled.recursion import guard_recursion
from rollsim.engine.table import UserCode
from rollsim.engine.user_code.errors import (
    OWN_CHANCE,
    CodeError,
    compile_cause,
    message_of,
    remedy_for,
)
from rollsim.engine.user_code.modules import LIBRARIES, USER_MODULES, files_of, root_of
from rollsim.engine.user_code.plain_values import PlainReach
from rollsim.engine.user_code.values import Reach, names_in, package_of
from rollsim.errors import RollsimError
from rollsim.system.fingerprint import fingerprint, module_fingerprint

# Left unsaid, `_nrt` would be inherited from a caller that cannot allocate.
_OPTIONS = {"boundscheck": True, "forceinline": True, "_nrt": True}
_GENERATORS = {"numba_get_np_random_state", "numba_get_py_random_state"}
GAME_MODULES = f"{USER_MODULES}_game"
_SHORT_NODES = 500  # of syntax: about 30 lines
_ANY_FIELD = "*"  # stands for a field whose name is not written where it is assigned

# Cached machine code looks for its module by name.
sys.modules.update({name: ModuleType(name) for name in (USER_MODULES, GAME_MODULES)})
refuse_lossy_stores(GAME_MODULES)
guard_recursion(USER_MODULES)
check_indices(USER_MODULES)
keep_lines(USER_MODULES)


class _Copy(Compiled):
    """Of a function that `@njit` may have given settings and signatures, which it keeps."""

    def __init__(self, function: FunctionType, original: Any, failed: list[Any]) -> None:
        given = getattr(original, "targetoptions", {})
        kept = {name: given[name] for name in ("error_model", "fastmath") if name in given}
        super().__init__(function, locals=getattr(original, "locals", {}), **_OPTIONS, **kept)
        is_declared = is_jitted(original) and not original._can_compile
        self._declared = original.nopython_signatures if is_declared else []
        self._failed = failed

    def compile(self, sig: Any) -> Any:
        try:
            entry = super().compile(sig)
        except Exception:
            self._failed.append(self.py_func)
            raise
        # numba may try other types first, and those failures do not count.
        self._failed[:] = [each for each in self._failed if each is not self.py_func]
        return entry

    def get_call_template(self, *arguments: Any) -> Any:
        # Not sooner, as a warm start compiles nothing.
        if self._declared and self._can_compile:
            for signature in self._declared:
                self.compile(signature)
            self.disable_compile()
        return super().get_call_template(*arguments)

    @property
    def uses_own_chance(self) -> bool:
        """Itself, or through anything that it calls."""
        linked = (each.library._final_module.functions for each in self.overloads.values())
        return any(each.name in _GENERATORS for functions in linked for each in functions)


class Program:
    def __init__(self, code: UserCode, module: Any) -> None:
        self.code, self.module = code, module
        self.compiled_in = USER_MODULES  # a game's is GAME_MODULES, which is stricter
        self.root = root_of(code)
        self._compiled: dict[Any, Any] = {}
        self._failed: list[Any] = []  # functions that did not compile, before their callers
        self.originals: dict[Any, Any] = {}  # of its policies, in ordinary Python
        hashed = module if code.given is None else ModuleType("")
        self.reach: Any = (PlainReach if code.is_plain else Reach)(hashed, self.root)
        reach = self.reach
        self.data_hashes = reach.hashes
        self.data_hash = fingerprint(reach.hashes)
        rollsim = [module_fingerprint(name) for name in sorted({__name__, *reach.rollsim_modules})]
        self.key = fingerprint([self.root, code.source, self.data_hash, rollsim])

    @global_compiler_lock
    def compiled(self, function: Callable[..., Any]) -> Any:
        """A copy of a function that compiles on first use, and calls such copies of others."""
        if function in self._compiled:
            return self._compiled[function]
        plain: Any = getattr(function, "py_func", function)
        scope = {"__name__": self.compiled_in}
        cells = tuple(CellType() for _ in plain.__closure__ or ())
        copy = FunctionType(plain.__code__, scope, None, plain.__defaults__, cells)
        copy.__kwdefaults__ = plain.__kwdefaults__
        # Machine code is linked by name, so two programs must not share one.
        copy.__qualname__ += f"_{self.key[:20]}_{len(self._compiled)}"
        # In the file itself, `@njit` makes no difference.
        original = None if plain.__globals__ is vars(self.module) else function
        self._compiled[function] = dispatcher = _Copy(copy, original, self._failed)
        names = names_in(plain.__code__)
        scope |= self._members(plain.__globals__, names, {})
        for cell, original in zip(cells, plain.__closure__ or (), strict=True):
            cell.cell_contents = self._linked(original.cell_contents, names, {})
        return dispatcher

    def writes_to(self, fields: Iterable[str]) -> bool:
        """Whether any of its code may assign to a field with one of these names."""
        return any(not self._assigned.isdisjoint((name, _ANY_FIELD)) for name in fields)

    @cached_property
    def prints(self) -> bool:
        return any(isinstance(node, ast.Name) and node.id == "print" for node in self._nodes())

    @cached_property
    def is_short(self) -> bool:
        """Whether it is cheap to compile again as part of a loop."""
        return sum(1 for _ in self._nodes()) <= _SHORT_NODES

    def _nodes(self) -> Iterator[ast.AST]:
        for text in self.code.source, *self.code.helpers.values():
            with suppress(SyntaxError):  # in a helper that never ran
                yield from ast.walk(ast.parse(text))

    @cached_property
    def _assigned(self) -> set[str]:
        names = set()
        for node in self._nodes():
            match node:
                case (
                    ast.Attribute(attr=name, ctx=ast.Store())
                    | ast.Subscript(slice=ast.Constant(str(name)), ctx=ast.Store())
                ):
                    names.add(name)
                case ast.Subscript(value=ast.Name("params"), ctx=ast.Store()) | ast.Name("setattr"):
                    names.add(_ANY_FIELD)
        return names

    def _members(self, scope: dict[str, Any], names: list[str], seen: Any) -> dict[str, Any]:
        return {name: self._linked(scope[name], names, seen) for name in names if name in scope}

    def _linked(self, value: Any, names: list[str], seen: dict[ModuleType, ModuleType]) -> Any:
        """A value as compiled code sees it. Of a module, it sees only `names`."""
        if type(value) is tuple:
            return tuple(self._linked(item, names, seen) for item in value)
        if package_of(value) in LIBRARIES:
            return value
        if isinstance(value, ModuleType):
            if value not in seen:
                seen[value] = ModuleType(value.__name__)
                vars(seen[value]).update(self._members(vars(value), names, seen))
            return seen[value]
        is_own = isinstance(value, FunctionType) and package_of(value) == self.root
        return self.compiled(value) if is_own or is_jitted(value) else value

    def check(
        self, function: Any, arguments: Sequence[Any], returns: Callable[[Any], bool], duty: str
    ) -> None:
        """Compile a function for these numba types. `returns` judges the type of its result."""
        dispatcher = self.compiled(function)
        try:
            dispatcher.compile(tuple(arguments))
        except RollsimError:
            raise
        except Exception as error:
            raise self._compile_error(error) from None
        if dispatcher.uses_own_chance:
            # The last to be copied is the farthest down the chain of calls.
            culprit = [copy.py_func for copy in self._compiled.values() if copy.uses_own_chance][-1]
            owners = {n: getattr(v, "__self__", None) for n, v in culprit.__globals__.items()}
            names = ["random", *(n for n in owners if "Random" in type(owners[n]).__name__)]
            line = min(_lines_with(culprit.__code__, rf"LOAD_\w+ ({'|'.join(names)})"), default=0)
            raise self.error(OWN_CHANCE, culprit, line)
        result = types.unliteral(dispatcher.overloads[tuple(arguments)].signature.return_type)
        if not returns(result):
            kind = re.sub(r"\W.*", "", str(result))
            missing = isinstance(result, types.Optional | types.NoneType)
            found = "can end without returning anything" if missing else f"returns {kind}"
            raise self.error(f"{function.__name__} {found}, but must {duty}.", function)

    def error(self, cause: str, function: Any = None, line: int = 0) -> CodeError:
        """An error that points to a line of a function, or where it begins, or else to the file."""
        code = getattr(function, "__code__", None)
        if code is None:
            return CodeError(cause, self.code.file)
        file = files_of(self.code).get(code.co_filename, code.co_filename)
        return CodeError(cause, file, line or code.co_firstlineno)

    def _compile_error(self, error: Exception) -> CodeError:
        cause, instruction = compile_cause(error)
        files, culprit = files_of(self.code), self._failed[0]
        label, line = _innermost(files, error)
        # Where numba itself trips, only the step that it was taking knows the line.
        for frame, _ in traceback.walk_tb(error.__traceback__) if line is None else ():
            place: Any = getattr(frame.f_locals.get("self"), "loc", None)
            if getattr(place, "filename", None) in files:
                label, line = place.filename, place.line
        if found := min(_lines_with(culprit.__code__, instruction), default=0):
            label, line = culprit.__code__.co_filename, found
        if line is None:
            return self.error(f"it does not compile: {cause}{remedy_for(str(error))}", culprit)
        text = linecache.getline(label, line).strip()
        cause += f"\n    {text}{remedy_for(f'{error} {text}')}"
        return CodeError(f"it does not compile: {cause}", files.get(label, label), line)


def _lines_with(code: CodeType, instruction: str) -> Iterator[int]:
    """`instruction` is a pattern, such as "LOAD_GLOBAL rules"."""
    for each in dis.get_instructions(code):
        if isinstance(each.argval, CodeType):
            yield from _lines_with(each.argval, instruction)
        elif re.fullmatch(instruction, f"{each.opname} {each.argval}") and each.positions:
            yield each.positions.lineno or code.co_firstlineno


def place_of(code: UserCode, error: BaseException) -> tuple[str, int | None]:
    """The user's file and line behind an error."""
    files = files_of(code)
    label, line = _innermost(files, error)
    return files.get(label, code.file), line


def _innermost(files: dict[str, str], error: BaseException) -> tuple[str, int | None]:
    if isinstance(error, SyntaxError) and error.filename in files:
        return error.filename, error.lineno
    by_name = {Path(label).name: label for label in files}
    for name, line in re.findall(r'([^\s/\\"]+)(?:", line | \()(\d+)', message_of(error)):
        if name in by_name:
            return by_name[name], int(line)
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next(((at.filename, at.lineno) for at in frames if at.filename in files), ("", None))
