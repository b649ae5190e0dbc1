"""The parts of a figure, drawn with matplotlib.

Sizes are in inches and text is measured up front, so a figure is laid out and drawn in one pass.
"""

import importlib
import os
import sys
from pathlib import Path

from rollsim.system.places import cache_folder


def _can_create(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK)  # noqa: PTH112


def _home_serves_matplotlib() -> bool:
    try:
        home = Path.home()
    except RuntimeError:
        return False
    folders = {"XDG_CONFIG_HOME": ".config", "XDG_CACHE_HOME": ".cache"}
    return all(
        _can_create(Path(os.environ.get(variable) or home / usual).absolute() / "matplotlib")
        for variable, usual in folders.items()
    )


def _import_matplotlib() -> None:
    """With no writable home, matplotlib would complain and list all fonts anew on every run."""
    if "matplotlib" in sys.modules or "MPLCONFIGDIR" in os.environ or _home_serves_matplotlib():
        return
    os.environ["MPLCONFIGDIR"] = str(cache_folder() / "matplotlib")
    try:
        importlib.import_module("matplotlib.font_manager")
    finally:
        del os.environ["MPLCONFIGDIR"]


_import_matplotlib()
