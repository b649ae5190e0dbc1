"""A slow check of a user's code is made once on each machine."""

import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from rollsim.compiled.cache import cache_file
from rollsim.system.checksums import computed_once
from rollsim.system.fingerprint import fingerprint


def checked_once(key: str, check: Callable[[], Any]) -> Any:
    """What `check` gives, which must be JSON data. If it raises, nothing is kept."""
    versions = sys.version, numba.__version__, np.__version__
    return computed_once(cache_file(__name__, fingerprint([key, versions])), check)
