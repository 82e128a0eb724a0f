"""`Program` and `Node`: a checked program that can be walked, rebuilt, compared and pickled."""

import dataclasses
import importlib
import operator
from collections.abc import Callable, Mapping
from functools import cached_property, total_ordering
from os import PathLike
from pathlib import Path
from typing import Any

from gplang.api.arguments import Paths, WorldLike, layer_of, paths_in
from gplang.contract.world import World
from gplang.language import tree
from gplang.language.checker import check
from gplang.language.infix import infix
from gplang.language.printer import one_line, show
from gplang.language.syntax.reader import Document, read
from gplang.machine.bound_world import BoundWorld
from gplang.machine.codec import assemble
from gplang.runs.config.programs import header_for, open_document, read_document
from gplang.runs.config.provenance import Origin, evolved_on, known_origin
from gplang.support.errors import GplangError, Source
from gplang.ui import notebook
from gplang.worlds import GYM, admit, admitted, names

_MARKER = "node-that-is-being-replaced"
_PLAIN_KINDS = {tree.Kind[name] for name in "BLOCK IF AND OR NOT LITERAL".split()}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Node:
    """One node of a program, with the subtree below it. `str` gives that subtree's text."""

    tree: tree.Node
    index: int
    """Its place in the program's `nodes`."""
    depth: int
    children: tuple["Node", ...]

    @property
    def name(self) -> str:
        """As in the setting `primitives`: a block is `block`, and a number `constant`."""
        return self.tree.symbol.name

    @property
    def type(self) -> str:
        """`command`, `bool`, `number`, or such as `vector[3]`."""
        return str(self.tree.symbol.result)

    @property
    def value(self) -> float | None:
        """That of a number."""
        return self.tree.value if self.tree.symbol.kind is tree.Kind.LITERAL else None

    @property
    def size(self) -> int:
        return sum(1 for _ in self.tree.walk())

    def __repr__(self) -> str:
        return one_line(tree.Program(self.tree))


