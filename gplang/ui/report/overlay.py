"""The arrays that a report lays over a replay, recorded as their changes from step to step."""

from typing import Any

import numpy as np

from gplang.jit.arrays import Floats
from gplang.machine.stepping.episode import Episode
from gplang.ui.graphics.overlay import overlays

_MOST_CELLS, _MOST_CHANGES = 128 * 128, 60_000
"""For each replay. A change takes about ten bytes of the page."""


class ArrayHistory:
    """The changes to those of an episode's arrays that fit its grid, until there are too many."""

    def __init__(self, episode: Episode) -> None:
        self._episode, self._scene = episode, episode.scene()
        self._latest: dict[str, Floats] = {}
        self._changes: dict[str, list[tuple[int, list[int], str]]] = {}
        self._room, self._last_step = _MOST_CHANGES, 0

    def note(self, step: int) -> None:
        if self._room < 0 or self._scene.width * self._scene.height > _MOST_CELLS:
            return
        fitting = overlays(self._scene, self._episode.arrays)
        now = {name: overlay.numbers.flatten() for name, overlay in fitting.items()}
        changed = {  # by their bits, so that NaN equals itself
            name: np.flatnonzero(numbers.view(np.int64) != self._bits(name))
            for name, numbers in now.items()
        }
        self._room -= sum(map(len, changed.values()))
        if self._room < 0:
            return
        self._latest, self._last_step = now, step
        for name, cells in changed.items():
            changes = self._changes.setdefault(name, [])
            if len(cells):
                changes.append(
                    (step, cells.tolist(), " ".join(f"{n:.5g}" for n in now[name][cells]))
                )

    def as_json(self) -> dict[str, Any] | None:
        """What the page's script reads; None if no array fits."""
        if not self._changes:
            return None
        width, height, arrays = self._scene.width, self._scene.height, list(self._changes.items())
        return {"width": width, "height": height, "lastStep": self._last_step, "arrays": arrays}

    def _bits(self, name: str) -> Any:
        return self._latest[name].view(np.int64) if name in self._latest else 0
