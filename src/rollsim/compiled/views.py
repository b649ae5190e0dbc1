"""What a user's policy is handed: read-only windows on the game, and sets to loop over.

A view is two pointers with methods, so it costs nothing, and offers no way to write through it.
Ordinary Python gets an object whose members call the same compiled methods.
"""

import functools
import inspect
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_type_hints

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, errors
from numba.core.imputils import lower_constant

from rollsim.compiled.bit_loops import BITS_LEFT, start_loop
from rollsim.compiled.bits import as_int64, count_bits, members, nth_bit
from rollsim.compiled.jit import inline, kernel
from rollsim.compiled.pipeline import HelperCompiler

_AS_HELPER = {"forceinline": True, "_nrt": False, "pipeline_class": HelperCompiler}
_INLINED = {"jit_options": _AS_HELPER, "strict": False}


class View(types.Type):
    rules: Any
    state: Any
    plain: Any  # the class that ordinary Python gets, made from the two records' bytes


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
    """A numba type with a Python class's public members, and the compiled `make(rules, state)`."""
    # Cached machine code finds the type's class again by this name.
    place = {"__module__": documented.__module__, "__qualname__": f"{documented.__name__}._kind"}
    kind = documented._kind = type(name, (View,), place | {"rules": rules, "state": state})
    view = kind(name)
    extending.register_model(kind)(_ViewModel)
    for key, member in vars(documented).items():
        if isinstance(member, property):
            extending.overload_attribute(kind, key, **_INLINED)(_always(member.fget))
        elif not key.startswith("_"):
            extending.overload_method(kind, key, **_INLINED)(_always(member))

    def generate(context: Any, builder: Any, _signature: Any, records: Any) -> Any:
        return context.make_tuple(builder, view, records)

    make = extending.intrinsic(lambda _c, _rules, _state: (view(rules, state), generate))
    kind.plain = _plain_class(documented, view, make)  # type: ignore[attr-defined]
    return view, make


def _plain_class(documented: Any, view: View, make: Any) -> type:
    def __init__(self: Any, rules: bytearray, state: bytearray) -> None:
        self._rules, self._state = rules, state

    def __repr__(self: Any) -> str:
        shown = (name for name, member in own.items() if isinstance(member, property))
        return f"{view.name}({', '.join(f'{name}={getattr(self, name)}' for name in shown)})"

    own: dict[str, Any] = {}
    for name, member in vars(documented).items():
        if isinstance(member, property):
            own[name] = property(_from_python(member.fget, view, make))
        elif not name.startswith("_"):
            own[name] = _from_python(member, view, make)
    frame = {"__init__": __init__, "__repr__": __repr__, "__module__": documented.__module__}
    return type(view.name, (documented,), own | frame)


def _from_python(method: Any, view: View, make: Any) -> Any:
    """A method that Python can call. It is compiled, or read from the cache, on first use."""
    entry: Any = None
    checks: list[Callable[[Any], Any]] = []
    gives_set = method.__annotations__["return"] is NumberSet

    def compile_entry() -> None:
        nonlocal entry
        hints = [_argument(hint) for n, hint in get_type_hints(method).items() if n != "return"]
        body, rules, state = inline(method), view.rules, view.state

        def member(rules_id: int, state_id: int, arguments: Any) -> Any:
            shown = make(_record_in(rules, rules_id), _record_in(state, state_id))
            return _as_number(body(shown, *arguments))

        kinds = types.int64, types.int64, types.Tuple([kind for kind, _ in hints])
        checks[:] = [check for _, check in hints]
        entry = kernel(member, nogil=False).compile(kinds)  # type: ignore[attr-defined]

    def read(self: Any) -> Any:
        if entry is None:
            compile_entry()
        result = entry(id(self._rules), id(self._state), ())
        return NumberSet(result) if gives_set else result

    def call(self: Any, *given: Any, **named: Any) -> Any:
        if entry is None:
            compile_entry()
        if named or len(given) != len(checks):
            given = inspect.signature(method).bind(self, *given, **named).args[1:]
        given = tuple(map(operator.call, checks, given))
        result = entry(id(self._rules), id(self._state), given)
        return NumberSet(result) if gives_set else result

    return functools.wraps(method)(read if method.__code__.co_argcount == 1 else call)


@extending.intrinsic
def _record_in(_context: Any, kind: Any, _id: Any) -> Any:
    """The record in the bytearray with this `id`."""
    record = kind.instance_type

    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        shape = ir.FunctionType(cgutils.voidptr_t, [cgutils.voidptr_t])
        contents = cgutils.get_or_insert_function(builder.module, shape, "PyByteArray_AsString")
        data = builder.call(contents, [builder.inttoptr(given[1], cgutils.voidptr_t)])
        return builder.bitcast(data, context.get_value_type(record))

    return record(kind, types.int64), generate


