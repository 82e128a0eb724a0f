; error at 3:1: the world form must come first
hop
(world slate)
