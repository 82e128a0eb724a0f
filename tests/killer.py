"""python -m tests.killer COUNT ARGUMENT...

Runs a gplang command into straight/. Then, for each of killed-N/, kills it at a random moment and
goes on as a user would. Each is a fork of this process, which saves starting Python every time.
"""

import os
import random
import signal
import sys
import time
from pathlib import Path

from tests.helpers import quietly


def killed(line, seconds):
    """Whether it was still running."""
    if not (child := os.fork()):
        os._exit(quietly(line))
    time.sleep(seconds)
    os.kill(child, signal.SIGKILL)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def next_line(line, folder):
    is_begun = Path(folder, "settings.toml").exists()
    return f"evolve --resume {folder} --threads 1" if is_begun else f"{line} --out {folder}"


if __name__ == "__main__":
    count, line, chance = int(sys.argv[1]), " ".join(sys.argv[2:]), random.Random(1)
    assert not any(quietly(next_line(line, "warm")) for _ in range(2))
    started = time.perf_counter()
    assert not quietly(next_line(line, "straight"))
    seconds, reached = time.perf_counter() - started, []
    for folder in (f"killed-{number}" for number in range(count)):
        killed(next_line(line, folder), chance.uniform(0, 1.2 * seconds))
        reached.append(len(list(Path(folder).glob("generations/*"))))
        if chance.random() < 0.3:
            killed(next_line(line, folder), chance.uniform(0, seconds))
        assert not quietly(next_line(line, folder)), folder
    Path("reached.txt").write_text(" ".join(map(str, reached)))
