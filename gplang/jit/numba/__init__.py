"""What plain Python cannot say to Numba. Only this folder uses parts of it that are not public."""
