; Look around only when no food is ahead. The whole Santa Fe trail in 385 steps.
(world ant)

(if food-ahead?
    forward
    [turn-right
     (if food-ahead?
         forward
         [turn-right turn-right
          (if food-ahead? forward turn-right)])
     forward])
