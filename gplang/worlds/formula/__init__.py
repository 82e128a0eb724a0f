"""Symbolic regression: fitting a formula to a table."""
