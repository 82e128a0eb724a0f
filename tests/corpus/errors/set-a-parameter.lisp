; error at 2:20: only a var or a name from let can be set
(define (f n) (set n 1))
hop
