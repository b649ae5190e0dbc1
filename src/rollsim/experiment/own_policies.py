"""A policy of the user's own in an entry: a file or, from Python, a function or an object."""

import numbers
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from rollsim.engine.table import GIVEN_LABEL, Player, UserCode
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option

Codes = dict[tuple[str, bool], UserCode]  # by file, and whether it is ordinary Python


def is_own(which: Node) -> bool:
    if _is_given(which):
        return True
    is_stored = which.sources.stored_params is not None
    return _is_file(which) or (is_stored and which.text().startswith(GIVEN_LABEL))


def _is_given(which: Node) -> bool:
    """Whether it is a function, or an object with a main hook."""
    return callable(which.given) or hasattr(which.given, "choose") or hasattr(which.given, "rate")


def _is_file(which: Node) -> bool:
    return which.text().lower().endswith(".py")


def wants_plain(fields: dict[str, Node], which: Node) -> bool:
    is_compiled = "compile" not in fields or fields["compile"].boolean()
    return which.sources.is_debugging or not is_compiled


def own_player(
    fields: dict[str, Node], which: Node, codes: Codes
) -> tuple[Player, tuple[Option, ...]]:
    # Only a user's policy needs the compiler this early.
    from rollsim.plugins.user_code.hooks import blaming, user_options
    from rollsim.plugins.user_code.loading import given_code, load, read_code

    if _is_given(which):
        _require_usable(fields, which)
        given = which.given
        usual = replace(which, value=getattr(given, "__name__", type(given).__name__).strip("<>"))
        name = (fields.get("name", usual) if "policy" in fields else usual).name()
        code = given_code(given, f"{GIVEN_LABEL}{name}>")
        with blaming(name):
            options = user_options(code, _declared(given, fields.get("params")))
        return Player(name, code.file, {}, code, is_plain=True, needs_terminal=True), options
    file, stored, is_plain = which.text(), which.sources.stored_params, wants_plain(fields, which)
    if _is_file(which):
        which.read_file()  # A wrong path is reported before the name that is made from it.
    name = fields.get("name", replace(which, value=PureWindowsPath(file).stem)).name()
    with blaming(name):
        if _is_file(which):
            code = codes[file, is_plain] = codes.get((file, is_plain)) or read_code(which, is_plain)
        else:  # A stored run has only the label of a function or an object.
            code = UserCode(file, "", may_run=False)
        options = user_options(code, None if stored is None else stored[file])
        may_stop = is_plain and (stored is not None or load(code).reach.needs_terminal)
    may_stop |= which.sources.is_debugging
    return Player(name, file, {}, code, is_plain=is_plain, needs_terminal=may_stop), options


def _require_usable(fields: dict[str, Node], which: Node) -> None:
    if isinstance(which.given, type):
        name = which.given.__name__
        raise which.error(f"{name} is a class. Give an object as the policy, as in {name}().")
    if "compile" in fields and fields["compile"].boolean():
        raise fields["compile"].error(
            "a function or an object runs as ordinary Python. To compile it, put it in a .py file."
        )


def _declared(given: Any, params: Node | None) -> Any:
    """Its PARAMS, or those beside a function. The numbers in its entry declare themselves."""
    beside = getattr(given, "__globals__", {}).get("PARAMS")
    is_meant = isinstance(beside, dict) and all(map(_is_number, beside.values()))
    declared = getattr(given, "PARAMS", beside if is_meant else {})
    if not isinstance(declared, dict) or (hasattr(given, "PARAMS") and declared):
        return declared
    pairs = params.pairs() if params else ()
    return {key.text(): node.given for key, node in pairs if _is_number(node.given)} | declared


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real)
