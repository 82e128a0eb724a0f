"""Checking that a world keeps the promises on which every score rests."""

from gplang.runs.conformance.checks import CHECKS, QUICK, THOROUGH, check_own_world, check_world

__all__ = ["CHECKS", "QUICK", "THOROUGH", "check_own_world", "check_world"]
