"""What a search adds to scoring: skipping duplicates, optimising constants and racing."""