@total_ordering
class Program:
    """A checked program with its world. `str` gives text that reads back as the same.

    It never changes. Programs are equal if their text is, and sort by size and then by text.
    """

    def __init__(
        self, checked: tree.Program, bound: BoundWorld, origin: Origin | None = None
    ) -> None:
        header = checked.header or header_for(bound, generated=False)
        self.tree, self._bound = dataclasses.replace(checked, header=header), bound
        self._origin = origin

    @property
    def size(self) -> int:
        return self.tree.size

    @property
    def depth(self) -> int:
        return self.tree.depth

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """In prefix order: those of its variables and functions, and then of its body."""
        walked, nodes, orphans = list(self.tree.walk()), [], list[Node]()
        for index, (node, depth) in reversed(list(enumerate(walked))):
            children = tuple(orphans.pop() for _ in node.children)
            orphans.append(Node(node, index, depth, children))
            nodes.append(orphans[-1])
        return tuple(reversed(nodes))

    @property
    def body(self) -> Node:
        return next(node for node in reversed(self.nodes) if not node.depth)

    def replace(self, node: Node | int, new: "Node | Program | str | float") -> "Program":
        """A new program, with something else in place of a node or of the node at an index."""
        index = node.index if isinstance(node, Node) else operator.index(node)
        if not -len(self.nodes) <= index < len(self.nodes):
            raise GplangError(f"there is no node {index} in a program of {len(self.nodes)}")
        old = self.nodes[index]
        if isinstance(node, Node) and node.tree != old.tree:
            raise GplangError(f"{node} is not node {index} of this program")
        new = new.body if isinstance(new, Program) else new
        if isinstance(new, Node) and new.tree.symbol.result == old.tree.symbol.result:
            if _means_the_same_anywhere(new.tree, self._bound):
                return Program(self._with(old, new.tree), self._bound, self._origin)
        marker = tree.Node(old.tree.symbol._replace(kind=tree.Kind.CONSTANT, name=_MARKER))
        text = show(self._with(old, marker)).replace(
            _MARKER, f"{new}\n" if ";" in str(new) else str(new)
        )
        checked = check(read(Source("<replace>", text)), self._bound.vocabulary)
        return Program(checked, self._bound, self._origin)

    def _with(self, old: Node, new: tree.Node) -> tree.Program:
        walked = list(self.tree.walk())
        walked[old.index : old.index + old.size] = [(n, old.depth + d) for n, d in new.walk()]
        symbols, values = [n.symbol for n, _ in walked], [n.value for n, _ in walked]
        spliced = assemble(self.tree.definitions, symbols, [depth for _, depth in walked], values)
        return dataclasses.replace(spliced, header=self.tree.header)

    @property
    def infix(self) -> str | None:
        """None unless the program is a number."""
        return infix(self.tree)

    def save(self, path: str | PathLike[str]) -> None:
        """To a file that does not exist yet."""
        with Path(path).open("x", encoding="utf-8", newline="") as file:
            file.write(str(self))

    def policy(self) -> Callable[[Any], Any]:
        """For a `gym:` world, a function from an observation to an action."""
        if not self._bound.world.name.startswith(GYM):
            raise GplangError("only a program for a gym: world is a policy")
        from gplang.worlds.gym.world import policy_of

        return policy_of(self._bound, self.tree)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self.tree == other.tree

    def __lt__(self, other: "Program") -> bool:
        if not isinstance(other, Program):
            return NotImplemented
        return (self.size, str(self)) < (other.size, str(other))

    def __hash__(self) -> int:
        return hash(tuple((node.symbol.name, node.value) for node in self.tree.nodes))

    def __reduce__(self) -> tuple[Callable[..., "Program"], tuple[str, ...]]:
        """As its text, and where its world can be imported from."""
        world = self._bound.world
        file = Path(world.origin)
        place = str(file.resolve()) if file.suffix == ".py" and file.exists() else world.origin
        return _unpickled, (str(self), world.name, place, world.agent.__module__)

    def __repr__(self) -> str:
        return show(self.tree)

    def _repr_html_(self) -> str:
        return notebook.cell(notebook.code(str(self), self._bound.vocabulary))


def parse(text: str, world: WorldLike | None = None, *, on: Paths = (), **options: Any) -> Program:
    """A program from its text. The world and options given win over its own `world` form."""
    return opened(read(Source("<text>", text)), world, on, options)


def load(
    path: str | PathLike[str], world: WorldLike | None = None, *, on: Paths = (), **options: Any
) -> Program:
    """As `parse`, from a file or the name of one that ships with gplang."""
    document = read_document(Path(path))
    program = opened(document, world, on, options)
    program._origin = known_origin(Path(path), document, program._bound.world.name)
    return program


def opened(
    document: Document, world: WorldLike | None, on: Paths, options: Mapping[str, Any]
) -> Program:
    name = None if world is None else admit(world)
    _, program, bound = open_document(document, name, layer_of(options), paths_in(on))
    if name or options or on:  # so that its text says so too
        generated = bool({"seed", "cases"} & bound.options.model_fields_set)
        header = dataclasses.replace(
            header_for(bound, generated=generated), evolved_on=evolved_on(document)
        )
        program = dataclasses.replace(program, header=header)
    return Program(program, bound)


def _means_the_same_anywhere(subtree: tree.Node, bound: BoundWorld) -> bool:
    """Whether it uses no name that a program declares, so that it needs no new check."""
    symbols = {node.symbol for node, _ in subtree.walk() if node.symbol.kind not in _PLAIN_KINDS}
    return all(symbol.primitive in bound.vocabulary.primitives for symbol in symbols)


def _unpickled(text: str, name: str, place: str, module: str) -> Program:
    if name.casefold() not in admitted and name not in names():
        members = (
            () if place or name.startswith(GYM) else vars(importlib.import_module(module)).values()
        )
        admit(next((w for w in members if isinstance(w, World) and w.name == name), place or name))
    return parse(text)
