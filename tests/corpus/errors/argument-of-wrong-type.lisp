; error at 3:4: expected a number, but true is a bool
(define (f n) (say n))
(f true)
