"""The compiler pipeline for users' functions: numba's own, with rollsim's guards.

It serves only the modules that hold users' files, so other numba code in the process is
compiled as it would be without rollsim.
"""

from typing import Any

from numba.core import compiler, event, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass

from rollsim.compiled.bounds import check_flat_index
from rollsim.compiled.lines import keeping_lines, note_line
from rollsim.compiled.lossless import refuse_lossy_store
from rollsim.compiled.lowering import use_quick_contexts
from rollsim.compiled.printing import ShowAsPython, name_unprintables
from rollsim.compiled.recursion import check_depth

USER_MODULES = "_rollsim_user"  # begins the name of each module that holds a user's code
STRICT_MODULES = f"{USER_MODULES}_strict"  # where a store may not cut a value to fit


class _GuardedLower(lowering.Lower):
    def init(self) -> None:
        super().init()
        self.context: Any = keeping_lines(self.context)

    def lower_inst(self, statement: Any) -> Any:
        note_line(self, statement)
        if self.fndesc.modname.startswith(STRICT_MODULES):
            refuse_lossy_store(self.fndesc.typemap, statement)
        return super().lower_inst(statement)

    def lower_getitem(
        self, kind: Any, expression: Any, indexed: Any, index: Any, *rest: Any
    ) -> Any:
        check_flat_index(self, indexed, index)
        return super().lower_getitem(kind, expression, indexed, index, *rest)

    def lower_setitem(self, indexed: Any, index: Any, *rest: Any) -> Any:
        check_flat_index(self, indexed, index)
        return super().lower_setitem(indexed, index, *rest)

    def lower_print(self, statement: Any) -> None:
        name_unprintables(self.fndesc.typemap, statement)
        super().lower_print(statement)

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        # numba marks one call in every cycle as recursive, so no other call pays anything.
        check_depth(self)
        return super()._lower_call_RecursiveCall(*call)


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(typed_passes.NativeLowering):
    _name = "rollsim_guarded_lowering"
    lowering_class = _GuardedLower


class GuardedCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        self.state.targetctx.enable_boundscheck = True
        [pipeline] = super().define_pipelines()
        if not self.state.flags.force_pyobject:
            use_quick_contexts(self.state)
            pipeline.passes = [
                (_GuardedLowering if step is typed_passes.NativeLowering else step, about)
                for step, about in pipeline.passes
            ]
            pipeline.add_pass_after(ShowAsPython, untyped_passes.InlineInlinables)
            pipeline.finalize()
        return [pipeline]


class _PipelineChooser(event.Listener):
    """numba makes dispatchers of its own for a jitclass, an overload or an inner function."""

    def on_start(self, compiling: Any) -> None:
        chosen: Any = getattr(compiling.data["dispatcher"], "_compiler", None)
        is_default = chosen and chosen.pipeline_class is compiler.Compiler
        if is_default and str(chosen.py_func.__module__).startswith(USER_MODULES):
            chosen.pipeline_class = GuardedCompiler

    def on_end(self, _compiling: Any) -> None:
        pass


event.register("numba:compile", _PipelineChooser())
