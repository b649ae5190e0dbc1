"""Calling one of several compiled functions by its index."""

import inspect
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def switch(functions: Sequence[Any]) -> Any:
    """`call(index, arguments) -> int64`. Each function gets as many arguments as it takes."""
    counts = [len(inspect.signature(each.py_func).parameters) for each in functions]

    @intrinsic
    def call(typing: Any, _index: Any, arguments: Any) -> Any:
        callees = [types.Dispatcher(each) for each in functions]
        signatures = [
            typing.resolve_function_type(callee, tuple(arguments)[:count], {})
            for callee, count in zip(callees, counts, strict=True)
        ]

        def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
            values = cgutils.unpack_tuple(builder, given[1])
            result = cgutils.alloca_once_value(builder, given[0].type(0))
            end = builder.append_basic_block()
            choice = builder.switch(given[0], end)
            for index, (callee, signature) in enumerate(zip(callees, signatures, strict=True)):
                choice.add_case(index, case := builder.append_basic_block())
                builder.position_at_end(case)
                value = context.get_function(callee, signature)(builder, values[: counts[index]])
                value = context.cast(builder, value, signature.return_type, types.int64)
                builder.store(value, result)
                builder.branch(end)
            builder.position_at_end(end)
            return builder.load(result)

        return types.int64(types.int64, arguments), generate

    return call
