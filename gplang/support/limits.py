"""Every limit on what gplang accepts. docs/limits.md lists them for users."""

FILE_BYTES = 64 * 2**20
NESTING = 10_000
DEPTH = 30_000
"""Of a tree, in which each clause of a `cond` and each name of a `let` is a level."""
LOCALS = 1_000
"""Names from `let` and `for` that are in scope at once."""
INCLUDED_FILES, INCLUDED_BYTES = 100, 4 * 2**20
NODES = 1_000_000
"""In a program as written, and again with every call of a `define` written out."""
VECTOR_LENGTH = 1_000
ARRAY_NUMBERS = 2**24
"""In all of a program's arrays."""
AGES = 10_000
IDLE_TURNS = 10_000
"""Loop turns and passes in a row with no step, after which a case has stalled, by default."""
IDLE_TURNS_WITH_ARRAYS = 1_000_000
"""The same, once the case has written to an array."""
STEPS = 10**12
GRID_SIDE = 4_096
CELLS = 200_000_000
"""In all of a set of generated mazes or teachers."""
CASES = 1_000_000
POPULATION = 10_000_000
ISLANDS = 1_024
TRIALS = 1_000_000
"""Runs in an experiment."""
EVOLVED_DEPTH = 1_000
THREADS = 1_024
