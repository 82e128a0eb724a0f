; says: 1 2 3 5 4
(var Floor 1)
(var random 2)
(var else false)
(define (LET n) (+ n 1))
(define (print get) (say get))
(define (include) (say 4))
(say floor) (say RANDOM) (say (let 2)) (print 5)
(cond (else (say 0)) (true (include)))
