; says: 1
; ends: done
[(say 1) stop (say 2)]
