"""Refusing a file whose values differ from run to run, so that one seed gives one result.

A clock shows when the file is run a second time. The order of a set of texts shows only in another
process, because each Python process hashes texts in a way of its own.
"""

import builtins
import dis
import io
import json
import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout, suppress

from rollsim.engine.table import UserCode
from rollsim.plugins.user_code.checks import checked_once
from rollsim.plugins.user_code.code_objects import instructions
from rollsim.plugins.user_code.modules import package_of_helper
from rollsim.plugins.user_code.program import Program, run_code

# None of these makes a set or a hash, or gives a way to reach something that does.
_SAFE_IMPORTS = {"rollsim", "numpy", "numba", "math", "typing", "__future__"}
_SAFE_BUILTINS = {
    *("abs", "all", "any", "bool", "dict", "divmod", "enumerate", "float", "int", "len", "list"),
    *("max", "min", "print", "range", "reversed", "round", "sorted", "str", "sum", "tuple", "zip"),
}
# A dict's keys and items make sets under `&`, `|` and `-`.
_UNSAFE_NAMES = {*vars(builtins), "keys", "items"} - _SAFE_BUILTINS
_HARMLESS_DUNDERS = {"__doc__", "__annotations__", "__future__"}


def require_same_again(program: Program) -> None:
    with redirect_stdout(io.StringIO()):
        again = run_code(program.code).reach.hashes
    how = "each time the file is run"
    remedy = "Give its random generator a fixed seed, or write the value out."
    _require_same(program, program.reach.hashes, again, how, remedy)


def require_no_hash_order(program: Program) -> None:
    code = program.code
    if _cannot_hash(code):
        return

    def compare_new_processes() -> None:
        how = "from one Python process to the next, as the order of a set does"
        first = _hashes_in_new_process(code, 0)
        for seed in 1, 2, 3:
            other = _hashes_in_new_process(code, seed)
            _require_same(program, first, other, how, "Use sorted(...) or a tuple.")

    with suppress(subprocess.CalledProcessError, OSError):  # It may need what only this one has.
        there = checked_once(f"hashes {program.key}", lambda: _hashes_in_new_process(code, 0))
        # A difference proves nothing yet: the program that calls rollsim may have changed a module
        # that the file imports, which is its right.
        if there != program.reach.hashes:
            checked_once(f"order {program.root}", compare_new_processes)


def _require_same(
    program: Program, first: dict[str, str], other: dict[str, str], how: str, remedy: str
) -> None:
    for name, digest in first.items():
        if other.get(name) != digest:
            cause = f"{name} uses a value that differs {how}, so two runs would differ. {remedy}"
            raise program.error(cause, getattr(program.module, name, None))


def _hashes_in_new_process(code: UserCode, hash_seed: int) -> dict[str, str]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import print_hashes; print_hashes()"]
    path = os.pathsep.join(map(str, sys.path))
    env = os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": path}
    sent = pickle.dumps(code)
    done = subprocess.run(command, input=sent, env=env, capture_output=True, check=True)
    return dict(json.loads(done.stdout))


def print_hashes() -> None:
    """The work of the new process."""
    with os.fdopen(os.dup(1), "w") as answer:
        os.dup2(2, 1)  # What the file prints must stay out of the answer.
        json.dump(run_code(pickle.load(sys.stdin.buffer)).reach.hashes, answer)
    os._exit(0)  # A thread that the file started must not keep the caller waiting.


def _cannot_hash(code: UserCode) -> bool:
    """Whether each instruction is known to be safe. This spares most files a second's wait."""
    own = set(map(package_of_helper, code.helpers))
    try:
        texts = code.source, *code.helpers.values()
        modules = [compile(text, "", "exec", dont_inherit=True) for text in texts]
    except SyntaxError:  # It is in a helper that never ran.
        return False
    return all(_is_safe(each, own) for module in modules for each in instructions(module))


def _is_safe(instruction: dis.Instruction, helpers: set[str]) -> bool:
    value = instruction.argval
    if instruction.opname == "IMPORT_NAME":
        return value.partition(".")[0] in {"", *_SAFE_IMPORTS, *helpers}
    if instruction.opcode in dis.hasname:
        return value in _HARMLESS_DUNDERS or not (value in _UNSAFE_NAMES or value.startswith("__"))
    return instruction.opname != "BUILD_SET" and not isinstance(value, frozenset)
