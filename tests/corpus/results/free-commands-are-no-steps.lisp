; says:
; ends: stalled
(while true slide)
