"""The conformance check of a world: that it is deterministic, and compiles to the same results."""

from gplang.runs.conformance.checks import CHECKS, QUICK, THOROUGH, check_own_world, check_world

__all__ = ["CHECKS", "QUICK", "THOROUGH", "check_own_world", "check_world"]
