"""Random search, the baseline: every generation is grown anew."""

from gplang.evolution.strategy import Strategy

STRATEGY = Strategy
