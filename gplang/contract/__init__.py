"""The interface for a world's author: `World`, `Agent` and `Scene`, and errors in using them."""
