"""World files as Python modules, uncompiled, so that testing their rules costs no compile."""

import sys
from pathlib import Path

from gplang.worlds.importing import import_world

ROOT = Path(__file__).parents[2]


def uncompiled(path):
    module = sys.modules[import_world(ROOT / path).agent.__module__]
    module.world.compiled = False
    return module
