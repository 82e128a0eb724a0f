; Evolved by: gplang evolve --world ant --seed 1
; Rewritten from 59 to 16 nodes: the same on every case.
; Its error is 0.0, and it solves 1 of 1 case.
(world ant)

[(if (not food-ahead?)
     [turn-left forward
      (if food-ahead? turn-right)
      turn-left
      (if food-ahead? forward turn-right)])
 turn-right]
