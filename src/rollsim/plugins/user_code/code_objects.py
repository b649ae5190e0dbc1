"""What a function's code object shows: its instructions, the names in them, and its text."""

import ast
import dis
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code itself, and that of every function, class and comprehension inside it."""
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from nested(each)


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    return (step for each in nested(code) for step in dis.get_instructions(each))


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that it mentions."""
    return sorted({name for each in nested(code) for name in each.co_names})


@lru_cache(maxsize=4096)
def globals_in(code: CodeType) -> set[str]:
    return {i.argval for i in instructions(code) if i.opname.endswith(("_GLOBAL", "LOAD_NAME"))}


def imports_in(code: CodeType) -> set[str]:
    """The packages that it imports. A relative import may give an empty name."""
    return {i.argval.partition(".")[0] for i in instructions(code) if i.opname == "IMPORT_NAME"}


def bytecode(code: Any) -> Any:
    """As data to be hashed. It differs from one version of Python to the next."""
    if isinstance(code, CodeType):
        return [code.co_code, code.co_names, code.co_varnames, *map(bytecode, code.co_consts)]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code


def text_of(code: CodeType) -> tuple[str, int] | None:
    """A function's lines, and its index among the functions that begin on the first of them.

    There is none unless its file compiles to this very code, as the file may have been edited.
    """
    linecache.checkcache(code.co_filename)
    lines, start = linecache.getlines(code.co_filename), code.co_firstlineno
    codes, nodes = functions_in("".join(lines))
    there = [each for each in codes if (each.co_firstlineno, each.co_name) == (start, code.co_name)]
    if code not in there or start not in nodes:
        return None
    end = max(node.end_lineno or start for node in nodes[start])
    return "".join(lines[start - 1 : end]), there.index(code)


@lru_cache(maxsize=64)
def functions_in(text: str) -> tuple[list[CodeType], dict[int, list[ast.FunctionDef | ast.Lambda]]]:
    """Their code, and their syntax trees by the line on which they begin."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            module = compile(tree, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return [], {}
    nodes: dict[int, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            start = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            nodes.setdefault(start, []).append(node)
    return list(nested(module)), nodes
