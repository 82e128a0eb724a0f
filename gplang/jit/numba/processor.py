"""Intrinsics for an atomic add, an optimisation barrier and a prefetch."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from gplang.jit import hints
from gplang.jit.linking import Bindings
from gplang.jit.numba.arrays import data_of
from gplang.support import threads


@intrinsic  # type: ignore[untyped-decorator]
def _claim(_: Any, counter: Any, count: Any) -> Any:
    """An atomic add, without which two threads could claim the same work."""

    def generate(*call: Any) -> Any:
        _, builder, _, arguments = call
        return builder.atomic_rmw("add", data_of(call, 0), arguments[1], "monotonic")

    return types.int64(counter, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _opaque(_: Any, number: Any) -> Any:
    """Empty assembly, so LLVM cannot turn tests into a jump table. It saves the ant 2 to 9%."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        type_ = arguments[0].type
        return builder.asm(ir.FunctionType(type_, [type_]), "", "=r,0", arguments, True)

    return number(number), generate


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Fetching the next genome early saves the ant 6% at population 1,000, and 14% at 10,000."""

    def generate(*call: Any) -> None:
        _, builder, _, arguments = call
        address = builder.bitcast(builder.gep(data_of(call, 0), [arguments[1]]), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        to_read, keep_close, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(prefetch, [address, to_read, keep_close, as_data])

    return types.none(array, types.int64), generate


INTRINSICS: Bindings = {threads.claim: _claim, hints.opaque: _opaque, hints.prefetch: _prefetch}
