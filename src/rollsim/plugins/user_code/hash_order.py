"""Whether a user's values depend on the hashes of texts, which differ in each Python process.

The order of a set does, so two runs of one seed would differ. Only another process can show it.
"""

import builtins
import dis
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from types import CodeType

from rollsim.engine.table import UserCode
from rollsim.plugins.user_code.checks import checked_once
from rollsim.plugins.user_code.program import Program
from rollsim.plugins.user_code.second_process import SecondProcess, SecondProcessError

Hashes = dict[str, str]

# None of these makes a set or a hash, or gives a way to reach something that does.
_SAFE_IMPORTS = {"rollsim", "numpy", "numba", "math", "typing", "__future__"}
_SAFE_BUILTINS = {
    *("abs", "all", "any", "bool", "dict", "divmod", "enumerate", "float", "int", "len", "list"),
    *("max", "min", "print", "range", "reversed", "round", "sorted", "str", "sum", "tuple", "zip"),
}
# A dict's keys and items make sets under `&`, `|` and `-`.
_UNSAFE_NAMES = {*vars(builtins), "keys", "items"} - _SAFE_BUILTINS
_HARMLESS_DUNDERS = {"__doc__", "__annotations__", "__future__"}
_OTHER_SEEDS = 1, 2, 3

_first_opinion = SecondProcess(hash_seed=0)


def require_no_hash_order(program: Program, hashes_of: Callable[[UserCode], Hashes]) -> None:
    """`hashes_of` runs the file, in another process."""
    code = program.code
    if _cannot_hash(code):
        return
    with suppress(SecondProcessError):
        there = checked_once(f"hashes {program.key}", lambda: _first_opinion.call(hashes_of, code))
        if there == program.data_hashes:
            return
    # The program that calls rollsim may have changed a module that the file imports, which is its
    # right. So new processes are compared with one another, and not with this one.
    checked_once(f"order {program.root}", lambda: _compare_new_processes(program, hashes_of))


def _compare_new_processes(program: Program, hashes_of: Callable[[UserCode], Hashes]) -> None:
    _first_opinion.stop()  # what it imported for an earlier file may be out of date
    with suppress(SecondProcessError):  # the file may need what only this process has
        first = _first_opinion.call(hashes_of, program.code)
        for seed in _OTHER_SEEDS:
            process = SecondProcess(seed)
            other = process.call(hashes_of, program.code)
            process.stop()
            if name := next((name for name in first if other.get(name) != first[name]), None):
                raise program.error(
                    f"{name} uses a value that differs from one Python process to the next, as the "
                    "order of a set does, so two runs would differ. Use sorted(...) or a tuple.",
                    getattr(program.module, name, None),
                )


def _cannot_hash(code: UserCode) -> bool:
    """True only if each instruction is of a kind that is known to be safe, as in most files."""
    own = {PurePosixPath(PurePosixPath(path).parts[0]).stem for path in code.helpers}
    try:
        texts = code.source, *code.helpers.values()
        modules = [compile(text, "", "exec", dont_inherit=True) for text in texts]
    except SyntaxError:  # in a helper that never ran
        return False
    return all(_is_safe(each, own) for module in modules for each in _instructions(module))


def _is_safe(instruction: dis.Instruction, helpers: set[str]) -> bool:
    value = instruction.argval
    if instruction.opname == "IMPORT_NAME":
        return value.partition(".")[0] in {"", *_SAFE_IMPORTS, *helpers}
    if instruction.opcode in dis.hasname:
        return value in _HARMLESS_DUNDERS or not (value in _UNSAFE_NAMES or value.startswith("__"))
    return instruction.opname != "BUILD_SET" and not isinstance(value, frozenset)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for each in dis.get_instructions(code):
        yield each
        if isinstance(each.argval, CodeType):
            yield from _instructions(each.argval)
