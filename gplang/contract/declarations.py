"""Records of the primitives that a world declares, with the rule for redeclaring one."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

Naming: TypeAlias = str | Callable[[Any], Sequence[str]] | None
"""A name, a function from the options to a family's names, or None for the function's own."""


class Declaration(NamedTuple):
    """One use of a primitive's decorator: the function, its names and its traits."""

    function: Callable[..., Any]
    naming: Naming
    traits: Mapping[str, Any]
    script: CodeType | None
    """The top-level code, of a file or a notebook's cell, that was running at the time."""

    def names(self, options: object) -> list[tuple[str, int | None]]:
        """Each with its operand, if they are a family."""
        if callable(self.naming):
            return [(name, operand) for operand, name in enumerate(self.naming(options))]
        return [(self.naming or self.function.__name__.replace("_", "-"), None)]

    def replaces(self, old: "Declaration") -> bool:
        """Whether it is `old` run again, perhaps edited, rather than a rival for the same name."""
        code, old_code = self.function.__code__, old.function.__code__
        if code is old_code or old.traits.get("optional"):
            return self is not old
        if self.script is old.script:
            return False
        if code.co_filename == old_code.co_filename:
            return code.co_name == old_code.co_name
        return not (Path(code.co_filename).is_file() and Path(old_code.co_filename).is_file())


def running_script() -> CodeType | None:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_code if frame else None
