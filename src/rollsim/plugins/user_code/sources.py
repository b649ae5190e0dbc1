"""The text of an installed function, which unlike its bytecode is the same in every Python."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType


def text_of(code: CodeType) -> tuple[str, int] | None:
    """Its lines, and which it is of the functions that begin there.

    There is none unless its file compiles to this very code, as the file may have been edited.
    """
    linecache.checkcache(code.co_filename)
    lines, start = linecache.getlines(code.co_filename), code.co_firstlineno
    codes, ends = _functions_in("".join(lines))
    there = [each for each in codes if (each.co_firstlineno, each.co_name) == (start, code.co_name)]
    if code not in there or start not in ends:
        return None
    return "".join(lines[start - 1 : ends[start]]), there.index(code)


@lru_cache(maxsize=64)
def _functions_in(text: str) -> tuple[list[CodeType], dict[int, int]]:
    """Their code; and by the line on which any begins, the last line of the longest."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            module = compile(tree, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return [], {}
    ends: dict[int, int] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            start = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            ends[start] = max(ends.get(start, 0), node.end_lineno or start)
    return list(_within(module)), ends


def _within(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _within(each)
