"""Readers of grids that are drawn in characters, for mazes and trails alike."""
