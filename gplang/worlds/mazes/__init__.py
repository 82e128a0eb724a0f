"""Mazes as data: their grid, their files and their generators."""
