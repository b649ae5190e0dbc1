"""Structs whose fields a user declares, by giving the value with which each starts.

numba cannot type a numpy record that holds a list of True or False. Such a list is therefore stored
as bytes, and users' functions see the same memory through a second type.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import types
from numba.core.datamodel.models import NestedArrayModel
from numba.extending import intrinsic, register_model

from rollsim.compiled.structs import layout

FIELD_WORDS = "a number, True or False, or a list of these whose rows are equally long"


class _Flags(types.NestedArray):
    size = 1  # of an item, in bytes

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        types.Array.__init__(self, types.boolean, len(shape), "C", name=f"array(bool, {shape})")


register_model(_Flags)(NestedArrayModel)


def as_field(value: Any) -> np.ndarray | None:
    """The value as a struct holds it, or None if no field can."""
    try:
        field = np.asarray(value)
    except ValueError:
        return None
    if field.dtype.kind not in "biuf" or not field.size:
        return None
    is_unknown_float = field.dtype.kind == "f" and field.itemsize not in (4, 8)
    return field.astype(np.float64 if is_unknown_float else field.dtype.newbyteorder("="))


def stored_layout(fields: Mapping[str, np.ndarray]) -> Any:
    """The type for a struct that Python passes to a kernel."""
    kinds = {name: np.uint8 if _is_flags(each) else each.dtype for name, each in fields.items()}
    return layout(**{name: (kinds[name], each.shape) for name, each in fields.items()})


def shown_layout(fields: Mapping[str, np.ndarray]) -> Any:
    """The type that users' functions see. Its `dtype` serves ordinary Python."""
    stored = stored_layout(fields)
    members = [
        (
            name,
            {
                "type": _Flags(each.shape) if _is_flags(each) else stored.typeof(name),
                "offset": stored.offset(name),
            },
        )
        for name, each in fields.items()
    ]
    return types.Record(members, stored.size, stored.aligned)


def fill(struct: Any, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        struct[name] = value


def _is_flags(field: np.ndarray) -> bool:
    return field.dtype == bool and field.ndim > 0


@intrinsic
def shown_as(_context: Any, kind: Any, struct: Any) -> Any:
    """A stored struct with its shown type. Nothing is copied."""
    return kind.instance_type(kind, struct), lambda _context, _builder, _signature, given: given[1]
