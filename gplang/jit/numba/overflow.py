"""Overflow checks for integer arithmetic in a user's world.

Compiled, an int wraps round at 64 bits, which would silently differ from Python. A result that is
only used modulo a power of two, as in `(a * x + c) & mask`, is the same either way, and is left to
wrap.
"""

import operator
from collections import defaultdict
from functools import cached_property
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import find_const, guard
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.types.misc import unliteral

from gplang.contract.faults import IntegerOverflow
from gplang.jit.numba.arrays import WORD

_WITH_FLAG = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_MODULAR = {*_WITH_FLAG, operator.xor, operator.or_, operator.lshift}
"""The low bits of their results depend only on the low bits of their operands."""
_OVERFLOWING = {*_WITH_FLAG, operator.lshift, operator.pow}


class _CheckedLower(Lower):  # type: ignore[misc]
    """Lowers Numba's IR to LLVM's, with a check after each operation that can overflow."""

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        result = super().lower_binop(resty, expr, op)
        operands = expr.lhs, expr.rhs
        kinds = [unliteral(self.typeof(operand.name)) for operand in operands]
        is_whole = resty == types.int64 and all(isinstance(k, types.Integer) for k in kinds)
        if op in _OVERFLOWING and is_whole and types.uint64 not in kinds and self._is_exact(expr):
            a, b = (
                self.context.cast(self.builder, self.loadvar(operand.name), kind, types.int64)
                for operand, kind in zip(operands, kinds, strict=True)
            )
            code = self.func_ir.func_id.func
            place = code.__qualname__, expr.loc.line - code.__code__.co_firstlineno
            with cgutils.if_unlikely(self.builder, _overflows(self.builder, op, a, b, result)):
                self.return_exception(IntegerOverflow, place)
        return result

    @cached_property
    def _statements(self) -> list[Any]:
        return [each for block in self.func_ir.blocks.values() for each in block.body]

    def _is_exact(self, expr: Any) -> bool:
        """Whether the high bits of an expression's value can matter."""
        uses = defaultdict(list)
        for statement in self._statements:
            used = statement.value if isinstance(statement, ir.Assign) else statement
            if isinstance(used, ir.Var):
                uses[used.name].append(statement)
            elif isinstance(used, ir.Inst):
                for variable in used.list_vars():
                    uses[variable.name].append(statement)
        pending = [
            s.target.name for s in self._statements if isinstance(s, ir.Assign) and s.value is expr
        ]
        seen = set(pending)
        while pending:
            for use in uses[pending.pop()]:
                if isinstance(use, ir.Del):
                    continue
                if not isinstance(use, ir.Assign):
                    return True
                op = _operator(use.value)
                if op is operator.and_ or (op is operator.mod and self._is_power(use.value.rhs)):
                    continue
                if op not in _MODULAR and not isinstance(use.value, ir.Var):
                    return True
                if use.target.name not in seen:
                    seen.add(use.target.name)
                    pending.append(use.target.name)
        return False

    def _is_power(self, variable: Any) -> bool:
        number = guard(find_const, self.func_ir, variable)
        return isinstance(number, int) and number.bit_count() == 1


def _operator(value: Any) -> object:
    kind = value.op if isinstance(value, ir.Expr) else None
    return value.fn if kind == "binop" else value.immutable_fn if kind == "inplace_binop" else None


def _overflows(builder: Any, op: Any, a: Any, b: Any, result: Any) -> Any:
    if op in _WITH_FLAG:
        return builder.extract_value(getattr(builder, f"{_WITH_FLAG[op]}_with_overflow")(a, b), 1)
    if op is operator.lshift:
        is_far = builder.icmp_unsigned(">", b, WORD(63))
        loses_bits = builder.icmp_signed("!=", builder.ashr(result, b), a)
        return builder.select(is_far, builder.icmp_signed("!=", a, WORD(0)), loses_bits)
    real = llvm.DoubleType()
    power, size = (builder.module.declare_intrinsic(f"llvm.{f}", [real]) for f in ("pow", "fabs"))
    estimate = builder.call(power, [builder.sitofp(a, real), builder.sitofp(b, real)])
    return builder.fcmp_ordered(">=", builder.call(size, [estimate]), real(2.0**63))


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(NativeLowering):  # type: ignore[misc]
    """The compiler pass that lowers a function with overflow checks."""

    _name = "gplang_checked_lowering"
    lowering_class = _CheckedLower
