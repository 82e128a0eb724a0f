"""A typed, LISP-like language for agents, with a genetic programming engine."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gplang.api.names import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The names are imported when first used, so that the command line starts quickly."""
    if name.startswith("_") and name != "__all__":
        raise AttributeError(name)
    from gplang.api import names

    if name not in (*names.__all__, "__all__"):
        raise AttributeError(f"module 'gplang' has no attribute {name!r}")
    return getattr(names, name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
