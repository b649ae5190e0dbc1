"""From a user's file to a value that can be stored and sent, and from that to a program."""

import importlib
import io
import linecache
import threading
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from uuid import uuid4

from rollsim.engine.table import UserCode
from rollsim.errors import InputError, StoredCodeError
from rollsim.inputs.node import Node
from rollsim.plugins.user_code.errors import CodeError, remedy_for
from rollsim.plugins.user_code.hash_order import require_no_hash_order
from rollsim.plugins.user_code.modules import Importer, read_helpers
from rollsim.plugins.user_code.program import Program, place_of
from rollsim.plugins.user_code.released import released_hashes
from rollsim.text.notices import noting_delay
from rollsim.text.words import quote

LOCK = threading.RLock()  # a worker's threads must share one copy of all that is built from a file
_programs: dict[UserCode, Program] = {}
_MOST_PASSING = 64


def read_code(node: Node, is_plain: bool = False) -> UserCode:
    """The file that an experiment names. It is run anew, as the data that it loads may be new."""
    code = UserCode(node.text(), node.read_file(), folder=str(node.sources.folder or ""))
    try:
        code = replace(code, helpers=read_helpers(code, node.sources), is_plain=is_plain)
    except InputError as error:
        raise node.error(str(error)) from None
    if node.sources.stored_params is not None:
        return replace(code, may_run=node.sources.may_run)
    with LOCK:
        program = _run(code)
        code = replace(code, data_hash=program.data_hash)
        if is_plain and (node.sources.is_debugging or not program.reach.is_complete):
            code = replace(code, nonce=uuid4().hex)
        if code not in _programs:
            if not code.nonce:
                _require_same_again(program)
                require_no_hash_order(program, _data_hashes)
            _keep(code, program)
    return code


def given_code(policy: object, label: str) -> UserCode:
    """A function or an object. It has no text to store or to hash."""
    return UserCode(label, "", is_plain=True, nonce=uuid4().hex, given=policy)


def _keep(code: UserCode, program: Program) -> None:
    """Those that no later run can use must not pile up in a user's loop."""
    passing = [each for each in _programs if each.nonce]
    if code.nonce and len(passing) >= _MOST_PASSING:
        del _programs[passing[0]]
    _programs[code] = program


def installed_code(module: str) -> UserCode:
    """An installed module. It is not stored or sent, so each machine needs its own copy."""
    program = load(UserCode(module, "", installed=module))
    source = "".join(linecache.getlines(program.module.__file__ or ""))
    code = replace(program.code, source=source, data_hash=program.data_hash)
    _programs.setdefault(code, program)
    return code


def load(code: UserCode) -> Program:
    if not code.may_run:
        raise StoredCodeError(f"that would run the stored {quote(code.file)}")
    with LOCK:
        if code not in _programs:
            program = _run(code)
            if code.data_hash not in ("", program.data_hash) and (
                code.data_hash not in released_hashes(program)
            ):
                raise program.error("the data that it loads is not what the run began with.")
            _keep(code, program)
        return _programs[code]


def _run(code: UserCode) -> Program:
    if code.given is not None:
        return Program(code, code.given)
    try:
        # Ordinary Python hears Ctrl-C, and may be waiting in a debugger.
        with nullcontext() if code.is_plain else noting_delay(f"{code.file} to load"):
            if code.installed:
                return Program(code, importlib.import_module(code.installed))
            return Program(code, Importer(code).run())
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        remedy = remedy_for(cause)
        if isinstance(error, ModuleNotFoundError) and code.installed:
            remedy = f"\nInstall it. If it is in this package, write 'from .{error.name} import'."
        elif isinstance(error, ModuleNotFoundError) and not code.folder:
            remedy = (
                "\nIt was not stored with the run: installed packages never are, and rollsim 1.0.0 "
                "stored no helper. Install it, or name its folder in PYTHONPATH."
            )
        raise CodeError(cause + remedy, *place_of(code, error)) from None


def _require_same_again(program: Program) -> None:
    with redirect_stdout(io.StringIO()):
        again = _run(program.code).data_hashes
    for name, digest in program.data_hashes.items():
        if again.get(name) != digest:
            raise program.error(
                f"{name} uses a value that differs each time the file is run, so two runs would "
                "differ. Give its random generator a fixed seed, or write the value out.",
                getattr(program.module, name),
            )


def _data_hashes(code: UserCode) -> dict[str, str]:
    return dict(_run(code).data_hashes)
