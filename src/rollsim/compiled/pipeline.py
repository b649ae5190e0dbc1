"""numba compiler pipelines that optimize and translate each function once, inside its kernel.

By itself, numba optimizes a helper and makes machine code of it, and then does both again in
every caller, at every depth. Here a helper stays as raw LLVM code until a kernel needs it.
"""

from types import CodeType
from typing import Any

from llvmlite import binding as llvm
from numba import _dynfunc, types
from numba.core import cgutils, compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import LoweringPass, PassManager, register_pass

from rollsim.compiled.keys import code_key
from rollsim.compiled.lowering import LeanLower, use_quick_contexts


class _Library(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        self.add_llvm_module(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)


class _HelperLibrary(_Library):
    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a caller that numba compiles in its usual way, such as a user's function."""
        if self._shared_module is None:
            module = self._final_module.clone()
            _link_callees(self, module)
            _set_linkage(module, llvm.Linkage.linkonce_odr, ())
            self._shared_module: Any = module
        return self._shared_module


class _KernelLibrary(_Library):
    def finalize(self) -> None:
        module = self._final_module
        own = {each.name for each in module.functions if not each.is_declaration}
        _link_callees(self, module)
        # LLVM may change how these are called, so no other code may find them by name. The
        # loader would list them if they were merely internal.
        _set_linkage(module, llvm.Linkage.private, own)
        module.verify()
        manager, builder = self._codegen._module_pass_manager()
        manager.run(module, builder)
        self._finalize_final_module()


def _link_callees(library: Any, module: Any) -> None:
    """Link in all that the library calls, however indirectly, once each."""
    callees = list(dict.fromkeys(library._linking_libraries))
    for callee in callees:
        if isinstance(callee, _HelperLibrary):
            module.link_in(callee._final_module, preserve=True)
            callees += [
                each for each in dict.fromkeys(callee._linking_libraries) if each not in callees
            ]
    # These come last, as the linker takes from them only what is already called.
    for callee in callees:
        if not isinstance(callee, _HelperLibrary):
            module.link_in(callee._get_module_for_linking(), preserve=True)


def _set_linkage(module: Any, linkage: Any, unless: Any) -> None:
    for function in module.functions:
        is_exported = function.linkage == llvm.Linkage.external and not function.is_declaration
        if is_exported and function.name not in unless:
            function.linkage = linkage


def _symbol_name(state: Any) -> str:
    """Machine code is linked by name, so each closure of a function gets a name of its own."""
    if any(isinstance(each, types.Module) for each in state.args):
        raise TypeError("A module cannot be an argument, as the cache would miss its changes.")
    identity = state.func_ir.func_id
    if identity.func.__closure__:
        identity.func_qualname += f"_{code_key(identity.func)[:16]}"
    return str(identity.func_qualname)


class _KernelLowering(typed_passes.NativeLowering):
    lowering_class = LeanLower

    def run_pass(self, state: Any) -> bool:
        state.library = _KernelLibrary(state.targetctx.codegen(), _symbol_name(state))
        state.library.enable_object_caching()
        return bool(super().run_pass(state))


class _HelperLowering(typed_passes.NativeLowering):
    lowering_class = LeanLower

    def run_pass(self, state: Any) -> bool:
        state.library = _HelperLibrary(state.targetctx.codegen(), _symbol_name(state))
        state.flags.no_compile = True
        super().run_pass(state)
        # numba finds a callee's code by this object, which is never called.
        lowered = state["cr"]
        description = lowered.fndesc
        handle = _dynfunc.make_function(description.lookup_module(), "", "", 0, lowered.env, ())
        state.targetctx.insert_user_function(handle, description, [state.library])
        state["cr"] = lowered._replace(cfunc=handle)
        return True


# Of numba's passes, these are left out: those that free memory, fuse operations on whole arrays,
# lift `with` blocks and inline numba's own code, and several that only check or annotate.
_UP_TO_LOWERING = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.LiteralUnroll,
    untyped_passes.ReconstructSSA,
    untyped_passes.DeadBranchPrune,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
)


@register_pass(mutates_CFG=False, analysis_only=False)
class _AllPasses(LoweringPass):
    """One pass runs them all, as numba's manager spends more on a pass than most passes do."""

    _name = "rollsim_passes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        use_quick_contexts(state)
        state.type_annotation = None
        is_flat = not any(isinstance(each, CodeType) for each in state.func_id.code.co_consts)
        for step in *_UP_TO_LOWERING, state.pipeline.lowering, typed_passes.NoPythonBackend:
            if not (is_flat and step is untyped_passes.InlineClosureLikes):
                running = step()
                running.analysis = {step: None}  # a pass may look up its own, and then ignore it
                running.run_pass(state)
        return True


class KernelCompiler(compiler.CompilerBase):
    lowering: Any = _KernelLowering

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("rollsim")
        manager.add_pass(_AllPasses)
        manager.finalize()
        return [manager]


class HelperCompiler(KernelCompiler):
    lowering: Any = _HelperLowering


class _OutlinedLower(LeanLower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("noinline")


class _OutlinedLowering(_HelperLowering):
    lowering_class = _OutlinedLower


class OutlinedCompiler(KernelCompiler):
    lowering = _OutlinedLowering
