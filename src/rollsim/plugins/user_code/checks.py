"""A slow check of a user's code is made once on each machine."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

from rollsim.compiled.cache import cache_file
from rollsim.system import checksums
from rollsim.system.files import write_atomically
from rollsim.system.fingerprint import fingerprint


def checked_once(key: str, check: Callable[[], Any]) -> Any:
    """What `check` gives, which must be JSON data. If it raises, nothing is kept."""
    versions = sys.version, numba.__version__, np.__version__
    path = cache_file(__name__, fingerprint([key, versions]))
    with suppress(OSError, ValueError):
        return json.loads(checksums.verified(path.read_bytes()))
    result = check()
    with suppress(OSError):
        write_atomically(path, checksums.checksummed(json.dumps(result).encode()))
    return result
