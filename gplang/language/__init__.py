"""Programs as text and as trees: reading, checking and printing."""
