; says: 2
; prints: 1
(print roll)
(say roll)
