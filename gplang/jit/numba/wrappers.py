"""Carries a decorated function's signatures, options and result checks over to its linked copy."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba.core import types
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import Optional, unliteral

from gplang.contract.returns import Checked

Wrappers = Iterable[tuple[Any, Any]]
"""As `Linker.wrappers`."""


def signatures(wrapper: Any) -> list[Any]:
    """Those given to `njit` or `vectorize`, to which arguments and results are converted."""
    if not getattr(wrapper, "_can_compile", True):
        return list(wrapper.nopython_signatures)
    if getattr(wrapper, "_frozen", False):
        return [result.signature for result in wrapper._dispatcher.overloads.values()]
    return []


def options(wrapper: Any) -> dict[str, Any]:
    """Those that change what it computes. As in NumPy, a ufunc may divide by 0."""
    given = getattr(wrapper, "targetoptions", {})
    kept = {name: given[name] for name in ("error_model", "fastmath") if name in given}
    return {"error_model": "numpy"} if hasattr(wrapper, "ufunc") else kept


def carry_over(wrappers: Wrappers) -> None:
    for wrapper, helper in wrappers:
        if kept := options(wrapper):
            helper.targetoptions.update(kept)
        if given := signatures(wrapper):
            for signature in given:
                helper.compile(signature)
            helper.disable_compile()


def check_results(wrappers: Wrappers) -> None:
    """Of the checked functions that have been compiled so far."""
    for wrapper, helper in wrappers:
        if isinstance(wrapper, Checked):
            for signature in helper.nopython_signatures:
                wrapper.check(_example(signature.return_type, wrapper.expected.length))


def _example(type_: Any, length: int) -> object:
    """A Python value of a Numba type."""
    type_ = unliteral(type_)
    if isinstance(type_, Optional):  # whether it is ever None shows only when it runs
        return _example(type_.type, length)
    if isinstance(type_, BaseTuple):
        return tuple(_example(part, length) for part in type_)
    if isinstance(type_, types.Array):
        return np.zeros((length,) * type_.ndim)
    if isinstance(type_, types.Integer | types.Float | types.Boolean | types.EnumMember):
        return 0
    return {types.none: None, types.unicode_type: ""}.get(type_, object())
