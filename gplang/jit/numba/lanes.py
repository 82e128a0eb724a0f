"""The typing and lowering of SIMD operations: one lane of a batch, and loops over lanes."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, register_model

from gplang.jit import lanes
from gplang.jit.linking import Bindings
from gplang.jit.numba.agents import AgentType, converted, get_field, local_copy
from gplang.jit.numba.arrays import WORD, array_type, view
from gplang.jit.packing import Slot


class _LaneType(types.Type):
    """The type of one case's agent within a batch."""

    def __init__(self, batch: AgentType) -> None:
        self.batch = batch
        super().__init__("Agent")

    @property
    def key(self) -> AgentType:
        return self.batch


@register_model(_LaneType)
class _LaneModel(models.StructModel):  # type: ignore[misc]
    """How LLVM represents a lane's agent: as its batch and the lane's index."""

    def __init__(self, manager: Any, type_: _LaneType) -> None:
        super().__init__(manager, type_, [("batch", type_.batch), ("lane", types.int64)])


@infer_getattr
class _LaneFields(AttributeTemplate):  # type: ignore[misc]
    """The typing rule for `agent.field` in a lane."""

    key = _LaneType

    def generic_resolve(self, type_: _LaneType, name: str) -> Any:
        return _type_of(type_.batch.slots[name]) if name in type_.batch.slots else None


def _type_of(slot: Slot) -> Any:
    if slot.ndim < 2:
        return getattr(types, slot.dtype)
    return array_type(getattr(types, slot.dtype), slot.ndim - 1, "A", slot.shared, slot.length)


def _locate(context: Any, builder: Any, type_: _LaneType, agent: Any, name: str) -> tuple[Any, Any]:
    """A field's array in the batch, and where this lane starts in it."""
    batch, lane = cgutils.unpack_tuple(builder, agent)
    whole = get_field(context, builder, type_.batch, batch, name)
    array = context.make_array(type_.batch.type_of(name))(context, builder, whole)
    return array, builder.gep(array.data, [lane], inbounds=True)


@lower_getattr_generic(_LaneType)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, type_: _LaneType, agent: Any, name: str) -> Any:
    slot = type_.batch.slots[name]
    if not slot.ndim:
        return get_field(context, builder, type_.batch, builder.extract_value(agent, 0), name)
    array, data = _locate(context, builder, type_, agent, name)
    if slot.ndim == 1:
        return context.unpack_value(builder, _type_of(slot), data)
    shape, strides = (cgutils.unpack_tuple(builder, t)[:-1] for t in (array.shape, array.strides))
    strides[-1] = WORD(lanes.LANES * np.dtype(slot.dtype).itemsize)
    return view(context, builder, _type_of(slot), data, shape, strides)


@lower_setattr_generic(_LaneType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (type_, given), (agent, value) = signature.args, arguments
    slot = type_.batch.slots[name]
    if not slot.ndim:
        raise TypingError(f"cases in lockstep take all their steps, so {name} cannot be set")
    value = converted(context, builder, value, given, slot._replace(ndim=slot.ndim - 1))
    _, data = _locate(context, builder, type_, agent, name)
    context.pack_value(builder, _type_of(slot), value, data)


@intrinsic  # type: ignore[untyped-decorator]
def _in_lane(_: Any, batch: Any, lane: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, arguments)

    return _LaneType(batch)(batch, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _memory_of(_: Any, memory: Any, lane: Any) -> Any:
    """With a slice in its place, formulas take twice as long and the learner over three times."""
    type_ = array_type(memory.dtype, 1, "A", False)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(memory)(context, builder, arguments[0])
        data = builder.gep(array.data, [arguments[1]], inbounds=True)
        shape = [builder.extract_value(array.shape, 0)]
        return view(context, builder, type_, data, shape, [WORD(8 * lanes.LANES)])

    return type_(memory, types.int64), generate


class _Distinct(ir.MDValue):  # type: ignore[misc]
    """An LLVM metadata node that is merged with no other, which llvmlite cannot write."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, module: Any) -> None:
        super().__init__(module, [], str(len(module.metadata)))

    def descr(self, buffer: list[str]) -> None:
        buffer.append("distinct ")
        super().descr(buffer)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _each_lane(typing: Any, function: Any, count: Any, arguments: Any, at_once: Any) -> Any:
    """The loop is marked as parallel, as LLVM cannot tell that no two lanes share memory.

    Without that mark the learner takes half as long again. Without the hints on unrolling and
    interleaving, formulas take about 7% longer to score.
    """
    inner = function.get_call_type(typing, (types.int64, *arguments), {})

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        module = builder.module
        accesses, marks = _Distinct(module), _Distinct(module)
        hints = [["llvm.loop.parallel_accesses", accesses], ["llvm.loop.unroll.disable"]]
        hints += [["llvm.loop.interleave.count", cgutils.int32_t(at_once.literal_value)]]
        marks.operands = (marks, *map(module.add_metadata, hints))
        given = [
            local_copy(builder, type_, value) if isinstance(type_, AgentType) else value
            for type_, value in zip(
                arguments, cgutils.unpack_tuple(builder, values[2]), strict=True
            )
        ]
        with cgutils.for_range(builder, values[1], intp=WORD) as loop:
            body = builder.block
            context.get_function(function, inner)(builder, [loop.index, *given])
            latch = builder.block
        for call in (each for each in body.instructions if isinstance(each, ir.CallInstr)):
            call.set_metadata("llvm.access.group", accesses)
        latch.terminator.set_metadata("llvm.loop", marks)

    return types.none(function, types.int64, arguments, at_once), generate


INTRINSICS: Bindings = {
    lanes.each_lane: _each_lane,
    lanes.in_lane: _in_lane,
    lanes.memory_of: _memory_of,
}
