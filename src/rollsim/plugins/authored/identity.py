"""Hashes of a game's rules and facts that stay the same while the rest of its file changes.

A trained model is found by them, so they depend neither on rollsim's release nor on Python's.
"""

import ast
import linecache
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from rollsim.plugins.authored.spec import USAGES, GameSpec
from rollsim.plugins.user_code.code_objects import bytecode, functions_in, names_in
from rollsim.plugins.user_code.modules import files_of
from rollsim.plugins.user_code.program import Program
from rollsim.plugins.user_code.values import Reach
from rollsim.system.fingerprint import fingerprint


class SpecHashes:
    def __init__(self, spec: GameSpec, program: Program) -> None:
        self._spec, self._program = spec, program

    @cached_property
    def rules(self) -> str:
        spec = self._spec
        fields = [(name, each.dtype.name, each.tolist()) for name, each in spec.fields.items()]
        functions = [getattr(spec, name) for name in (*sorted(USAGES), "rank")]
        return _Meaning(self._program).of([fields, functions, spec.lower_is_better, spec.tallies])

    @cached_property
    def facts(self) -> dict[str, str]:
        return {fact.__name__: _Meaning(self._program).of(fact) for fact in self._spec.facts}


class _Meaning(Reach):
    """A function counts by its statements, without comments, docstrings or line numbers."""

    def __init__(self, program: Program) -> None:
        super().__init__(ModuleType(""), program.root)
        code = program.code
        texts = {code.path_of(path): text for path, text in code.helpers.items()}
        texts[code.file] = code.source
        self._texts = {label: texts.get(file) for label, file in files_of(code).items()}

    def of(self, value: Any) -> str:
        return fingerprint(self._described(value, []))

    def _function(self, function: Any) -> str | None:
        if not isinstance(function, FunctionType):
            return None
        code, scope = function.__code__, function.__globals__
        text = self._texts.get(code.co_filename) or "".join(linecache.getlines(code.co_filename))
        nodes = _body(text, code)
        within = (each for node in nodes for each in ast.walk(node))
        # A field may share its name with a fact or a policy, which it does not depend on.
        used = {each.id for each in within if isinstance(each, ast.Name)} or set(names_in(code))
        used -= {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        read = (
            list(map(_statement, nodes)) or bytecode(code),
            # Only the compiled form tells apart lambdas that share a line.
            code.co_name == "<lambda>" and len(nodes) > 1 and bytecode(code),
            code.co_varnames[: code.co_argcount],
            [scope[name] for name in sorted(used) if name in scope],
            [cell.cell_contents for cell in function.__closure__ or ()],
            (function.__defaults__, function.__kwdefaults__),
        )
        return fingerprint(self._described(read, names_in(code)))


def _body(text: str, code: CodeType) -> list[ast.AST]:
    """A function's statements. For a lambda, the bodies of all the lambdas on its line."""
    body: list[ast.AST] = []
    for node in functions_in(text)[1].get(code.co_firstlineno, ()):
        if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            body.append(node.body)
        elif isinstance(node, ast.FunctionDef) and code.co_name == node.name:
            body += node.body if ast.get_docstring(node) is None else node.body[1:]
    return body


def _statement(node: Any) -> str:
    """Like `ast.dump`, but without empty fields, of which a later Python has more."""
    if isinstance(node, list):
        return f"[{','.join(map(_statement, node))}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = ((name, value) for name, value in ast.iter_fields(node) if value not in (None, []))
    return f"{type(node).__name__}({','.join(f'{n}={_statement(v)}' for n, v in fields)})"
