"""Records an episode step by step, for an animation."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from gplang.contract.scene import Discs, Lines, Pose, Scene, Tiles
from gplang.machine.stepping.episode import Episode
from gplang.machine.stepping.skipping import poses

_STEPS_A_SECOND, _LONGEST_SECONDS, _REST = 20, 60, 0.05
"""An animation rests on its last frame for this share of its time."""


class Recording(NamedTuple):
    """An episode's first scene, with the agent's poses and the scene's changes at each step."""

    scene: Scene
    """At the start."""
    poses: list[Pose]
    flips: dict[tuple[int, int, int], list[int]]
    """By shape, row and column, the steps at which a tile came or went."""
    outlines: dict[int, dict[int, str]]
    """By shape and step, each new outline of discs or lines."""

    @property
    def seconds(self) -> float:
        return min(_LONGEST_SECONDS, max(2, len(self.poses) / _STEPS_A_SECOND))

    @property
    def frames(self) -> int:
        return round(len(self.poses) * (1 + _REST)) + 1


def record(
    episode: Episode, most_steps: int | None = None, at_step: Callable[[int], None] = lambda _: None
) -> Recording:
    """Run an episode, and note all that changes. `at_step` is told of each step, from 0."""
    result = Recording(episode.copy().scene(), [], {}, {})
    masks = {i: s.mask.copy() for i, s in enumerate(result.scene.shapes) if isinstance(s, Tiles)}
    for step, pose in enumerate(islice(poses(episode), most_steps and most_steps + 1)):
        result.poses.append(pose)
        at_step(step)
        for index, shape in enumerate(episode.scene().shapes):
            if isinstance(shape, Tiles) and not np.array_equal(shape.mask, masks[index]):
                for row, column in np.argwhere(shape.mask != masks[index]).tolist():
                    result.flips.setdefault((index, row, column), []).append(step)
                masks[index] = shape.mask.copy()
            elif isinstance(shape, Discs | Lines):
                outlines, outline = result.outlines.setdefault(index, {}), path_data(shape)
                if outline != next(reversed(outlines.values()), None):
                    outlines[step] = outline
    return result


def path_data(shape: Discs | Lines) -> str:
    """The outline of discs or lines, as the `d` attribute of an SVG path."""
    if isinstance(shape, Lines):
        parts = ["M{:.4g} {:.4g}L{:.4g} {:.4g}".format(*ends.ravel()) for ends in shape.ends]
    else:
        r = shape.radius
        circle = "".join(f"a{r:.4g} {r:.4g} 0 1 0 {side * r:.4g} 0" for side in (2, -2))
        parts = [f"M{x - r:.4g} {y:.4g}{circle}" for x, y in shape.centres]
    return "".join(parts) or "M-9 -9"
