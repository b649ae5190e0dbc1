"""The hashes of a user's data as earlier releases stored them, so that their folders replay."""

import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rollsim.plugins.markers import CHANCE, OVER
from rollsim.plugins.user_code.code_objects import bytecode
from rollsim.plugins.user_code.modules import Importer
from rollsim.plugins.user_code.plain_values import PlainReach
from rollsim.plugins.user_code.program import Program
from rollsim.plugins.user_code.values import SCALARS, Reach, package_of
from rollsim.system.fingerprint import fingerprint, sha256

_MARKERS_THEN = {CHANCE: -1, OVER: -2}
# These classes have gained fields since release 1.3.0.
_FIELDS_THEN = {
    "option": ("default", "about", "low", "high", "assumed"),
    "GameSpec": (
        *("title", "players", "position", "to_move", "legal_moves", "apply", "roll", "score"),
        *("start", "move_text", "options", "facts", "policies", "score_unit", "lower_is_better"),
    ),
}
_ADDED_AFTER_3_11 = (
    "__annotate_func__",
    "__replace__",
    "_hashable_values_",
    "_unhashable_values_map_",
)


def released_hashes(program: Program) -> Iterator[str]:
    if program.code.is_plain:
        yield fingerprint(_PlainOn311(program.module, program.root).hashes)
        # Hashing an object leaves a note in its class, which this one would see on Python 3.14.
        yield fingerprint(_Plain(Importer(program.code).run(), program.root).hashes)
    else:
        yield fingerprint(_Compiled(program.module, program.root).hashes)
    yield _first_hash(program.module, program.code.source)


class _Compiled(Reach):
    """How releases up to 1.3.0 hashed a compiled file."""

    def _described(self, value: Any, names: list[str]) -> Any:
        if type(value) is int:
            value = _MARKERS_THEN.get(value, value)
        elif isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "i":
            value = np.array(value)
            for now, then in _MARKERS_THEN.items():
                value[value == now] = then
        return super()._described(value, names)

    def _known_parts(self, value: Any) -> list[Any] | None:
        is_ours = package_of(type(value)) == "rollsim"
        fields = _FIELDS_THEN.get(type(value).__name__) if is_ours else None
        return [getattr(value, name) for name in fields] if fields else None

    def _installed_code(self, code: CodeType) -> Any:
        return bytecode(code)


class _Plain(_Compiled, PlainReach):
    def _members(self, own: type) -> dict[str, Any]:
        def counts(name: str, member: Any) -> bool:
            code = getattr(inspect.unwrap(member), "__code__", None)
            return not name.startswith(("__", "_abc")) or bool(
                code and code.co_filename != "<string>"
            )

        return {name: member for name, member in vars(own).items() if counts(name, member)}


class _PlainOn311(_Plain):
    """What Python 3.11 would have stored. A later Python puts more members into a class."""

    def _members(self, own: type) -> dict[str, Any]:
        return {
            name: getattr(own, name) if name == "_generate_next_value_" else member
            for name, member in super()._members(own).items()
            if name not in _ADDED_AFTER_3_11
        }


def _first_hash(module: ModuleType, source: str) -> str:
    """Release 1.0.0 hashed a policy's own globals alone."""

    def data(value: Any, depth: int = 0) -> Any:
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType) and value.__module__ == module.__name__:
            value = (*(value.__defaults__ or ()), *inspect.getclosurevars(value).nonlocals.values())
        if isinstance(value, tuple) and depth < 8:
            return [data(item, depth + 1) for item in value]
        if isinstance(value, np.ndarray | np.generic):
            return None if value.dtype.hasobject else value
        return repr(value) if isinstance(value, SCALARS) else None

    scope = vars(module) | {"__name__": f"<policy-{sha256(source)[:20]}>", "__package__": None}
    return fingerprint({name: data(value) for name, value in scope.items() if name != "__file__"})
