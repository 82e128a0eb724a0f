; error at 2:17: this string is not closed
(world slate :a "b)
hop
