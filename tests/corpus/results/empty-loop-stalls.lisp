; says: 1
; ends: stalled
(say 1)
(while true [])
(say 2)
