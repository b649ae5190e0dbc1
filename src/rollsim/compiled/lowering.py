"""From numba's typed code to LLVM's, in fewer instructions than numba's own lowering takes.

numba builds every array that it touches on the stack, and leaves it to LLVM to take that apart.
A struct's arrays have a fixed shape, so the address of an item is worked out directly here.
"""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, lowering
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.registry import cpu_target

from rollsim.compiled.inference import remembering

_size_of = cache(lambda kind: cpu_target.target_context.get_abi_sizeof(kind))


def use_quick_contexts(state: Any) -> None:
    """Remember types, and their sizes, which numba finds by having LLVM parse a module."""
    state.typingctx = remembering(state)
    state.targetctx = state.targetctx.subtarget(
        typing_context=state.typingctx, get_abi_sizeof=_size_of
    )


class LeanLower(lowering.Lower):
    """For code that counts no references."""

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "getattr" and _is_fixed_array(result):
            record = self.typeof(expression.value.name)
            if isinstance(record, types.Record) and record.aligned:
                place, offset = self.loadvar(expression.value.name), record.offset(expression.attr)
                item = self.context.get_data_type(result.dtype)
                return self._array(
                    result, cgutils.get_record_member(self.builder, place, offset, item)
                )
        return super().lower_expr(result, expression)

    def _lower_call_normal(self, function: Any, call: Any, signature: Any) -> Any:
        """The result of a helper that raises nothing needs no check.

        A kernel keeps its checks, because the game loops measure faster with them.
        """
        compiled = getattr(getattr(function, "dispatcher", None), "overloads", {})
        callee = compiled.get(tuple(signature.args))
        is_kernel = not self.flags.no_compile
        if is_kernel or callee is None or getattr(callee.library, "may_raise", True):
            return super()._lower_call_normal(function, call, signature)
        given = self.fold_call_args(function, signature, call.args, call.vararg, call.kws)
        about = callee.fndesc
        declared = self.context.declare_function(self.builder.module, about)
        self.context.add_linking_libs([callee.library])
        return self.call_conv.call_function(
            self.builder, declared, about.restype, about.argtypes, given
        )[1]

    def post_lower(self) -> None:
        super().post_lower()
        ends = (block.terminator for block in self.function.blocks)
        statuses = (end.return_value for end in ends if end and end.opname == "ret")
        self.library.may_raise = isinstance(self.fndesc.restype, types.Optional) or not all(
            isinstance(each, ir.Constant) and each in (RETCODE_OK, RETCODE_NONE)
            for each in statuses
        )

    def lower_getitem(
        self, result: Any, expression: Any, array: Any, index: Any, signature: Any
    ) -> Any:
        if (place := self._item_address(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        item = self.typeof(array.name).dtype
        value = self.context.unpack_value(self.builder, item, place)
        return self.context.cast(self.builder, value, item, result)

    def lower_setitem(self, array: Any, index: Any, source: Any, signature: Any) -> Any:
        if (place := self._item_address(array, index)) is None:
            return super().lower_setitem(array, index, source, signature)
        item = self.typeof(array.name).dtype
        value = self._cast(self.loadvar(source.name), self.typeof(source.name), signature.args[2])
        return self.context.pack_value(
            self.builder, item, self._cast(value, signature.args[2], item), place
        )

    def _cast(self, value: Any, source: Any, target: Any) -> Any:
        return self.context.cast(self.builder, value, source, target)

    def _array(self, kind: Any, data: Any) -> Any:
        whole, word = self.context.get_value_type(kind), cgutils.intp_t
        model = self.context.data_model_manager[kind]
        fields = [None] * len(whole.elements)
        known = {
            "nitems": kind.nitems,
            "itemsize": kind.size,
            "shape": [word(each) for each in kind.shape],
            "strides": [word(each) for each in kind.strides],
        }
        for name, value in known.items():
            fields[model.get_field_position(name)] = value
        constant = whole([each(value) for each, value in zip(whole.elements, fields, strict=True)])
        return self.builder.insert_value(constant, data, model.get_field_position("data"))

    def _item_address(self, array: Any, index: Any) -> Any:
        """None unless signed integers pick one item of a struct's array, with no check."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if is_tuple else [index_kind]
        if (
            self.context.enable_boundscheck
            or not _is_fixed_array(kind)
            or len(kinds) != kind.ndim
            or not all(isinstance(each, types.Integer) and each.signed for each in kinds)
        ):
            return None
        builder, word, given = self.builder, cgutils.intp_t, self.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, given) if is_tuple else [given]
        offset: Any = None
        for value, each, length in zip(values, kinds, kind.shape, strict=True):
            at = self._cast(value, each, types.intp)
            from_end = builder.add(at, word(length))
            at = builder.select(builder.icmp_signed("<", at, word(0)), from_end, at)
            offset = at if offset is None else builder.add(builder.mul(offset, word(length)), at)
        data = self.context.data_model_manager[kind].get(builder, self.loadvar(array.name), "data")
        return builder.gep(data, [offset])


def _is_fixed_array(kind: Any) -> bool:
    return type(kind) is types.NestedArray and isinstance(kind.dtype, types.Number)
