"""Measurements of speed, memory and search. Run them on a machine that is doing nothing else."""
