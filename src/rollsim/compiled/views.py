"""What a user's policy is handed: read-only windows on the game, and sets to loop over.

A view is two pointers with methods, so it costs nothing, and offers no way to write through it.
"""

import functools
import operator
from dataclasses import dataclass
from typing import Any

from numba import types
from numba.core import cgutils, errors
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
    typeof_impl,
)

from rollsim.compiled.bits import count_bits, members, nth_bit

_INLINED = {"jit_options": {"forceinline": True, "_nrt": False}, "strict": False}


class ViewType(types.Type):
    """Subclass this once for each view, at the top of a module, and pass it to `expose`."""

    def __init__(self, name: str, rules: Any, state: Any) -> None:
        self.rules, self.state = rules, state
        super().__init__(name)


class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, view: ViewType) -> None:
        super().__init__(manager, view, [("rules", view.rules), ("state", view.state)])

    def from_return(self, _builder: Any, value: Any) -> Any:
        return value

    def as_return(self, _builder: Any, value: Any) -> Any:
        return value

    def get_return_type(self) -> Any:
        """The two pointers as they are. numba's default would copy the records out."""
        return self.get_value_type()


def expose(documented: type, view: ViewType) -> None:
    """Compile a plain class's public methods and properties as those of a view."""
    register_model(type(view))(_ViewModel)
    for name, member in vars(documented).items():
        if name.startswith("_"):
            continue
        if isinstance(member, property):
            overload_attribute(type(view), name, **_INLINED)(_always(member.fget))
        else:
            overload_method(type(view), name, **_INLINED)(_always(member))


def _always(implementation: Any) -> Any:
    return functools.wraps(implementation)(lambda *_args, **_keywords: implementation)


def view_maker(view: ViewType) -> Any:
    """A compiled function from the two records to this view."""

    @intrinsic
    def make_view(_context: Any, rules: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            made = cgutils.create_struct_proxy(view)(context, builder)
            made.rules, made.state = arguments
            return made._getvalue()

        return view(view.rules, view.state), generate

    return make_view


@intrinsic
def behind(_context: Any, view: Any) -> Any:
    """The (rules, state) records that a view shows."""
    pair = types.Tuple((view.rules, view.state))

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        held = cgutils.create_struct_proxy(view)(context, builder, value=arguments[0])
        return context.make_tuple(builder, pair, (held.rules, held.state))

    return pair(view), generate


def whole(value: Any) -> int:
    """A user's argument as int64. A float fails to compile instead of being truncated."""
    return operator.index(value)


@overload(whole, **_INLINED)
def _whole(value: Any) -> Any:
    if not isinstance(value, types.Integer):
        raise errors.TypingError(f"a whole number is needed here, not {value}")
    return lambda value: types.int64(value)


@dataclass(frozen=True)
class NumberSet:
    """Numbers from 0 to 63, in rising order. Has `for`, `len`, `in`, `[i]`, `&`, `|` and `-`."""

    _bits: int

    def __len__(self) -> int:
        return len(members(self._bits))

    def __getitem__(self, index: int) -> int:
        """Python derives `for` and `in` from this."""
        return members(self._bits)[index]

    def __and__(self, other: "NumberSet") -> "NumberSet":
        return number_set(self._bits & other._bits)

    def __or__(self, other: "NumberSet") -> "NumberSet":
        return number_set(self._bits | other._bits)

    def __sub__(self, other: "NumberSet") -> "NumberSet":
        return number_set(self._bits & ~other._bits)

    def __repr__(self) -> str:
        return f"NumberSet({members(self._bits)})"


def number_set(bits: int) -> NumberSet:
    """The NumberSet of an int64's set bits."""
    return NumberSet(bits)


class _SetIteratorType(types.SimpleIteratorType):
    pass


class _SetType(types.SimpleIterableType):
    pass


_SET_ITERATOR = _SetIteratorType("iter(NumberSet)", types.int64)
_SET = _SetType("NumberSet", _SET_ITERATOR)


@register_model(_SetType)
class _SetModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("bits", types.int64)])


@register_model(_SetIteratorType)
class _SetIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("rest", types.EphemeralPointer(types.int64))])


make_attribute_wrapper(_SetType, "bits", "_bits")
typeof_impl.register(NumberSet)(lambda _value, _context: _SET)
type_callable(number_set)(lambda _context: lambda bits: _SET)


@lower_builtin(number_set, types.Integer)
def _make_set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = context.cast(builder, arguments[0], signature.args[0], types.int64)
    return cgutils.make_anonymous_struct(builder, [bits])


@lower_constant(_SetType)
def _constant_set(context: Any, builder: Any, _kind: Any, numbers: NumberSet) -> Any:
    bits = context.get_constant(types.int64, numbers._bits)
    return cgutils.make_anonymous_struct(builder, [bits])


@lower_builtin("getiter", _SetType)
def _start_loop(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    iterator = cgutils.create_struct_proxy(_SET_ITERATOR)(context, builder)
    iterator.rest = cgutils.alloca_once_value(builder, builder.extract_value(arguments[0], 0))
    return iterator._getvalue()


@lower_builtin("iternext", _SetIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next_member(_context: Any, builder: Any, _signature: Any, arguments: Any, result: Any) -> None:
    slot = builder.extract_value(arguments[0], 0)
    rest = builder.load(slot)
    result.set_valid(builder.icmp_signed("!=", rest, rest.type(0)))
    result.yield_(builder.cttz(rest, cgutils.false_bit))
    builder.store(builder.and_(rest, builder.sub(rest, rest.type(1))), slot)


def _member_at(numbers: Any, index: Any) -> int:
    size = count_bits(numbers._bits)
    if not -size <= whole(index) < size:
        raise IndexError("the set has no member at that index")
    return nth_bit(numbers._bits, index + size if index < 0 else index)


def _define(operation: Any, implementation: Any, sets: int) -> None:
    """Give an operation its meaning when its first `sets` operands are NumberSets."""

    @functools.wraps(implementation)
    def choose(*operands: Any) -> Any:
        return implementation if all(each == _SET for each in operands[:sets]) else None

    overload(operation, **_INLINED)(choose)


_define(len, lambda numbers: count_bits(numbers._bits), 1)
_define(bool, lambda numbers: numbers._bits != 0, 1)
_define(operator.not_, lambda numbers: numbers._bits == 0, 1)
_define(operator.getitem, _member_at, 1)
_define(operator.contains, lambda numbers, n: 0 <= n < 64 and (numbers._bits >> n) & 1 != 0, 1)
_define(operator.and_, NumberSet.__and__, 2)
_define(operator.or_, NumberSet.__or__, 2)
_define(operator.sub, NumberSet.__sub__, 2)
