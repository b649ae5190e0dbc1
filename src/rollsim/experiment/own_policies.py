"""A policy of the user's own in an entry: a file or, from Python, a function or an object."""

import numbers
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from rollsim.engine.table import GIVEN_LABEL, Player, UserCode
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option

_MAIN_HOOKS = "choose", "rate"
Codes = dict[tuple[str, bool], UserCode]  # by file, and whether it is ordinary Python


def is_own(which: Node) -> bool:
    given = which.given
    if callable(given) or any(hasattr(given, hook) for hook in _MAIN_HOOKS):
        return True
    word = which.text()
    is_stored = which.sources.stored_params is not None
    return word.lower().endswith(".py") or (is_stored and word.startswith(GIVEN_LABEL))


def wants_plain(fields: dict[str, Node], which: Node) -> bool:
    is_compiled = "compile" not in fields or fields["compile"].boolean()
    return which.sources.is_debugging or not is_compiled


def own_player(
    fields: dict[str, Node], which: Node, codes: Codes
) -> tuple[Player, tuple[Option, ...]]:
    # Only a user's policy needs the compiler this early.
    from rollsim.plugins.user_code.hooks import blaming, user_options
    from rollsim.plugins.user_code.loading import given_code, load, read_code

    given, stored = which.given, which.sources.stored_params
    is_file = not callable(given) and not any(hasattr(given, hook) for hook in _MAIN_HOOKS)
    is_plain, is_debugging = wants_plain(fields, which), which.sources.is_debugging
    if is_file:
        word, stem = which.text(), PureWindowsPath(which.text()).stem
    else:
        _require_usable(fields, which)
        word, stem = "", str(getattr(given, "__name__", type(given).__name__)).strip("<>")
    named = replace(which, value=stem)
    name = (fields.get("name", named) if "policy" in fields or is_file else named).name()
    with blaming(name):
        if not is_file:
            code = given_code(given, f"{GIVEN_LABEL}{name}>")
            declared = _declared(given, fields.get("params"))
            player = Player(name, code.file, {}, code, is_plain=True, needs_terminal=True)
            return player, user_options(code, declared)
        if word.lower().endswith(".py"):
            code = codes[word, is_plain] = codes.get((word, is_plain)) or read_code(which, is_plain)
        else:
            code = UserCode(word, "", may_run=False)
        options = user_options(code, None if stored is None else stored[word])
        may_stop = is_plain and (stored is not None or load(code).reach.needs_terminal)
    player = Player(name, word, {}, code, is_plain=is_plain)
    return replace(player, needs_terminal=is_debugging or may_stop), options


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
