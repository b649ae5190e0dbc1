"""Charts drawn with matplotlib. Lengths are in inches, and text sizes in points."""

import os
import sys
from contextlib import suppress

# matplotlib's import fails on a backend that is not installed, though no figure here uses one.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
import matplotlib  # noqa: E402

if _backend:
    os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
