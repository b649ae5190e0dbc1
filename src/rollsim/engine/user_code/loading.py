"""From a user's file to a value that can be stored and sent, and from that to a program."""

import importlib
import io
import linecache
import threading
from contextlib import redirect_stdout
from dataclasses import replace

from rollsim.engine.table import UserCode
from rollsim.engine.user_code.errors import CodeError, remedy_for
from rollsim.engine.user_code.modules import Importer, read_helpers
from rollsim.engine.user_code.program import Program, place_of
from rollsim.engine.user_code.values import released_data_hash
from rollsim.errors import InputError, StoredCodeError
from rollsim.inputs.node import Node
from rollsim.text.notices import noting_delay
from rollsim.text.words import quote

LOCK = threading.RLock()  # a worker's threads must share one copy of all that is built from a file
_programs: dict[UserCode, Program] = {}


def read_code(node: Node) -> UserCode:
    """The file that an experiment names. It is run anew, as the data that it loads may be new."""
    code = UserCode(node.text(), node.read_file(), folder=str(node.sources.folder or ""))
    try:
        code = replace(code, helpers=read_helpers(code, node.sources))
    except InputError as error:
        raise node.error(str(error)) from None
    if node.sources.stored_params is not None:
        return replace(code, may_run=False)
    with LOCK:
        program = _run(code)
        code = replace(code, data_hash=program.data_hash)
        if code not in _programs:
            _require_same_again(program)
            _programs[code] = program
    return code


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
                code.data_hash != released_data_hash(program.module, code.source)
            ):
                raise program.error("the data that it loads is not what the run began with.")
            _programs[code] = program
        return _programs[code]


def _run(code: UserCode) -> Program:
    try:
        with noting_delay(f"{code.file} to load"):
            if code.installed:
                return Program(code, importlib.import_module(code.installed))
            return Program(code, Importer(code).run())
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise CodeError(cause + remedy_for(cause), *place_of(code, error)) from None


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
