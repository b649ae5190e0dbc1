"""What a game's coach hands to the server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollsim.inputs.node import Node

Json = dict[str, Any]
Action = Callable[[Node], Json]  # takes a request's JSON; raises InputError if that is bad


@dataclass(frozen=True)
class Site:
    static: Path  # holds index.html and what it loads
    quick: Mapping[str, Action]  # one at a time, so that no two write a file at once
    slow: Mapping[str, Action]  # these only read, and never hold up a quick one
    warm_up: Callable[[], None]
