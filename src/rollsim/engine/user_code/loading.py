"""A user's `.py` policy as a module: run from its text, with its data and its parameters."""

import inspect
import linecache
import math
import sys
import threading
import traceback
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from rollsim.engine.table import Player
from rollsim.engine.user_code.errors import failure, file_name, line_of, remedy_for
from rollsim.errors import StoredCodeError
from rollsim.inputs.options import Option, flag, real, whole
from rollsim.system.fingerprint import fingerprint

_LARGEST_PARAMETER = 10**15
_lock = threading.Lock()
_modules: dict[tuple[str | None, str], ModuleType] = {}


def current_data_hash(player: Player) -> str:
    """Run the file anew, and note the values that it gives its globals this time.

    They are compiled in, and may come from other files, so the text alone is not the policy.
    """
    with _lock:
        return _run(player)


def module_of(player: Player) -> ModuleType:
    """Its name differs for every text and data, and its functions compile when called."""
    with _lock:
        key = player.code.source, player.code.data_hash
        if key not in _modules:
            data_hash = _run(player)
            if player.code.data_hash not in ("", data_hash):
                raise failure(player, "the data that it loads is not what the run began with.")
            _modules[key] = _modules[player.code.source, data_hash]
        return _modules[key]


def user_options(player: Player, stored: object = None) -> tuple[Option, ...]:
    """The parameters that a policy file declares in PARAMS, or else those `stored` with a run."""
    declared = getattr(module_of(player), "PARAMS", {}) if stored is None else stored
    if not isinstance(declared, dict):
        raise failure(player, "PARAMS must be a dict of names and default values.")
    options = []
    for name, given in declared.items():
        default = given.item() if isinstance(given, np.generic) else given
        if not isinstance(name, str) or not name.isidentifier():
            raise failure(player, f"the name {name!r} in PARAMS must be a Python identifier.")
        if isinstance(default, bool):
            options.append(flag(name, default, ""))
        elif isinstance(default, int) and abs(default) <= _LARGEST_PARAMETER:
            options.append(whole(name, default, -_LARGEST_PARAMETER, _LARGEST_PARAMETER, ""))
        elif isinstance(default, float) and math.isfinite(default):
            options.append(real(name, default, -sys.float_info.max, sys.float_info.max, ""))
        else:
            raise failure(player, f"PARAMS[{name!r}] must be a finite number, True or False.")
    return tuple(options)


def checked(function: Callable[..., Any]) -> Any:
    """A user's function, compiled with every index checked."""
    return numba.njit(boundscheck=True, forceinline=True, no_cfunc_wrapper=True)(function)


def _run(player: Player) -> str:
    if not player.code.may_run:
        raise StoredCodeError(f"{player.code.file} is stored code, and is not run here.")
    source, file = player.code.source, file_name(player)
    module = sys.modules[file] = ModuleType(file)
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise failure(player, cause + remedy_for(cause), line) from None
    data_hash = fingerprint({name: _data(value, file) for name, value in vars(module).items()})
    if (player.code.source, data_hash) not in _modules:
        module.__name__ = f"_rollsim_policy_{fingerprint([source, data_hash])[:20]}"
        _compile_functions(player, module)
        # Cached machine code finds its globals through sys.modules.
        _modules[player.code.source, data_hash] = sys.modules[module.__name__] = module
    return data_hash


def _data(value: Any, file: str, depth: int = 0) -> Any:
    """What compiled code could take from a global, in a form that can be hashed."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType) and value.__module__ == file:
        captured = inspect.getclosurevars(value).nonlocals.values()
        value = (*(value.__defaults__ or ()), *captured)
    if isinstance(value, tuple) and depth < 8:
        return [_data(item, file, depth + 1) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return None if value.dtype.hasobject else value
    return repr(value) if isinstance(value, int | float | complex | str | bytes) else None


def _compile_functions(player: Player, module: ModuleType) -> None:
    functions = {name: getattr(value, "py_func", value) for name, value in vars(module).items()}
    for name, function in functions.items():
        is_function = isinstance(function, FunctionType)
        if is_function and function.__module__ in (file_name(player), module.__name__):
            _refuse_other_chance(player, function, function.__code__)
            function.__module__ = module.__name__
            setattr(module, name, checked(function))


def _refuse_other_chance(player: Player, function: FunctionType, code: CodeType) -> None:
    """Results must depend on the seed alone, which Python's and numpy's generators would break."""
    for name in code.co_names:
        value = function.__globals__.get(name)
        owner = getattr(value, "__self__", None)
        home = value.__name__ if inspect.ismodule(value) else type(owner).__module__
        through_numpy = value is np and "random" in code.co_names
        if "random" in home or (through_numpy and line_of(player, rf"\b{name}\.random\b")):
            message = "its own random numbers would make runs differ. Use the view's roll(n)."
            raise failure(player, message, code.co_firstlineno)
    for inner in filter(inspect.iscode, code.co_consts):
        _refuse_other_chance(player, function, inner)
