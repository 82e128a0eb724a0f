; says:
; ends: stalled
(repeat 10000 [])
(say 1)
