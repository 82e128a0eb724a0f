"""The world of directions through one maze."""
