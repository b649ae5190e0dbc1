"""From a user's file to a value that can be stored and sent, and from that to a program."""

import linecache
import threading
from dataclasses import replace
from uuid import uuid4

from rollsim.engine.table import UserCode
from rollsim.errors import InputError, StoredCodeError
from rollsim.inputs.node import Node
from rollsim.plugins.user_code.modules import read_helpers
from rollsim.plugins.user_code.program import Program, run_code
from rollsim.plugins.user_code.released import released_hashes
from rollsim.plugins.user_code.repeatability import require_no_hash_order, require_same_again
from rollsim.text.words import quote

LOCK = threading.RLock()  # a worker's threads must share one copy of all that is built from a file
_programs: dict[UserCode, Program] = {}
_MOST_SINGLE_USE = 64


def read_code(node: Node, is_plain: bool = False) -> UserCode:
    """The file that an experiment names. It is run anew, as the data that it loads may be new."""
    sources = node.sources
    code = UserCode(node.text(), node.read_file(), folder=str(sources.folder or ""))
    try:
        code = replace(code, helpers=read_helpers(code, sources), is_plain=is_plain)
    except InputError as error:
        raise node.error(str(error)) from None
    if sources.stored_params is not None:
        return replace(code, may_run=sources.may_run)
    with LOCK:
        program = run_code(code)
        code = replace(code, data_hash=program.data_hash)
        if is_plain and (sources.is_debugging or not program.reach.is_complete):
            code = replace(code, nonce=uuid4().hex)
        elif code not in _programs:
            require_same_again(program)
            require_no_hash_order(program)
        _keep(code, program)
    return code


def given_code(policy: object, label: str) -> UserCode:
    """A function or an object. It has no text to store or to hash."""
    return UserCode(label, "", is_plain=True, nonce=uuid4().hex, given=policy)


def _keep(code: UserCode, program: Program) -> None:
    """Code with a nonce serves one run, and must not pile up if a user calls rollsim in a loop."""
    single_use = [each for each in _programs if each.nonce]
    if code.nonce and len(single_use) >= _MOST_SINGLE_USE:
        del _programs[single_use[0]]
    _programs.setdefault(code, program)


def installed_code(module: str) -> UserCode:
    """An installed module. It is not stored or sent, so each machine needs its own copy."""
    program = load(UserCode(module, "", installed=module))
    source = "".join(linecache.getlines(program.module.__file__ or ""))
    code = replace(program.code, source=source, data_hash=program.data_hash)
    _keep(code, program)
    return code


def load(code: UserCode) -> Program:
    """The program of this code. Only the first call in a process runs the file."""
    if not code.may_run:
        raise StoredCodeError(f"that would run the stored {quote(code.file)}")
    with LOCK:
        if code not in _programs:
            program = run_code(code)
            is_same = code.data_hash in ("", program.data_hash)
            if not is_same and code.data_hash not in released_hashes(program):
                raise program.error("the data that it loads is not what the run began with.")
            _keep(code, program)
        return _programs[code]
