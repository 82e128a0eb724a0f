"""Copies of plain functions that call other copies, which is how one source serves every world.

The interpreter calls `apply`; linked for the ant, its copy calls the ant's switch. Linked for
Numba, every helper that it reaches is compiled too, so no helper needs a decorator.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping
from enum import EnumMeta
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

import numpy as np

Bindings: TypeAlias = Mapping[Callable[..., Any], Any]
"""Functions, and what is to be called in their place."""

_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES - {"__main__"}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


class Linker:
    """Copies a function and all that it calls, passing each copy through `finish`."""

    def __init__(
        self, bindings: Bindings, finish: Callable[[FunctionType], Any], *, deep: bool = True
    ) -> None:
        """Unless the link is `deep`, what a binding names is used as it is."""
        self._bindings, self._finish, self._deep = bindings, finish, deep
        self._linked: dict[object, Any] = {}
        self._digest = hashlib.sha256()

    @property
    def digest(self) -> str:
        """Of all the code and constants linked so far, in whatever files they stand."""
        return self._digest.hexdigest()

    def link(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        """What linked code sees in place of a value. Of a module, it uses at most `names`."""
        value = getattr(value, "plain_function", value)
        if isinstance(value, FunctionType) and value in self._bindings:
            value = self._bindings[value]
            if not self._deep:
                return value
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            return self._linked[value] if value in self._linked else self._function(value)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            if (value, names) not in self._linked:
                module = self._linked[value, names] = ModuleType(value.__name__)
                vars(module).update(self._members(vars(value), names))
            return self._linked[value, names]
        self._digest.update(_fingerprint(value))
        return value

    def _members(self, namespace: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
        return {name: self.link(namespace[name], names) for name in names if name in namespace}

    def _function(self, function: FunctionType) -> Any:
        codes = list(_codes(function.__code__))
        for code in codes:
            constants = [_fingerprint(c) for c in code.co_consts if not isinstance(c, CodeType)]
            self._digest.update(repr((code.co_code, code.co_names, constants)).encode())
        self._digest.update(_fingerprint(function.__defaults__))

        namespace = {"__name__": function.__module__, "__builtins__": function.__builtins__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, namespace, None, function.__defaults__, cells)
        self._linked[function] = self._finish(twin)
        names = tuple(dict.fromkeys(name for code in codes for name in code.co_names))
        namespace.update(self._members(function.__globals__, names))
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.link(original.cell_contents, names)
        return self._linked[function]


def _fingerprint(value: object) -> bytes:
    """All that compiled code could have frozen of a value, and never its address."""
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape)).encode() + value.tobytes()
    if isinstance(value, tuple | frozenset):
        parts = [_fingerprint(part) for part in value]
        fields = getattr(value, "_fields", None)
        return repr((fields, parts if isinstance(value, tuple) else sorted(parts))).encode()
    if isinstance(value, EnumMeta):
        return repr(value.__members__).encode()
    if isinstance(value, ModuleType) or callable(value):
        shape = getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
        return repr((getattr(value, "__name__", type(value).__name__), shape)).encode()
    return repr(value).encode()
