"""A struct as a user's function sees it when it may only look."""

from typing import Any

import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model


class ReadOnly(types.Type):
    def __init__(self, struct: Any) -> None:
        self.struct = struct
        super().__init__(f"ReadOnly({struct})")


@register_model(ReadOnly)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, view: ReadOnly) -> None:
        super().__init__(manager, view, manager[view.struct].get_value_type())


@infer_getattr
class _Fields(AttributeTemplate):
    key = ReadOnly

    def generic_resolve(self, view: ReadOnly, name: str) -> Any:
        kind = view.struct.typeof(name)
        if isinstance(kind, types.Array):
            return types.Array(kind.dtype, kind.ndim, "C", readonly=True)
        return kind


@lower_getattr_generic(ReadOnly)
def _field(context: Any, builder: Any, view: ReadOnly, pointer: Any, name: str) -> Any:
    return context.get_getattr(view.struct, name)(context, builder, view.struct, pointer, name)


@intrinsic
def read_only(_context: Any, struct: Any) -> Any:
    return ReadOnly(struct)(struct), lambda _context, _builder, _signature, given: given[0]


class Fields:
    """A struct as ordinary Python sees it, from an array of that one record."""

    def __init__(self, records: np.ndarray) -> None:
        vars(self)["_records"] = records

    def __dir__(self) -> list[str]:
        return list(self._records.dtype.names)

    def __getattr__(self, name: str) -> Any:
        if "_records" not in vars(self) or name not in self._records.dtype.fields:
            raise AttributeError(f"there is no field {name!r}")
        field = self._records[name]
        return field[0] if field.ndim > 1 else field.item()

    def __setattr__(self, name: str, value: Any) -> None:
        held = np.asarray(getattr(self, name))
        if not self._records.flags.writeable:
            raise AttributeError(f"{name} can only be read")
        if not np.can_cast(np.asarray(value).dtype, held.dtype, "same_kind") and not (
            isinstance(value, int) and value in (0, 1)
        ):
            raise TypeError(f"{name} keeps the type that it starts with, so it cannot be {value!r}")
        self._records[name] = value

    __getitem__, __setitem__ = __getattr__, __setattr__

    def __repr__(self) -> str:
        fields = (f"{name}={np.asarray(getattr(self, name)).tolist()}" for name in dir(self))
        return f"({', '.join(fields)})"
