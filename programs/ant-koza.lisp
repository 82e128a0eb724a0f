; Koza's (1992) ant, which eats the whole Santa Fe trail in 545 steps.
(world ant)

(if food-ahead?
    forward
    [turn-left
     [(if food-ahead? forward turn-right)
      [turn-right [turn-left turn-right]]]
     [(if food-ahead? forward turn-left)
      forward]])
