; error at 2:18: f calls itself; use a loop instead
(define (f) [hop f])
f
