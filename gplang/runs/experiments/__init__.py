"""Experiments: variants of a run, each over many seeds, and what can be said of them."""
