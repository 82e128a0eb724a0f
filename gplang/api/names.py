"""All that `gplang` exports."""

from gplang.api.evolving import Evolution, evolve
from gplang.api.programs import Program, Result, check_world, load, parse, run
from gplang.language.errors import GplangError
from gplang.language.primitives import Operand, Vector
from gplang.machine.agent import Agent, Case
from gplang.machine.scene import Discs, Ink, Lines, Pose, Scene, Tiles, Walls
from gplang.machine.world import Options, World

__all__ = [
    "Agent", "Case", "Discs", "Evolution", "GplangError", "Ink", "Lines", "Operand", "Options",
    "Pose", "Program", "Result", "Scene", "Tiles", "Vector", "Walls", "World",
    "check_world", "evolve", "load", "parse", "run",
]  # fmt: skip
