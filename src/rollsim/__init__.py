"""A Monte Carlo strategy lab for Rolling America, Rolling Japan and Rolling Bears.

The public interface is what this module exports, `rollsim.america`, `rollsim.bears`,
`rollsim.authoring` and the commands. Every other module may change.
"""

from typing import TYPE_CHECKING, Any

from rollsim.errors import InputError, PolicyError, RollsimError
from rollsim.version import __version__

if TYPE_CHECKING:
    from rollsim.api import Results, load, run, simulate

__all__ = [
    "InputError",
    "PolicyError",
    "Results",
    "RollsimError",
    "__version__",
    "load",
    "run",
    "simulate",
]


def __getattr__(name: str) -> Any:
    # Loaded late, so that `rollsim --help` does not wait for pandas.
    if name in __all__:
        from rollsim import api

        return getattr(api, name)
    raise AttributeError(f"module 'rollsim' has no attribute {name!r}")
