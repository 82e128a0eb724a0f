"""All that `gplang` exports."""

from gplang.api.evolving import Evolution, evolve
from gplang.api.generation import Programs
from gplang.api.program import Node, Program, load, parse
from gplang.api.result import Result
from gplang.api.scoring import check_world, run, score
from gplang.contract.agent import Agent, Case
from gplang.contract.scene import Discs, Ink, Lines, Pose, Scene, Tiles, Walls
from gplang.contract.world import Options, World
from gplang.language.primitives import Operand, Vector
from gplang.support.errors import GplangError

__all__ = [
    "Agent", "Case", "Discs", "Evolution", "GplangError", "Ink", "Lines", "Node", "Operand",
    "Options", "Pose", "Program", "Programs", "Result", "Scene", "Tiles", "Vector", "Walls",
    "World", "check_world", "evolve", "load", "parse", "run", "score",
]  # fmt: skip
