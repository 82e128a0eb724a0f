"""Plumbing that knows nothing of programs: errors, files, limits, threads and random numbers."""
