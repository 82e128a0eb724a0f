; error at 2:1: for is written
(for 3 hop)
