; Look right, then left, then walk on. The whole Santa Fe trail in 597 steps.
(world ant)

[turn-right
 (if food-ahead?
     forward
     [turn-right turn-right
      (if food-ahead? forward turn-right)])
 forward]
