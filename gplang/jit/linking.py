"""The linker: resolves the names that Python functions call, so one source serves every world.

The interpreter calls `apply`; linked for the ant, its copy calls the ant's dispatch code. Linked
for Numba, every helper that it reaches is compiled too, so no helper needs a decorator.
"""

import builtins
import hashlib
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum, EnumMeta
from functools import cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

import numpy as np

from gplang.contract.faults import is_users
from gplang.support.introspection import codes_in, undecorated

Bindings: TypeAlias = Mapping[Callable[..., Any], Any]
"""Functions, and what is to be called in their place."""

_LIBRARIES = (sys.stdlib_module_names | {"numpy", "numba"}) - {"__main__"}
_CODE_PARTS = (
    *("co_code", "co_names", "co_varnames", "co_freevars", "co_exceptiontable", "co_linetable"),
    *("co_argcount", "co_kwonlyargcount"),
)


def digest_of(functions: Iterable[Callable[..., Any]]) -> str:
    """Of these functions, with all the code and constants that they reach."""
    survey = Linker({}, lambda function: function)
    survey.link(tuple(functions))
    return survey.digest


@cache
def _is_library(module: str | None) -> bool:
    """A user's module may have the name of one, such as `turtle`."""
    package = (module or "").partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None)
    return package in _LIBRARIES and not (file and is_users(file))


class Linker:
    """Copies a function's call graph with names rebound, passing each copy through `finish`."""

    def __init__(
        self, bindings: Bindings, finish: Callable[[FunctionType], Any], *, deep: bool = True
    ) -> None:
        """Unless the link is `deep`, what a binding names is used as it is."""
        self._bindings, self._finish, self._deep = bindings, finish, deep
        self._linked: dict[object, Any] = {}
        self._numbers: dict[object, int] = {}
        self._digest = hashlib.sha256()
        self.wrappers: list[tuple[Any, Any]] = []
        """Each decorator's wrapper that was taken off a function, with the linked copy."""

    @property
    def digest(self) -> str:
        """Of all the code and constants linked so far, in whatever files they stand."""
        return self._digest.hexdigest()

    def link(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        """What linked code sees in place of a value. Of a module, it uses at most `names`."""
        if isinstance(value, FunctionType) and value in self._bindings:
            value = self._bindings[value]
            if not self._deep:
                return value
        if (function := undecorated(value)) is not value:
            self.wrappers.append((value, linked := self.link(function, names)))
            return linked
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            return self._linked[value] if self._is_known(value) else self._function(value)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            if not self._is_known((value, names)):
                module = self._linked[value, names] = ModuleType(value.__name__)
                vars(module).update(self._members(vars(value), names))
            return self._linked[value, names]
        if isinstance(value, tuple) and any(map(callable, value)):
            self._note(len(value), getattr(value, "_fields", None))
            return getattr(value, "_make", tuple)([self.link(part, names) for part in value])
        inner = getattr(value, "__wrapped__", None)
        if isinstance(inner, FunctionType) and is_users(inner.__code__.co_filename):
            self.link(inner)  # under a decorator that must stay, it still counts in the digest
        self._note(value)
        return value

    def _note(self, *values: object) -> None:
        self._digest.update(_fingerprint(values))

    def _is_known(self, key: object) -> bool:
        """The digest must tell which of the functions already linked is meant."""
        self._note(self._numbers.setdefault(key, len(self._numbers)))
        return key in self._linked

    def _members(self, namespace: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
        present = tuple(name for name in names if name in namespace)
        self._note(present)
        return {name: self.link(namespace[name], names) for name in present}

    def _function(self, function: FunctionType) -> Any:
        codes = list(codes_in(function.__code__))
        for code in codes:
            self._digest.update(repr([getattr(code, part) for part in _CODE_PARTS]).encode())
            self._note(*(each for each in code.co_consts if not isinstance(each, CodeType)))
        names = tuple(dict.fromkeys(name for code in codes for name in code.co_names))

        namespace = {"__name__": function.__module__, "__builtins__": builtins}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        defaults = self.link(function.__defaults__, names)
        duplicate = FunctionType(function.__code__, namespace, None, defaults, cells)
        if keywords := function.__kwdefaults__:
            duplicate.__kwdefaults__ = self._members(keywords, tuple(keywords))
        self._linked[function] = self._finish(duplicate)
        namespace.update(self._members(function.__globals__, names))
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # a variable that has no value yet
                cell.cell_contents = self.link(original.cell_contents, names)
        return self._linked[function]


def _fingerprint(value: object) -> bytes:
    """All that compiled code could have frozen of a value, and never its address."""
    if isinstance(value, np.ndarray | np.generic):
        content = hashlib.sha256(value.tobytes()).digest()
        return repr((value.dtype, value.shape, content)).encode()
    if isinstance(value, Enum):
        return _fingerprint((type(value), value.name))
    if isinstance(value, tuple | frozenset):
        parts = [_fingerprint(part) for part in value]
        fields = getattr(value, "_fields", None)
        whole = repr((fields, parts if isinstance(value, tuple) else sorted(parts)))
        return hashlib.sha256(whole.encode()).digest()
    if isinstance(value, EnumMeta):
        members: Mapping[str, Enum] = value.__members__
        pairs = ((name, member.value) for name, member in members.items())
        return _fingerprint((issubclass(value, int), *pairs))
    if (isinstance(value, ModuleType) or callable(value)) and hasattr(value, "__name__"):
        defaults = tuple(getattr(value, "_field_defaults", {}).items())
        name = type(value).__name__, getattr(value, "__module__", None), value.__name__
        return _fingerprint((name, getattr(value, "_fields", None), defaults))
    return repr(value).encode()
