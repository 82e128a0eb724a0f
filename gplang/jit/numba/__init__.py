"""The back end: types, intrinsics and compiler passes that extend Numba.

Only this folder imports Numba or llvmlite, and much of what it uses is not public. So each override
says what it gains, which was found by turning it off and comparing the CPU time of small runs.
"""
