; error at 2:1: hole is written
(hole)
