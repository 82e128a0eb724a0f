"""gplang from Python. docs/python.md describes it, and `gplang` itself exports it."""
