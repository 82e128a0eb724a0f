"""The names that the members of a world's enums have in programs."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum

from gplang.contract.faults import in_function
from gplang.language.primitives import Primitive, members_of
from gplang.language.types import Type


def member_names(
    primitives: Iterable[Primitive], taken: Iterable[str]
) -> dict[Type, tuple[str, ...]]:
    """`Tile.DEEP_WATER` is `deep-water`, or `tile.deep-water` if anything else has that name."""
    enums: dict[Type, tuple[Enum, ...]] = {}
    for primitive in primitives:
        for members in filter(None, map(members_of, primitive.annotations)):
            type_ = Type(type(members[0]).__name__)
            if type(enums.setdefault(type_, members)[0]) is not type(members[0]):
                raise in_function(primitive.function, f"two different enums are named {type_}")
    uses = Counter(map(str.casefold, taken))
    uses.update(_plain(member.name) for members in enums.values() for member in members)

    def name(member: Enum) -> str:
        plain = _plain(member.name)
        return plain if uses[plain] == 1 else f"{_plain(type(member).__name__)}.{plain}"

    return {type_: tuple(map(name, members)) for type_, members in enums.items()}


def _plain(name: str) -> str:
    return name.casefold().replace("_", "-")
