"""Search strategies, one a file.

A file's name is its `method`, and it names its class, which derives from `Strategy`, as `STRATEGY`.
"""
