"""What a world's author sees: `World`, `Agent` and `Scene`, and the errors in using them."""
