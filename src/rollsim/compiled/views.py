"""What a user's policy is handed: read-only windows on the game, and sets to loop over.

A view is two pointers with methods, so it costs nothing, and offers no way to write through it.
"""

import functools
import operator
from dataclasses import dataclass
from typing import Any

from numba import extending, types
from numba.core import cgutils, errors
from numba.core.imputils import lower_constant

from rollsim.compiled.bit_loops import BITS_LEFT, start_loop
from rollsim.compiled.bits import count_bits, members, nth_bit
from rollsim.compiled.jit import inline
from rollsim.system.fingerprint import sha256

_INLINED = {"jit_options": {"forceinline": True, "_nrt": False}, "strict": False}


class _ViewModel(extending.models.StructModel):
    def __init__(self, manager: Any, view: Any) -> None:
        super().__init__(manager, view, [("rules", view.rules), ("state", view.state)])

    def from_return(self, _builder: Any, value: Any) -> Any:
        return value

    as_return = from_return

    def get_return_type(self) -> Any:
        """The two pointers as they are. numba's default would copy the records out."""
        return self.get_value_type()


def expose(documented: Any, name: str, rules: Any, state: Any) -> tuple[Any, Any]:
    """A numba type with a plain class's public members, and the compiled `make(rules, state)`."""
    # Cached machine code finds the type's class again by this name.
    place = {"__module__": documented.__module__, "__qualname__": f"{documented.__name__}._kind"}
    kind = documented._kind = type(name, (types.Type,), place | {"rules": rules, "state": state})
    view = kind(name)
    extending.register_model(kind)(_ViewModel)
    for key, member in vars(documented).items():
        if isinstance(member, property):
            extending.overload_attribute(kind, key, **_INLINED)(_always(member.fget))
        elif not key.startswith("_"):
            extending.overload_method(kind, key, **_INLINED)(_always(member))

    def generate(context: Any, builder: Any, _signature: Any, records: Any) -> Any:
        return context.make_tuple(builder, view, records)

    return view, extending.intrinsic(lambda _c, _rules, _state: (view(rules, state), generate))


def _always(implementation: Any) -> Any:
    return functools.wraps(implementation)(lambda *_args, **_keywords: implementation)


@extending.intrinsic
def behind(_context: Any, view: Any) -> Any:
    """The (rules, state) records that a view shows."""
    pair = types.Tuple((view.rules, view.state))
    return pair(view), lambda context, builder, _s, args: context.make_tuple(
        builder, pair, cgutils.unpack_tuple(builder, args[0], 2)
    )


def whole(value: Any) -> int:
    """A user's argument as int64. A float fails to compile instead of being truncated."""
    return operator.index(value)


@extending.overload(whole, **_INLINED)
def _whole(value: Any) -> Any:
    if not isinstance(value, types.Integer):
        raise errors.TypingError("a whole number is needed here")
    return lambda value: types.int64(value)


def ranged(low: int, high: int, complaint: str, error: type[Exception] = IndexError) -> Any:
    """Like `whole`, for an argument that must be from `low` to `high`."""

    def checked(value: int) -> int:
        if not low <= whole(value) <= high:
            raise error(complaint)
        return whole(value)

    # Machine code is linked by name, so two checks must not share one.
    checked.__qualname__ += sha256(f"{low} {high} {complaint}")[:16]
    return inline(checked)


side_count = ranged(1, 1 << 30, "roll(n) needs an n of 1 or more", ValueError)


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


class _SetType(types.SimpleIterableType):
    pass


_SET = _SetType("NumberSet", BITS_LEFT)


@extending.register_model(_SetType)
class _SetModel(extending.models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("bits", types.int64)])


extending.make_attribute_wrapper(_SetType, "bits", "_bits")
extending.typeof_impl.register(NumberSet)(lambda _value, _context: _SET)
extending.type_callable(number_set)(lambda _context: lambda bits: _SET)


@extending.lower_builtin(number_set, types.Integer)
def _make_set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = context.cast(builder, arguments[0], signature.args[0], types.int64)
    return cgutils.make_anonymous_struct(builder, [bits])


@lower_constant(_SetType)
def _constant_set(context: Any, builder: Any, _kind: Any, numbers: NumberSet) -> Any:
    bits = context.get_constant(types.int64, numbers._bits)
    return cgutils.make_anonymous_struct(builder, [bits])


@extending.lower_builtin("getiter", _SetType)
def _start_loop(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return start_loop(builder, builder.extract_value(arguments[0], 0))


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

    extending.overload(operation, **_INLINED)(choose)


_define(len, lambda numbers: count_bits(numbers._bits), 1)
_define(bool, lambda numbers: numbers._bits != 0, 1)
_define(operator.not_, lambda numbers: numbers._bits == 0, 1)
_define(operator.getitem, _member_at, 1)
_define(operator.contains, lambda numbers, n: 0 <= n < 64 and (numbers._bits >> n) & 1 != 0, 1)
_define(operator.and_, NumberSet.__and__, 2)
_define(operator.or_, NumberSet.__or__, 2)
_define(operator.sub, NumberSet.__sub__, 2)
