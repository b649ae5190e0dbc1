"""The signatures of users' functions, whose annotations may name what was never imported."""

import inspect
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_type_hints

if sys.version_info >= (3, 14):
    from annotationlib import Format

    _LENIENT = {"annotation_format": Format.FORWARDREF}
else:
    _LENIENT: dict[str, Any] = {}


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function, **_LENIENT)


def return_type(function: Callable[..., Any]) -> Any:
    """The type that it is annotated to return, even as text; or None, if that cannot be told."""
    alone = SimpleNamespace(__annotations__={"return": signature_of(function).return_annotation})
    try:
        kind = get_type_hints(alone, inspect.unwrap(function).__globals__)["return"]
    except Exception:  # An annotation may be any expression.
        return None
    return kind if isinstance(kind, type) and kind is not inspect.Signature.empty else None
