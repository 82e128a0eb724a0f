"""Run folders and checkpoints: writing, reading and resuming them."""
