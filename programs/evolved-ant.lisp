; Evolved by: gplang evolve --world ant --seed 1
; Rewritten from 68 to 37 nodes: the same on every case.
; Pruned from 37 to 27 nodes: no worse on 1 case; others may differ.
; Its error is 0.0, and it solves 1 of 1 case.
(world ant)

[(if food-ahead? [] [turn-right forward turn-left])
 (if (not food-ahead?)
     [turn-right
      (if food-ahead? forward)])
 turn-right
 (if food-ahead? forward turn-left)
 (if food-ahead? [forward forward])
 turn-left]
