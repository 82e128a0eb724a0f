"""General utilities that know nothing of programs: errors, files, threads and random numbers."""
