; says:
; ends: oversized
(var a (array (* 5000 5000)))
(say 1)
