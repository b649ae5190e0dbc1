"""What a Dask worker runs.

This file travels as text, so it runs under any Python, and where rollsim is missing or different.
"""

import pickle
import sys
from contextlib import suppress


def identity() -> str:
    found = "no working rollsim"
    with suppress(ImportError):
        from rollsim.system.fingerprint import package_fingerprint
        from rollsim.version import __version__

        found = f"rollsim {__version__} (code {package_fingerprint()[:12]})"
    return f"{found} on Python {sys.version_info.major}.{sys.version_info.minor}"


def run(expected: str, task: bytes, start: int, stop: int) -> object:
    """The job's result, its error, or this worker's identity if that is not as expected."""
    if identity() != expected:
        return identity()
    from rollsim.errors import RollsimError

    try:
        return pickle.loads(task).run(start, stop)
    except RollsimError as error:
        return error
