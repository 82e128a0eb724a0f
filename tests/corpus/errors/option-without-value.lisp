; error at 2:14: :steps needs a number
(world slate :steps)
hop
