"""numba compiler pipelines that optimize and translate each function once, inside its kernel.

By itself, numba optimizes a helper and makes machine code of it, and then does both again in
every caller, at every depth. Here a helper stays as plain LLVM code until a kernel needs it.
"""

from typing import Any

from llvmlite import binding as llvm
from numba import _dynfunc, types
from numba.core import compiler, typed_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass

from rollsim.compiled.keys import code_key


class _HelperLibrary(JITCodeLibrary):
    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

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


class _KernelLibrary(JITCodeLibrary):
    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        module = self._final_module
        own = {each.name for each in module.functions if not each.is_declaration}
        _link_callees(self, module)
        # LLVM may change how these are called, so no other code may find them by name. The
        # loader would list them if they were merely internal.
        _set_linkage(module, llvm.Linkage.private, own)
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


@register_pass(mutates_CFG=True, analysis_only=False)
class _KernelLowering(typed_passes.NativeLowering):
    _name = "rollsim_kernel_lowering"

    def run_pass(self, state: Any) -> bool:
        state.library = _KernelLibrary(state.targetctx.codegen(), _symbol_name(state))
        state.library.enable_object_caching()
        return bool(super().run_pass(state))


@register_pass(mutates_CFG=True, analysis_only=False)
class _HelperLowering(typed_passes.NativeLowering):
    _name = "rollsim_helper_lowering"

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


class KernelCompiler(compiler.CompilerBase):
    lowering: Any = _KernelLowering

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state).passes
        manager = PassManager("rollsim")
        for each, about in passes:
            manager.add_pass(self.lowering if each is typed_passes.NativeLowering else each, about)
        manager.finalize()
        return [manager]


class HelperCompiler(KernelCompiler):
    lowering = _HelperLowering