def _argument(hint: Any) -> tuple[Any, Callable[[Any], Any]]:
    """Its numba type, and what makes a Python value fit to be passed as one."""
    if hint is NumberSet:
        return SET, bits_of
    if hint is int:
        return types.int64, operator.index

    def check(value: Any) -> Any:
        if not isinstance(value, hint):
            raise TypeError(f"a {hint.__name__} is needed here, not {value!r}")
        return value

    fields = [types.boolean if h is bool else types.int64 for h in get_type_hints(hint).values()]
    return types.NamedTuple(fields, hint), check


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

    return inline(checked)


side_count = ranged(1, 1 << 30, "roll(n) needs an n of 1 or more", ValueError)


@dataclass(frozen=True)
class NumberSet:
    """Numbers from 0 to 63, in rising order. Has `for`, `len`, `in`, `[i]`, `&`, `|` and `-`."""

    _bits: int

    def __len__(self) -> int:
        return (self._bits % 2**64).bit_count()

    def __bool__(self) -> bool:
        return self._bits != 0

    def __iter__(self) -> Iterator[int]:
        return iter(members(self._bits))

    def __getitem__(self, index: int) -> int:
        return members(self._bits)[index]

    def __and__(self, other: "NumberSet") -> "NumberSet":
        return number_set(self._bits & bits_of(other))

    def __or__(self, other: "NumberSet") -> "NumberSet":
        return number_set(self._bits | bits_of(other))

    def __sub__(self, other: "NumberSet") -> "NumberSet":
        return number_set(self._bits & ~bits_of(other))

    def __rsub__(self, other: Any) -> "NumberSet":
        return number_set(bits_of(other) & ~self._bits)

    __rand__, __ror__ = __and__, __or__

    def __repr__(self) -> str:
        return f"NumberSet({members(self._bits)})"


Sequence.register(NumberSet)  # for `random.sample`


def bits_of(numbers: Any) -> int:
    """Ordinary Python may give a list or a set where a NumberSet belongs."""
    if isinstance(numbers, NumberSet):
        return numbers._bits
    distinct = set(map(operator.index, numbers))
    if not all(0 <= number < 64 for number in distinct):
        raise ValueError("a set holds numbers from 0 to 63")
    return as_int64(sum(1 << number for number in distinct))


def _as_number(value: Any) -> Any:
    """In compiled code: a NumberSet's bits, and any other value as it is."""


def number_set(bits: int) -> NumberSet:
    """The NumberSet of an int64's set bits."""
    return NumberSet(bits)


class _SetType(types.SimpleIterableType):
    pass


SET = _SetType("NumberSet", BITS_LEFT)


@extending.register_model(_SetType)
class _SetModel(extending.models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("bits", types.int64)])


extending.make_attribute_wrapper(_SetType, "bits", "_bits")
extending.typeof_impl.register(NumberSet)(lambda _value, _context: SET)
extending.type_callable(number_set)(lambda _context: lambda bits: SET)


@extending.lower_builtin(number_set, types.Integer)
def _make_set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = context.cast(builder, arguments[0], signature.args[0], types.int64)
    return cgutils.make_anonymous_struct(builder, [bits])


@extending.overload(bits_of, **_INLINED)
def _bits_of(numbers: Any) -> Any:
    return (lambda numbers: numbers._bits) if numbers == SET else None


@extending.overload(_as_number, **_INLINED)
def _bits_if_set(value: Any) -> Any:
    return (lambda value: value._bits) if value == SET else (lambda value: value)


@extending.unbox(_SetType)
def _unbox_set(_kind: Any, bits: Any, boxer: Any) -> Any:
    number = boxer.unbox(types.int64, bits).value
    return extending.NativeValue(cgutils.make_anonymous_struct(boxer.builder, [number]))


@extending.box(_SetType)
def _box_set(_kind: Any, numbers: Any, boxer: Any) -> Any:
    python = boxer.pyapi
    bits = python.long_from_longlong(boxer.builder.extract_value(numbers, 0))
    make = python.unserialize(python.serialize_object(NumberSet))
    boxed = python.call_function_objargs(make, [bits])
    python.decref(bits)
    python.decref(make)
    return boxed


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
    # The mask lets the compiler drop later checks of the member's range, and their branches.
    return nth_bit(numbers._bits, index + size if index < 0 else index) & 63


def _define(operation: Any, implementation: Any, sets: int) -> None:
    """Give an operation its meaning when its first `sets` operands are NumberSets."""

    @functools.wraps(implementation)
    def choose(*operands: Any) -> Any:
        return implementation if all(each == SET for each in operands[:sets]) else None

    extending.overload(operation, **_INLINED)(choose)


_define(len, lambda numbers: count_bits(numbers._bits), 1)
_define(bool, lambda numbers: numbers._bits != 0, 1)
_define(operator.not_, lambda numbers: numbers._bits == 0, 1)
_define(operator.getitem, _member_at, 1)
_define(operator.contains, lambda numbers, n: 0 <= n < 64 and (numbers._bits >> n) & 1 != 0, 1)
_define(operator.and_, NumberSet.__and__, 2)
_define(operator.or_, NumberSet.__or__, 2)
_define(operator.sub, NumberSet.__sub__, 2)
