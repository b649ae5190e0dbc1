"""A store that would change its value, as 2.5 into a whole number, does not compile."""

from typing import Any

from numba import types
from numba.core import errors, ir

_REFUSALS = (
    "only True or False can be stored here. Use bool(...), or start the field at 0.",
    "only whole numbers can be stored here. Use // or int(...), or start the field at 0.0.",
)


def refuse_lossy_store(kinds: Any, statement: Any) -> None:
    """`kinds` has the types of the variables. By itself, numba cuts the value to fit."""
    if store := _store(kinds, statement):
        held, given = map(_width, store)
        if given > held:
            raise errors.TypingError(_REFUSALS[held], statement.loc)


def _store(kinds: Any, statement: Any) -> tuple[Any, Any] | None:
    """The types of the place and of the value, if this writes to a field or an array."""
    value: Any = getattr(statement, "value", None)
    if isinstance(value, ir.Expr) and value.op == "call":
        method = kinds[value.func.name]
        is_fill = getattr(method, "typing_key", None) == (types.Array, "fill")
        return (method.this, kinds[value.list_vars()[-1].name]) if is_fill else None
    if not isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
        return None
    place, given = kinds[statement.target.name], kinds[value.name]
    if not isinstance(place, types.Record):
        return (place, given) if isinstance(place, types.Array) else None
    name = statement.attr if isinstance(statement, ir.SetAttr) else statement.index
    if isinstance(field := place.typeof(name), types.Array) and given != field:
        cause = f"a list is filled, not replaced. Write {name}[:] = ..."
        raise errors.TypingError(cause, statement.loc)
    return field, given


def _width(kind: Any) -> int:
    """0 for True or False, and so for 1 or 0 as written; 1 for whole numbers; 2 for all else."""
    if isinstance(kind, types.BaseTuple):
        return max(map(_width, kind), default=0)
    if isinstance(kind, types.Boolean) or getattr(kind, "literal_value", None) in (0, 1):
        return 0
    if inner := getattr(kind, "dtype", None) or getattr(kind, "type", None):
        return _width(inner)
    return 1 if isinstance(kind, types.Integer) else 2
