; error at 2:23: :steps is given twice
(world slate :steps 1 :steps 2)
hop
