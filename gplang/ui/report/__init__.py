"""Self-contained HTML reports of runs and experiments."""
