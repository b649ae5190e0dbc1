"""A disk cache for compiled functions.

numba's own cache watches only the file that defines a function, so it keeps stale code when a
helper elsewhere changes, and its index can be garbled by two processes. Here each compiled
function is one checksummed file, named by a hash of everything that went into it.
"""

import contextlib
import multiprocessing
import pickle
import re
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, event, serialize
from numba.core.runtime import rtsys

from rollsim.compiled.keys import code_key
from rollsim.system import checksums, files, places
from rollsim.system.fingerprint import sha256
from rollsim.text.clock import WORK_CLOCK
from rollsim.text.notices import notice

_UNUSED_SECONDS = 30 * 24 * 3600
# Any other of numba's settings may change the code that it makes.
_HARMLESS_SETTINGS = re.compile("THREAD|CACHE|CUDA|COLOR")
_OWN_NAMES = re.compile(r"(rollsim\..+|policy)-[0-9a-f]{24}")
_index_checks: set[str] = set()


class CompileCache(caching.NullCache):
    """Stands in for a dispatcher's cache."""

    def __init__(self, name: str, dispatcher: Any) -> None:
        self._name = name
        self._dispatcher = dispatcher

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Loading needs none of the third of a second that `target_context.refresh` takes.
        rtsys.initialize(target_context)
        path = self._path(sig, target_context.codegen())
        with contextlib.suppress(OSError, ValueError):
            parts = pickle.loads(checksums.verified(path.read_bytes()))
            with contextlib.suppress(OSError):
                path.touch()
            return compiler.CompileResult._rebuild(target_context, *parts)
        _start_compiling()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        # Functions that call each other are joined by addresses that hold only in this process.
        names = (each.name for each in cres.library._final_module.global_variables)
        if cres.library.has_dynamic_globals or any(".unresolved$" in name for name in names):
            return
        data = serialize.dumps(cres._reduce())
        # A full disk only costs the next run some time.
        with contextlib.suppress(OSError):
            files.write_atomically(self._path(sig, cres.codegen), checksums.checksummed(data))

    def _path(self, sig: Any, codegen: Any) -> Path:
        code = code_key(self._dispatcher, *getattr(sig, "args", sig))
        versions = sys.version, numba.__version__, np.__version__, codegen.magic_tuple()
        key = sha256(repr((code, versions, _settings(), index_checks())))
        return cache_file(self._name, key)


class _ClockStopper(event.Listener):
    def on_start(self, _event: event.Event) -> None:
        WORK_CLOCK.pause()

    def on_end(self, _event: event.Event) -> None:
        WORK_CLOCK.resume()


# numba holds this lock whenever it compiles code or loads it from the cache.
event.register("numba:compiler_lock", _ClockStopper())


def cache_file(name: str, key: str) -> Path:
    return places.cache_folder() / "compiled" / f"{name}-{key[:24]}.bin"


def index_checks() -> list[str]:
    """Each value that NUMBA_BOUNDSCHECK has had, as code made under any may still be in use."""
    numba.config.reload_config()
    _index_checks.add(str(numba.config.BOUNDSCHECK))
    return sorted(_index_checks)


def _settings() -> dict[str, Any]:
    numba.config.reload_config()
    names = (name for name in dir(numba.config) if name.isupper())
    return {n: getattr(numba.config, n) for n in names if not _HARMLESS_SETTINGS.search(n)}


@cache
def _start_compiling() -> None:
    # A cluster's worker processes would each say it again.
    if multiprocessing.parent_process() is None:
        notice("Compiling code that is not in the cache yet. This may take a minute or more.")
    for path in (places.cache_folder() / "compiled").glob("*.bin"):
        with contextlib.suppress(OSError):
            is_unused = time.time() - path.stat().st_mtime > _UNUSED_SECONDS
            if is_unused and _OWN_NAMES.fullmatch(path.stem):
                path.unlink()
