"""Running islands and experiments in other processes, or on a cluster."""
