"""The compiler's pipelines: Numba's sequence of passes, with some added and some left out."""

from types import SimpleNamespace
from typing import Any

from numba.core import ir, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering, NopythonRewrites
from numba.core.types.containers import BaseTuple

from gplang.jit.numba.overflow import CheckedLowering


class Entry(CompilerBase):  # type: ignore[misc]
    """The pipeline for a function that Python calls."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_UnsignedIndices, NopythonRewrites)
        if self.state.flags.boundscheck:
            pipeline.passes = [
                (CheckedLowering if step is NativeLowering else step, description)
                for step, description in pipeline.passes
            ]
        pipeline.finalize()
        return [pipeline]


class Helper(Entry):
    """The pipeline for a function that only compiled code calls, and that is always inlined."""

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = _Unfinished(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    """A compilation unit that stays as LLVM's IR until it is linked into an entry.

    Numba would optimise it and emit machine code at every level of calls. Leaving that out saves
    about a quarter of the ant's first start, and a tenth of the time of a run in mazes.
    """

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """A compiler pass that types array indices as unsigned, in gplang's own code only.

    There, only a literal index may count from an array's end. Allowing for that costs three
    instructions an element: 3 to 6% of a run for the ant, mazes and formulas. With bounds checks
    on, as in the tests, any other negative index is an error.
    """

    _name = "gplang_unsigned_indices"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        if not state.func_id.func.__module__.startswith("gplang."):
            return False
        for call, signature in list(state.calltypes.items()):
            is_indexing = isinstance(call, ir.SetItem) or getattr(call, "op", "") == "getitem"
            if is_indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[call]  # it refuses to replace an entry
                state.calltypes[call] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, BaseTuple):
        return BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index
