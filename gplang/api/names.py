"""All that `gplang` exports."""

from gplang.api.evolving import Evolution, evolve
from gplang.api.programs import Program, Result, check_world, load, parse, run
from gplang.contract.agent import Agent, Case
from gplang.contract.scene import Discs, Ink, Lines, Pose, Scene, Tiles, Walls
from gplang.contract.world import Options, World
from gplang.language.primitives import Operand, Vector
from gplang.support.errors import GplangError

__all__ = [
    "Agent", "Case", "Discs", "Evolution", "GplangError", "Ink", "Lines", "Operand", "Options",
    "Pose", "Program", "Result", "Scene", "Tiles", "Vector", "Walls", "World",
    "check_world", "evolve", "load", "parse", "run",
]  # fmt: skip
