"""Type inference that remembers its answers.

For each `a + b`, numba asks dozens of templates whether they apply, and does so again on every
round of inference and once more as it emits code. The answers are kept here, apart from numba's
own context, so other numba code in the process never sees them.
"""

from functools import cache
from types import BuiltinFunctionType
from typing import Any

from numba import types
from numba.core import typing
from numba.extending import models, register_model

_NUMBERS = types.Number, types.Boolean


class _Function(types.Function):
    def __init__(self, original: Any, context: Any) -> None:
        self._context = context
        self._signatures: dict[Any, Any] = {}
        super().__init__(original.templates)
        self.name = original.name
        self._is_operator = getattr(self.typing_key, "__module__", "") == "_operator"

    @property
    def key(self) -> Any:
        return self.templates, self._context

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return super().get_call_type(context, arguments, keywords)
        key = tuple(arguments)
        if self._is_operator and _is_arithmetic(key):
            key = tuple(map(types.unliteral, key))
        if key not in self._signatures:
            self._signatures[key] = super().get_call_type(context, arguments, keywords)
        return self._signatures[key]


register_model(_Function)(models.OpaqueModel)


def _is_arithmetic(operands: tuple[Any, ...]) -> bool:
    """Then the type of the result does not depend on the value of a constant."""
    are_numbers = all(isinstance(each, _NUMBERS) for each in operands)
    return are_numbers and not all(isinstance(each, types.Literal) for each in operands)


class _Context(typing.Context):
    """It shares all of its registrations with numba's."""

    __slots__ = ("_functions_seen", "_shared", "_signatures")

    def __init__(self, shared: Any) -> None:
        self.__dict__ = vars(shared)  # type: ignore[misc]
        self._shared = shared
        self._functions_seen: dict[Any, _Function] = {}
        self._signatures: dict[Any, Any] = {}

    def refresh(self) -> None:
        self._shared.refresh()

    def resolve_value_type(self, value: Any) -> Any:
        kind = self._lookup_global(value) if type(value) is BuiltinFunctionType else None
        if kind is None:
            kind = super().resolve_value_type(value)
        if type(kind) is not types.Function:
            return kind
        if kind not in self._functions_seen:
            self._functions_seen[kind] = _Function(kind, self)
        return self._functions_seen[kind]

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        is_lasting = isinstance(function, _Function | str | types.NumberClass) or (
            isinstance(function, types.Dispatcher) and hasattr(function.dispatcher, "known_key")
        )
        if keywords or not is_lasting or not all(isinstance(a, types.Type) for a in arguments):
            return super().resolve_function_type(function, arguments, keywords)
        key = function, *arguments
        if self._signatures.get(key) is None:
            self._signatures[key] = super().resolve_function_type(function, arguments, keywords)
        return self._signatures[key]


def remembering(state: Any) -> Any:
    """A typing context for a compiler's state. An overload's code depends on these flags."""
    flags = state.flags
    settings = flags.nrt, flags.boundscheck, flags.error_model, str(flags.fastmath)
    return _context_for(getattr(state.typingctx, "_shared", state.typingctx), settings)


@cache
def _context_for(shared: Any, _settings: Any) -> _Context:
    return _Context(shared)
