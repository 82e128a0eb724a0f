"""The Numba type of an agent: its data layout, and the typing and lowering of its fields.

An agent is a row of 8-byte words on the stack. Everything that touches it is inlined, so LLVM
keeps its fields in registers, and a world writes `agent.x += 1` as it would in Python.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.ir import SetAttr
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, register_model

from gplang.contract import agent as plain
from gplang.jit.linking import Bindings
from gplang.jit.numba.arrays import WORD, array_type, data_of, view
from gplang.jit.packing import Layout, Slot


class AgentType(types.Type):
    """The type of an agent in compiled code: a struct with the fields of a layout."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.slots = {slot.name: slot for slot in layout}
        self.words = sum(1 + slot.ndim for slot in layout)
        super().__init__("Agent")

    @property
    def key(self) -> Layout:
        return self.layout

    def type_of(self, name: str) -> Any:
        slot = self.slots[name]
        scalar = getattr(types, slot.dtype)
        return array_type(scalar, slot.ndim, "C", slot.shared) if slot.ndim else scalar


@register_model(AgentType)
class _AgentModel(models.PrimitiveModel):  # type: ignore[misc]
    """How LLVM represents an agent: as a pointer to its words."""

    def __init__(self, manager: Any, agent_type: AgentType) -> None:
        super().__init__(manager, agent_type, WORD.as_pointer())


@infer_getattr
class _AgentFields(AttributeTemplate):  # type: ignore[misc]
    """The typing rule for `agent.field`."""

    key = AgentType

    def generic_resolve(self, agent_type: AgentType, name: str) -> Any:
        return agent_type.type_of(name) if name in agent_type.slots else None


def _word(builder: Any, words: Any, index: int) -> Any:
    return builder.gep(words, [WORD(index)], inbounds=True)


def _shape(builder: Any, words: Any, slot: Slot) -> list[Any]:
    return [builder.load(_word(builder, words, slot.word + 1 + axis)) for axis in range(slot.ndim)]


def _address(builder: Any, words: Any, index: int) -> Any:
    """Of a word that is a pointer. Made from a number, a pointer would hinder vectorising."""
    return builder.bitcast(_word(builder, words, index), cgutils.voidptr_t.as_pointer())


def _copy_words(builder: Any, target: Any, source: Any, layout: Layout) -> None:
    for slot in layout:
        for axis in range(1 + slot.ndim):
            place, index = _address if slot.ndim and not axis else _word, slot.word + axis
            builder.store(
                builder.load(place(builder, source, index)), place(builder, target, index)
            )


def local_copy(builder: Any, agent_type: AgentType, source: Any) -> Any:
    """On the stack, where nothing else can write it, so LLVM keeps it in registers."""
    room = cgutils.alloca_once(builder, ir.ArrayType(WORD, agent_type.words))
    words = builder.bitcast(room, WORD.as_pointer())
    _copy_words(builder, words, source, agent_type.layout)
    return words


@lower_getattr_generic(AgentType)  # type: ignore[untyped-decorator]
def get_field(context: Any, builder: Any, agent_type: AgentType, words: Any, name: str) -> Any:
    slot, type_ = agent_type.slots[name], agent_type.type_of(name)
    if not slot.ndim:
        word = builder.load(_word(builder, words, slot.word))
        convert = builder.trunc if slot.dtype == "bool" else builder.bitcast
        return convert(word, context.get_value_type(type_))
    shape = _shape(builder, words, slot)
    strides = [WORD(np.dtype(slot.dtype).itemsize)]
    for extent in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], extent))
    data = builder.load(_address(builder, words, slot.word))
    data = builder.bitcast(data, context.get_data_type(type_.dtype).as_pointer())
    return view(context, builder, type_, data, shape, strides)


@lower_setattr_generic(AgentType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (agent_type, given), (words, value) = signature.args, arguments
    slot = agent_type.slots[name]
    value = converted(context, builder, value, given, slot)
    convert = builder.zext if slot.dtype == "bool" else builder.bitcast
    builder.store(convert(value, WORD), _word(builder, words, slot.word))


@register_rewrite("after-inference")
class _NoSilentRounding(Rewrite):  # type: ignore[misc]
    """A type check that refuses to store a float in an int or bool field.

    Numba would truncate it, which plain Python does not.
    """

    def match(self, _: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for each in block.find_insts(SetAttr):
            if typemap[each.target.name].name == "Agent":
                given, wanted = typemap[each.value.name], calltypes[each].args[1]
                if isinstance(given, types.Float) and not isinstance(wanted, types.Float):
                    raise TypingError(f"{each.attr} is given a float; annotate it as one", each.loc)
        return False

    def apply(self) -> None:
        raise NotImplementedError


def converted(context: Any, builder: Any, value: Any, given: Any, slot: Slot) -> Any:
    """A value that is assigned to a field."""
    if slot.ndim:
        raise TypingError(f"the array {slot.name} cannot be replaced; assign to its elements")
    if slot.shared:
        raise TypingError(f"{slot.name} is Final, so it cannot be set")
    return context.cast(builder, value, given, getattr(types, slot.dtype))


@cache
def intrinsics(layout: Layout) -> Bindings:
    """What compiled code calls in place of the plain functions of the same names."""
    agent_type = AgentType(layout)

    def restart(_: Any, held: Any, starts: Any, case: Any, scratch: Any) -> Any:
        def generate(*call: Any) -> None:
            _, builder, _, arguments = call
            words, free = data_of(call, 0), data_of(call, 3)
            row = builder.gep(data_of(call, 1), [builder.mul(arguments[2], WORD(agent_type.words))])
            _copy_words(builder, words, row, layout)
            for slot in layout:
                if slot.ndim and not slot.shared:
                    size = WORD(np.dtype(slot.dtype).itemsize)
                    for extent in _shape(builder, row, slot):
                        size = builder.mul(size, extent)
                    address = _address(builder, words, slot.word)
                    original = builder.bitcast(builder.load(address), free.type)
                    cgutils.raw_memcpy(builder, free, original, size, 1)
                    builder.store(builder.bitcast(free, cgutils.voidptr_t), address)
                    free = builder.gep(free, [builder.udiv(builder.add(size, WORD(7)), WORD(8))])

        return types.none(held, starts, types.int64, scratch), generate

    def load_agent(_: Any, held: Any) -> Any:
        def generate(*call: Any) -> Any:
            return local_copy(call[1], agent_type, data_of(call, 0))

        return agent_type(held), generate

    def store_agent(_: Any, held: Any, agent: Any) -> Any:
        def generate(*call: Any) -> None:
            _, builder, _, arguments = call
            _copy_words(builder, data_of(call, 0), arguments[1], layout)

        return types.none(held, agent), generate

    return {
        plain.restart: intrinsic(restart),
        plain.load_agent: intrinsic(load_agent),
        plain.store_agent: intrinsic(store_agent),
    }
