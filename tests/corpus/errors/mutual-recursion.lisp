; error at 3:13: f calls itself through g
(define (f) g)
(define (g) f)
f
