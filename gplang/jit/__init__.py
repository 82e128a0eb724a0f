"""The just-in-time compiler: plain Python functions to machine code, through Numba."""
