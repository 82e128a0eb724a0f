"""A typed, LISP-like language for agents, with a genetic programming engine."""
