; says: 1
; ends: out-of-steps
(repeat 39 hop)
[(say 1) (say 2)]
