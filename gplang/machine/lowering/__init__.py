"""Lowering: from genomes to the instructions of the scalar and the vectorised interpreter."""
