; says: 1
; ends: done
(say (+ [(say 1) stop 2] 3))
