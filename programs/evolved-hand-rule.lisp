; Evolved by: gplang evolve --preset hand-rule --seed 1
; Its error is 0.136392578125, and it solves 300 of 300 cases.
(world maze :kind "perfect" :seed 1 :cases 300)

(if wall-ahead? turn-left [forward turn-right])
