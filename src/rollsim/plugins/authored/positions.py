"""A game file's position as a user types it: the fields that differ from the start."""

from typing import Any

import numpy as np

from rollsim.engine.stepping import Stepper
from rollsim.inputs.node import Node
from rollsim.plugins.authored.notation import own_fields
from rollsim.plugins.markers import CHANCE, OVER
from rollsim.text.words import fold

_MARKERS = {"chance": CHANCE, "over": OVER}


def set_fields(state: Stepper, node: Node) -> None:
    own = own_fields(state)
    for name, value in node.fields(own.dtype.names, what="field").items():
        own[name] = _read(value, own.dtype[name].base, own.dtype[name].shape)


def _read(node: Node, kind: np.dtype, shape: tuple[int, ...]) -> Any:
    if shape:
        if not node.is_list or len(node.items()) != shape[0]:
            found = f", not {len(node.items())}" if node.is_list else ", in square brackets"
            raise node.error(f"'{node.key}' must list {shape[0]} items{found}.")
        return [_read(item, kind, shape[1:]) for item in node.items()]
    if kind.kind == "b":
        return node.boolean()
    if kind.kind == "f":
        return node.number(float(np.finfo(kind).min), float(np.finfo(kind).max))
    if kind == np.int64 and isinstance(node.value, str) and fold(node.value) in _MARKERS:
        return _MARKERS[fold(node.value)]
    return node.integer(int(np.iinfo(kind).min), int(np.iinfo(kind).max))
