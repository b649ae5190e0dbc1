"""A struct as a user's function sees it when it may only look."""

from typing import Any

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
