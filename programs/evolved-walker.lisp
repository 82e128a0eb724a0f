; Evolved by: gplang evolve --seed 1
; Rewritten from 53 to 50 nodes: the same on every case.
; Its error is 0.048259765625, and it solves 300 of 300 cases.
(world maze :seed 1 :cases 300)

[(if (< wear-right wear-ahead) turn-right)
 (if (< goal-right goal-ahead)
     (if (< wear-ahead goal-here)
         (if (<= wear-right wear-ahead) turn-right)))
 (if (<= goal-here goal-ahead)
     (if (< wear-left wear-behind)
         (if (<= wear-right wear-ahead) turn-right)))
 forward
 (if (<= wear-right wear-left)
     (if (< goal-left goal-here)
         (if (<= wear-left wear-right) turn-left)
         (if wall-ahead? turn-right))
     turn-left)]
