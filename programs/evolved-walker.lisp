; Evolved by: gplang evolve --seed 1
; Rewritten from 43 to 40 nodes: the same on every case.
; Pruned from 40 to 33 nodes: no worse on 1,300 cases; others may differ.
; Its error is 0.050928385416666666, and it solves 300 of 300 cases.
(world maze :seed 1 :cases 300)

[(if (< wear-right wear-ahead) turn-right)
 (if (< goal-right goal-ahead)
     (if (<= wear-right wear-ahead) turn-right))
 forward
 (if (<= wear-right wear-left)
     (if (< goal-left goal-here)
         (if (<= wear-left wear-right) turn-left)
         (if wall-ahead? turn-right))
     turn-left)]
