"""A compiler for users' functions, which stops endless recursion and refuses unseeded chance."""

import ctypes
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes

# Half of the smallest stack that Python gives a thread, which is on Windows.
_STACK_BYTES = 1_000_000
_GENERATORS = {"numba_get_np_random_state", "numba_get_py_random_state"}


class OwnChanceError(Exception):
    """Its argument is a function that draws from Python's or numpy's generator."""


def _export_thread_slot() -> None:
    """Give machine code one word for each thread, by a name that outlasts the process."""
    python = ctypes.pythonapi
    slot = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", python))()
    python.PyThread_tss_create(ctypes.c_void_p(slot))
    binding.add_symbol("rollsim_stack_top", slot)


_export_thread_slot()


class _Lower(lowering.Lower):
    def _lower_call_RecursiveCall(self, *arguments: Any) -> Any:
        """Every cycle of calls holds one such call, and other code pays nothing."""
        builder, word = self.builder, cgutils.intp_t
        slot = builder.module.globals.get("rollsim_stack_top") or ir.GlobalVariable(
            builder.module, word, "rollsim_stack_top"
        )

        def call(name: str, result: Any, *values: Any) -> Any:
            kind = ir.FunctionType(result, [value.type for value in values])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

        # A stack grows downwards, from the highest address that this thread has seen.
        here = builder.ptrtoint(cgutils.alloca_once(builder, word), word)
        top = call("PyThread_tss_get", word, slot)
        with builder.if_then(builder.icmp_unsigned(">", here, top)):
            call("PyThread_tss_set", cgutils.int32_t, slot, here)
        too_deep = builder.icmp_signed(">", builder.sub(top, here), word(_STACK_BYTES))
        with cgutils.if_unlikely(builder, too_deep):
            cause = f"{self.func_ir.func_id.func.__name__} calls itself too deeply, or without end"
            self.call_conv.return_user_exc(builder, RecursionError, (cause,))
        return super()._lower_call_RecursiveCall(*arguments)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "rollsim_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> bool:
        super().run_pass(state)
        # By now all that the function calls is linked in, whoever compiled it.
        if any(each.name in _GENERATORS for each in state.library._final_module.functions):
            raise OwnChanceError(state.func_id.func)
        return True


class GuardedCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, about)
            for step, about in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
