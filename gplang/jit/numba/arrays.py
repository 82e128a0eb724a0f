"""Numba types and lowering for array views, and for vectors of a length known at compile time."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.extending import intrinsic, models, register_model
from numba.np.arrayobj import populate_array

from gplang.jit import arrays
from gplang.jit.linking import Bindings

WORD = ir.IntType(64)


class _VectorType(types.Array):
    """An array type that includes the length, so that loops over it are unrolled in any helper."""

    def __init__(self, dtype: Any, layout: Any, readonly: bool, length: int) -> None:
        self.length = length
        super().__init__(dtype, 1, layout, readonly, name=f"vector[{length}]")

    @property
    def key(self) -> Any:
        return *super().key, self.length


register_model(_VectorType)(models.ArrayModel)


@lower_builtin(len, _VectorType)  # type: ignore[untyped-decorator]
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return WORD(signature.args[0].length)


def array_type(dtype: Any, ndim: int, layout: Any, readonly: bool, length: int = 0) -> Any:
    if length:
        return _VectorType(dtype, layout, readonly, length)
    return types.Array(dtype, ndim, layout, readonly)


def view(context: Any, builder: Any, type_: Any, data: Any, shape: Any, strides: Any) -> Any:
    """An array that owns nothing."""
    array = context.make_array(type_)(context, builder)
    size = WORD(context.get_abi_sizeof(context.get_data_type(type_.dtype)))
    populate_array(array, data, shape, strides, itemsize=size, meminfo=None)
    return array._getvalue()


def data_of(call: tuple[Any, ...], index: int) -> Any:
    """The address of an array among a call's arguments."""
    context, builder, signature, arguments = call
    return context.make_array(signature.args[index])(context, builder, arguments[index]).data


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _window(_: Any, memory: Any, start: Any, length: Any) -> Any:
    type_ = array_type(memory.dtype, 1, memory.layout, False, getattr(length, "literal_value", 0))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(memory)(context, builder, arguments[0])
        data = cgutils.get_item_pointer(context, builder, memory, array, [arguments[1]])
        return view(context, builder, type_, data, [arguments[2]], array.strides)

    return type_(memory, types.int64, types.int64), generate


INTRINSICS: Bindings = {arrays.window: _window}
